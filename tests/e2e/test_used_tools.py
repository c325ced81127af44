"""The versions are those of the tools that ran."""
import shutil
import subprocess

import pytest
from checks import cmake_project, doctor, forget_settings, stored
from harness import gate, manifest, require, until
from windows import say, windows_path

HOST = "x86_64-unknown-linux-gnu"


@pytest.fixture(autouse=True)
def plain(project):
    forget_settings(project)
    project.write("a.c", "int main(void) { return 0; }\n")


def versions_of(project, *command, awaited, **options):
    """Of a build that waits for the file "go", which is written once that row is there."""
    run = project.detach("--", *command, **options)
    until(lambda: (project.base / "home/runs" / run / "toolchain.json").exists()
          and awaited in stored(project).document["versions"], lambda: stored(project))
    project.write("go")
    project.finish()
    (project.dir / "go").unlink()
    return stored(project).document["versions"]


def stand_in(project, path, says, then="true"):
    return project.write(path, f'#!/bin/sh\n[ "$1" = --version ] && echo "{says}" && exit\n{then}\n', executable=True)


def test_the_compiler_of_a_hand_written_manifest(project):
    project.write("build.ninja", manifest(("a.o", "clang -c a.c"), ("end", gate("go"), "a.o")))
    assert doctor(project)["compiler"]["summary"].startswith("clang ")
    versions = versions_of(project, "ninja", awaited="Clang", env={"CC": "absent-cc"})
    assert versions["Clang"] == project.bare("clang", "-dumpversion").stdout.decode().strip()
    assert not {"GCC", "C++ compiler", "CMake", "Make", "rustc"} & set(versions)
    assert stored(project).problems == {} and stored(project)["compiler"]["summary"].startswith("clang ")


def test_a_target_that_the_manifest_chose_is_no_error(project):
    project.write("build.ninja", manifest(("a.o", "clang -m32 -c a.c")))
    verdict = doctor(project)
    assert verdict.problems == {} and verdict.parties["C compiler"] == "x86"


@pytest.mark.parametrize("head, recipe, arguments", [
    ("CC = clang\n", "@$(CC) -c a.c", []), ("CC = gcc\n", "@$(CC) -c a.c", ["CC=clang"]), ("", "clang -c a.c -o a.o", []),
    ("ifdef NEVER\nCC = gcc\nendif\n", "clang -c a.c -o a.o", [])])
def test_the_compiler_of_a_makefile(project, head, recipe, arguments):
    project.write("Makefile", f"{head}all:\n\t{recipe}\n\t@{gate('go')}\n")
    versions = versions_of(project, "make", *arguments, awaited="Clang")
    assert "Make" in versions and not {"GCC", "Ninja"} & set(versions)


def test_the_ninja_that_cmake_runs(project):
    cmake_project(project, f'add_custom_target(wait ALL COMMAND sh -c "{gate("go")}" WORKING_DIRECTORY ${{CMAKE_SOURCE_DIR}} VERBATIM)')
    real = shutil.which("ninja")
    project.bare("cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_MAKE_PROGRAM={real}")
    first = stand_in(project, "../bin/ninja", "1.0.0").parent
    versions = versions_of(project, "cmake", "--build", "build", awaited="Ninja", env={"PATH": f"{first}:{project.env['PATH']}"})
    assert versions["Ninja"] == project.bare(real, "--version").stdout.decode().strip()


def test_a_tool_that_is_deleted_when_the_build_ends(project):
    tool = stand_in(project, "../isolated/make", "GNU Make 9.9", gate("go"))
    project.write("build.sh", f"#!/bin/sh\nPATH={tool.parent}:$PATH make\nrm {tool}\n", executable=True)
    assert versions_of(project, "./build.sh", awaited="Make")["Make"] == "9.9"


def test_a_build_folder_that_is_deleted_when_the_build_ends(project):
    project.write("a.cpp", "int a;\n")
    project.write("b/build.ninja", manifest(("a.o", "clang++ -c ../a.cpp"), ("end", gate("../go"), "a.o")))
    project.write("build.sh", "#!/bin/sh\nninja -C b\nrm -r b\n", executable=True)
    versions = versions_of(project, "./build.sh", awaited="Clang", env={"CC": "gcc"})
    assert "Clang" in versions and not {"GCC", "C compiler"} & set(versions)


def test_other_compilers_and_an_upgrade_in_place(project):
    stand_in(project, "../tools/nvcc", "Cuda compilation tools, release 12.4, V12.4.131")
    stand_in(project, "../tools/gfortran", "GNU Fortran (GCC) 14.1.0")
    tools = project.base / "tools"
    project.write("build.ninja", manifest(("a", f"{tools}/nvcc -c a.cu && {tools}/gfortran -c a.f90 && {tools}/clang -c a.c && {gate('go')}")))
    runs = []
    for version in "17.0.1", "18.1.0":
        stand_in(project, "../tools/clang", f"clang version {version}")
        versions = versions_of(project, "ninja", awaited="nvcc")
        runs.append(project.status()["id"])
    assert versions["nvcc"] == "12.4.131" and versions["Fortran compiler"].endswith("(14.1.0)") and "GCC" not in versions
    assert {"name": "Clang", "before": "17.0.1", "after": "18.1.0"} in project.json("diff", *runs)["toolchain"]


def test_an_upgrade_between_two_runs_that_may_be_too_short_to_ask(project):
    project.write("build.ninja", manifest(("a", f"{project.base}/tools/gcc -c a.c")))
    runs = []
    for version in "9.1.0", "14.1.0", None:
        if version:
            stand_in(project, "../tools/gcc", f"gcc (GCC) {version}")
        project.watch("ninja")
        runs.append(project.status()["id"])
    assert "C compiler" in {change["name"] for change in project.json("diff", *runs[:2])["toolchain"]}
    assert project.json("diff", *runs[1:])["toolchain"] == []


def test_nothing_is_run_that_only_a_folder_or_a_log_names(project):
    for path in "../tools/gcc", "own/clang", "../tools/build-clang":
        project.write(path, f'#!/bin/sh\n[ "$1" = -c ] || touch {project.dir}/asked\n', executable=True)
    tools = project.base / "tools"
    project.write("build.ninja", manifest(("a", f"{tools}/gcc -c a.c")))
    assert doctor(project).document["versions"]["C compiler"] == f"{tools}/gcc"
    project.write("build.ninja", manifest(("a", f"own/clang -c a.c && {tools}/build-clang -c a.cpp && false")))
    project.watch("ninja", status=1)
    project.write("Makefile", f"all:\n\t@echo {tools}/gcc -c a.c -o a.o; false\n")
    project.watch("make", status=2)
    assert not (project.dir / "asked").exists()


@pytest.fixture
def rustup(project):
    """Its proxies must never be asked. The build's cargo is given its toolchain by the test."""
    script = f'#!/bin/sh\n[ "$1" = build ] || touch {project.dir}/asked\n{gate("go")}\n'
    project.write("../cargo/rustup", script, executable=True)
    for name in "cargo", "rustc":
        (project.base / "cargo" / name).symlink_to("rustup")
        for channel, version in ("stable", "1.80.0"), ("nightly", "1.82.0-nightly"), ("nightly-2020-01-01", "1.42.0-nightly"):
            stand_in(project, f"../rustup/toolchains/{channel}-{HOST}/bin/{name}", f"{name} {version} (abc 2024-07-21)")
    project.write("../rustup/settings.toml", f'default_toolchain = "stable-{HOST}"\n')
    project.write("Cargo.toml", "[package]\n")
    project.env.update(PATH=f"{project.base}/cargo:{project.env['PATH']}", RUSTUP_HOME=str(project.base / "rustup"))
    project.env.pop("RUSTUP_TOOLCHAIN", None)
    yield
    assert not (project.dir / "asked").exists()


@pytest.mark.parametrize("name, text, version", [
    ("other", "", "1.80.0"), ("rust-toolchain", "nightly\r\n", "1.82.0-nightly"),
    ("../rust-toolchain.toml", '\ufeff[toolchain]\r\nchannel = "nightly-2020-01-01" # old\r\n', "1.42.0-nightly"),
    ("rust-toolchain.toml", '[toolchain]\nchannel = "1.12.0"\n', None), ("rust-toolchain.toml", '[toolchain]\npath = "/opt/rust"\n', None)])
def test_rustups_choice_is_read_from_its_files(project, rustup, name, text, version):
    project.write(name, text)
    assert doctor(project).document["versions"].get("rustc") == (version and f"{version} (abc 2024-07-21)")


def test_a_changed_rustc_shows_in_diff(project, rustup):
    runs = []
    for channel in "stable", "nightly":
        project.write("rust-toolchain", channel)
        versions = versions_of(project, "cargo", "build", awaited="rustc")
        runs.append(project.status()["id"])
    assert "C compiler" not in versions and "rustc 1.82.0-nightly" in stored(project)["tools"]["summary"]
    assert {"rustc", "cargo"} <= {change["name"] for change in project.json("diff", *runs)["toolchain"]}


def test_the_real_cargo(project):
    require(shutil.which("cargo", path=project.env["PATH"]), "needs cargo")
    project.write("Cargo.toml", '[package]\nname = "a"\nversion = "0.1.0"\n')
    project.write("src/lib.rs", "broken")
    project.watch("cargo", "build", "--offline", status=101)
    expected = project.bare("rustc", "--version").stdout.decode().split()[1]
    assert "/rustc" in stored(project).document["versions"]["Rust compiler"]
    assert doctor(project).document["versions"]["rustc"].startswith(expected)


@pytest.mark.windows
def test_the_compiler_of_a_manifest_on_windows(project):
    project.write("tool.c", '#include <stdio.h>\nint main(void) { puts("clang version 18.1.0"); }\n')
    (project.base / "LLVM 18").mkdir()
    subprocess.run(["x86_64-w64-mingw32-gcc", "tool.c", "-o", "../LLVM 18/clang.exe"], cwd=project.dir, check=True)
    project.write("build.ninja", manifest(("a", f'"{windows_path(project.base / "LLVM 18/clang.exe")}" -c a.c'), ("b", say("waiting"), "a")))
    versions = versions_of(project, "ninja", awaited="Clang")
    assert versions["Clang"] == "18.1.0" and "Ninja" in versions
