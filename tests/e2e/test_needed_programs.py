"""The programs that a manifest's steps need. Each verdict is held against what the build tool then does."""
import shutil

import pytest
from checks import cmake_project, doctor, forget_settings, stored
from harness import PLAIN_COMPILERS, both, gate, manifest, require, until
from windows import windows_path

AOT = "-fsycl -fsycl-targets=spir64_gen"


@pytest.fixture(autouse=True)
def plain(project):
    forget_settings(project)


def missing(project, *arguments, **env):
    return doctor(project, "--no-probes", *arguments, **env).checks.get("missing-program")


def await_finding(project, name):
    return until(lambda: (verdict := stored(project)) and verdict.checks.get(name), lambda: stored(project))


def test_cargo_for_a_python_package(project):
    project.write("pyproject.toml", '[build-system]\nrequires = ["setuptools", "setuptools-rust"]\n')
    project.write("setup.py", 'setup(rust_extensions=[RustExtension("app._rust")])\n')
    project.write(project.base / "rust/bin/cargo", "#!/bin/sh\n", executable=True)
    shell = {"PATH": str(project.base / "empty"), "CARGO_HOME": str(project.base / "rust")}
    found = missing(project, **shell)
    assert found["level"] == "warning" and "cargo is not on PATH" in found["summary"]
    path = project.bare("/bin/sh", "-c", found["fix"] + "; echo $PATH", env=shell).stdout.decode().strip()
    assert missing(project, PATH=path) is None

    project.write("setup.py", 'setup(rust_extensions=[RustExtension("app._rust", optional=True)])\n')
    assert missing(project, **shell) is None


def test_a_program_that_cmake_did_not_find(project):
    project.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.16)\nproject(p NONE)\nfind_program(GEN own-tool)\n"
                  "add_custom_target(made ALL COMMAND ${GEN})\n")
    with_bin(project)
    project.bare("cmake", "-GNinja", "-B", "build")
    found = missing(project)
    assert found["summary"].startswith("CMake found no program for GEN, ")
    project.write("bin/own-tool", "#!/bin/sh\n", executable=True)
    project.bare("sh", "-ec", found["fix"].splitlines()[-1])
    project.bare("ninja", "-C", "build")


def test_an_archiver_that_is_gone(project):
    project.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.16)\nproject(p C)\nadd_library(p p.c)\n")
    project.write("p.c", "int p;\n")
    project.write("old/ar", '#!/bin/sh\nexec ar "$@"\n', executable=True)
    project.bare("cmake", "-GNinja", "-B", "build", f"-DCMAKE_AR={project.dir}/old/ar")
    shutil.rmtree(project.dir / "old")
    project.bare("sh", "-ec", missing(project)["fix"])
    project.bare("ninja", "-C", "build")


def test_a_meson_project_without_meson(project):
    project.write("meson.build", "project('p')\n")
    assert missing(project) is None
    assert "meson is not on PATH" in missing(project, PATH=str(project.base / "empty"))["summary"]
    project.write("configure")
    assert missing(project, PATH=str(project.base / "empty")) is None


def with_bin(project):
    project.env["PATH"] = f"{project.dir}/bin:{project.env['PATH']}"


@pytest.mark.parametrize("command", [
    "absent-tool a", "cd sub && absent-tool", ": && A=1 env -u B C=2 nice -n 5 absent-tool && :", "ccache absent-tool -c a.c",
    "cmake -E env A=1 absent-tool", "cmake -E chdir sub absent-tool", "sh -c 'echo a; absent-tool'", "echo a | absent-tool > out",
    "absent-tool || exit 1; true", "(true || false) && absent-tool", "if false; then true; fi; absent-tool", "set -e; absent-tool; true",
    "PATH=/nowhere:$PATH absent-tool", "cd sub && ../absent-tool", "'/no such/absent-tool'", "./script"])
def test_a_program_that_a_step_needs(project, command):
    project.write("sub/file")
    project.write("script", "#!/usr/bin/env absent-tool\n", executable=True)
    project.write("build.ninja", manifest(("first", "touch first"), ("out", command, "first")))
    found = missing(project)
    assert found["level"] == "error" and "absent-tool" in found["summary"]
    assert "step out (after 1 of the 2 steps to run)" in found["summary"]
    project.bare("ninja", status=1)


@pytest.mark.parametrize("command", [
    "absent-tool || true", "true || absent-tool", "if command -v absent-tool; then absent-tool; fi", "echo 'a && absent-tool'",
    "test -f nothing && absent-tool; true", "command -v absent-tool || exit 0; absent-tool", "absent-tool 2>/dev/null | cat",
    "PATH=hidden:$PATH own-tool", "export PATH=$PWD/hidden:$PATH && own-tool", ". ./setup.sh && own-tool", "cd hidden && ./own-tool",
    "(cd sub && true) && hidden/own-tool", "cmake -E env PATH=hidden own-tool", "T=true; $T", "ulimit -c 0 && umask 022 && : > out",
    "case a in b) absent-tool;; esac", "f() { true; }; f", "cp hidden/own-tool made && ./made", "./install.sh && deps/own-tool",
    "echo $(absent-tool) # absent-tool", "! absent-tool", "for f in; do absent-tool; done"])
def test_a_step_that_works_is_left_alone(project, command):
    project.write("sub/file")
    project.write("hidden/own-tool", "#!/bin/sh\n", executable=True)
    project.write("setup.sh", "PATH=$PWD/hidden:$PATH\n")
    project.write("install.sh", "#!/bin/sh\ncp -r hidden deps\n", executable=True)
    project.write("build.ninja", manifest(("out", command)))
    assert missing(project) is None
    project.bare("ninja")


def test_a_program_that_the_step_goes_on_without_is_a_warning(project):
    project.write("build.ninja", manifest(("out", "absent-tool | cat > out")))
    assert missing(project)["level"] == "warning"


def test_a_script_that_lost_its_mode(project):
    project.write("gen.sh", "#!/bin/sh\n")
    project.write("build.ninja", manifest(("out", "./gen.sh")))
    project.bare("sh", "-c", missing(project)["fix"])
    assert missing(project) is None
    project.bare("ninja")


def test_a_program_in_a_usual_folder_is_put_on_path(project):
    project.write("../user/.local/bin/own-tool", "#!/bin/sh\n", executable=True)
    project.write("build.ninja", manifest(("out", "own-tool")))
    project.bare("sh", "-c", missing(project, HOME=project.base / "user")["fix"] + "\nninja")


def test_only_the_steps_that_will_run_count(project):
    with_bin(project)
    tool = project.write("bin/own-tool", "#!/bin/sh\ntouch out\n", executable=True)
    project.write("build.ninja", manifest(("stamp", "test -e stamp || touch stamp", "always", "restat = 1"), ("out", "own-tool", "stamp"),
                                          ("docs", "absent-tool"), ("slow", gate("never"))) + "build always: phony\ndefault out\n")
    project.bare("ninja")
    tool.unlink()
    assert missing(project) is None
    project.call("--strict", "--", "ninja")
    assert b"absent-tool is not on PATH" in project.call("--strict", "--", "ninja", "slow", "docs", status=125).stderr
    (project.dir / "out").unlink()
    assert "own-tool" in missing(project)["summary"]


def test_the_path_that_ninja_receives_decides(project):
    project.write("hidden/own-tool", "#!/bin/sh\n", executable=True)
    project.write("build.ninja", manifest(("first", gate("go")), ("out", "own-tool && late-tool", "first")))
    project.write("build.sh", "#!/bin/sh\nPATH=$PWD/hidden:$PATH ninja\n", executable=True)
    project.detach("--", "./build.sh")
    found = await_finding(project, "missing-program")
    assert found["summary"].startswith("late-tool") and "own-tool" not in repr(found) and not found["provisional"]
    project.write("hidden/late-tool", "#!/bin/sh\n", executable=True)
    project.write("go")
    project.finish()
    assert stored(project).problems == {}


LATE_STEP = f"""find_program(GENERATOR own-tool)
add_executable(maker main.c)
add_custom_command(OUTPUT first COMMAND maker COMMAND sh -c "{gate('go')}" WORKING_DIRECTORY ${{CMAKE_SOURCE_DIR}} VERBATIM)
add_custom_target(wait DEPENDS first)
add_custom_target(late ALL COMMAND ${{GENERATOR}})
add_dependencies(late wait)
add_custom_target(docs COMMAND absent-tool)
"""


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_a_program_that_cmake_found_has_moved(project, generator):
    with_bin(project)
    cmake_project(project, LATE_STEP)
    tool = project.write("../old/own-tool", "#!/bin/sh\n", executable=True)
    project.watch("cmake", "-G", generator, "-B", "build", f"-DCMAKE_PROGRAM_PATH={tool.parent}")
    assert stored(project).problems == {} and missing(project) is None
    (project.dir / "bin").mkdir()
    tool.rename(project.dir / "bin/own-tool")
    stopped = project.call("--strict", "--", "cmake", "--build", "build", status=125)
    assert b"own-tool does not exist" in stopped.stderr
    project.bare("sh", "-c", missing(project)["fix"])
    project.write("go")
    project.call("--strict", "--", "cmake", "--build", "build")
    assert b"absent-tool" in project.call("--strict", "--", "cmake", "--build", "build", "-t", "docs", status=None).stderr


def test_a_manifest_that_will_be_regenerated_is_not_judged(project):
    cmake_project(project, "add_custom_target(late ALL COMMAND absent-tool)")
    project.bare("cmake", "-G", "Ninja", "-B", "build")
    assert missing(project)
    cmake_project(project)
    assert missing(project) is None
    project.call("--strict", "--", "ninja", "-C", "build")


def test_programs_that_other_options_and_wrappers_lead_to(project):
    require(not shutil.which("ocloc"), "needs a machine without ocloc")
    with_bin(project)
    for name in "nvcc", "own-launcher":
        project.write(f"bin/{name}", "#!/bin/sh\n", executable=True)
    project.write("build.ninja", manifest(("a", "nvcc -ccbin /usr/bin -c a.cu"), ("b", "nvcc -ccbin=/usr/bin/g++-1 -c a.cu"),
                                          ("c", f"own-launcher icpx {AOT} a.o")))
    verdict = doctor(project)
    assert verdict.problems == {"missing-program": "error", "ocloc": "warning"}
    assert verdict["missing-program"]["summary"] == "/usr/bin/g++-1 does not exist, and step b needs it"


def test_a_manifest_that_the_run_writes_with_a_script_of_cmakes(project):
    cmake_project(project, f'add_custom_target(wait COMMAND sh -c "{gate("never")}" VERBATIM)\n'
                           f'add_custom_target(late ALL COMMAND echo {"x" * 70000} COMMAND absent-tool COMMAND true)\nadd_dependencies(late wait)')
    project.write("build.sh", "#!/bin/sh\ncmake -G Ninja -B build && cmake --build build\n", executable=True)
    assert b"absent-tool is not on PATH" in project.call("--strict", "--", "./build.sh", status=125).stderr
    assert list(project.dir.glob("build/CMakeFiles/late-*.sh"))


def test_mesons_wrapper_and_utility_targets(project):
    tool = project.write("../old/own-tool", "#!/bin/sh\n", executable=True)
    project.write("meson.build", f"project('p')\ncustom_target('c', output: 'c', command: '{tool}', capture: true, build_by_default: true)\n")
    project.bare("meson", "setup", "build", env=PLAIN_COMPILERS)
    assert missing(project) is None
    tool.unlink()
    assert "own-tool does not exist" in missing(project)["summary"]


@pytest.mark.parametrize("options, is_needed", [
    (f"{AOT} a.o", True), ("-fsycl -fsycl-targets=spir64,intel_gpu_bmg_g21 a.o", True), ("@link.rsp a.o", True),
    (f"{AOT} -fno-sycl-rdc -c a.cpp", True), (f"{AOT} -c a.cpp", False), ("-fsycl -fsycl-targets=spir64 a.o", False)])
def test_ocloc(project, options, is_needed):
    require(not shutil.which("ocloc"), "needs a machine without ocloc")
    with_bin(project)
    project.write("bin/icpx", "#!/bin/sh\n", executable=True)
    project.write("build.ninja", manifest(("out", f"icpx {options} -o out", "", "rspfile = link.rsp", f"rspfile_content = {AOT}")))
    assert doctor(project, TORCH_XPU_ARCH_LIST="none").problems.get("ocloc") == ("error" if is_needed else None)
    project.write("bin/ocloc", "#!/bin/sh\necho 25.1.3\n", executable=True)
    assert doctor(project).document["versions"].get("ocloc") == ("25.1.3" if is_needed else None)


def test_doctor_runs_no_ocloc_that_only_the_manifest_leads_to(project):
    require(not shutil.which("ocloc"), "needs a machine without ocloc")
    project.write("tools/icpx", "#!/bin/sh\n", executable=True)
    project.write("tools/ocloc", f"#!/bin/sh\ntouch '{project.dir}/ran'\necho 25.1.3\n", executable=True)
    project.write("build.ninja", manifest(("out", f"tools/icpx {AOT} a.o -o out")))
    assert doctor(project)["ocloc"]["level"] == "ok"
    assert not (project.dir / "ran").exists()


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("linker", ["mold", "lld", "gold"])
def test_a_linker_that_an_option_asks_for(project, compiler, linker):
    project.write("a.c", "int main(void) { return 0; }\n")
    project.write("build.ninja", manifest(("a", f"{compiler} -fuse-ld={linker} a.c -o a")))
    found = missing(project)
    assert (found is None) == (project.bare("ninja", status=None).returncode == 0)
    assert found is None or (found["level"] == "error" and f"ld.{linker}" in found["summary"])


@pytest.mark.windows
@pytest.mark.parametrize("command, is_missing", [
    ("absent-tool.exe a", True), ('cmd.exe /C "cd /D sub && absent-tool"', True), ("CMakeFiles\\late-1.bat 12", True),
    ('cmd /C "cd . && cmd /C "cd sub && absent-tool" && cd ."', True), ('"C:\\no such\\absent-tool.exe" a', True),
    ('cmd /c "echo. && type nul > out && copy out b"', False), ('cmd /c "absent-tool || echo no"', False),
    ('cmd /c "cd sub && own-tool"', False), ('cmd /c "call setup.bat && own-tool"', False),
    ('cmd /c "set PATH=sub;%PATH%&& own-tool"', False), ('cmd /c "if exist nothing absent-tool"', False)])
def test_commands_of_windows(project, command, is_missing):
    project.write("sub/own-tool.bat", "@exit /b 0\r\n")
    project.write("setup.bat", f"@set PATH={windows_path(project.dir / 'sub')};%PATH%\r\n")
    project.write("CMakeFiles/late-1.bat", "@echo off\r\ncd /D sub || (set FAIL_LINE=2& goto :ABORT)\r\n"
                  "absent-tool || (set FAIL_LINE=3& goto :ABORT)\r\ngoto :EOF\r\n\r\n:ABORT\r\nexit /b 1\r\n")
    project.write("build.ninja", manifest(("out", command)))
    found = missing(project)
    assert ("absent-tool" in found["summary"] and found["level"] == "error") if is_missing else found is None


@both
def test_strict_refuses_a_build_that_would_miss_ocloc(project, system):
    require(not shutil.which("ocloc"), "needs a machine without ocloc")
    project.write("build.ninja", manifest(("out", f"icx {AOT} a.o")))
    assert b"ocloc is not on PATH, and step out needs it" in project.call("--strict", "--", "ninja", status=125).stderr
