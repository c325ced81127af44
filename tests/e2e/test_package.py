"""What is shipped: the packages, the man page and the completions."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import BUILD, fetched, gate, manifest, powershell

ROOT = Path(__file__).parents[2]
COMPLETIONS = ROOT / "scripts/completions"
COMMIT = "git -c user.name=t -c user.email=t@example.invalid -c commit.gpgsign=false commit -q --allow-empty -m first"


def sh(*command, **options):
    result = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    return result.stdout


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    """Each way of installing, from a clone that is then deleted."""
    base = tmp_path_factory.mktemp("shipped")
    shutil.copytree(ROOT, base / "origin", ignore=lambda folder, _: ["build", ".git"] if folder == str(ROOT) else [])
    sh("sh", "-c", f"git init -q && git add . && {COMMIT}", cwd=base / "origin")
    sh("git", "clone", "-q", (base / "origin").as_uri(), base / "clone")
    shutil.rmtree(base / "origin")
    deb, tarball = sh(base / "clone/scripts/package").split()
    sh("cmake", "--install", base / "clone/build/release", "--prefix", base / "source")
    sh("dpkg-deb", "--raw-extract", deb, base / "deb")
    (base / "tar ball").mkdir()
    sh("tar", "-xf", tarball, "--strip-components=1", "-C", base / "tar ball")
    shutil.rmtree(base / "clone")
    return {"source": base / "source", "deb": base / "deb/usr", "tarball": base / "tar ball"}


def check_live_logs(project):
    project.write("build.ninja", manifest(("slow", f"echo half way; {gate('go')}")))
    project.detach("--", "ninja")
    project.await_log("slow", b"half way\n")
    project.write("go")
    assert project.finish()["approximate"] is False


@pytest.mark.package
@pytest.mark.xdist_group("shipped")
@pytest.mark.parametrize("way", ["source", "deb", "tarball"])
def test_an_installed_program_shows_live_logs_without_the_checkout(project, shipped, way):
    project.program = [str(shipped[way] / "bin/buildsitter")]
    check_live_logs(project)
    assert re.fullmatch(rb"buildsitter \d+\.\d+\.\d+\n", project.call("--version").stdout)
    for name in ("man/man1/buildsitter.1", "bash-completion/completions/buildsitter", "zsh/vendor-completions/_buildsitter",
                 "buildsitter/buildsitter-completion.ps1", "doc/buildsitter/docs/reference/commands.md"):
        assert (shipped[way] / "share" / name).is_file()
    for name in "LICENSE", "copyright":
        assert "The buildsitter authors" in (shipped[way] / "share/doc/buildsitter" / name).read_text()


@pytest.mark.package
@pytest.mark.xdist_group("shipped")
def test_each_package_brings_or_names_its_libraries(shipped):
    depends = re.search(r"^Depends: (.*)", (shipped["deb"].parent / "DEBIAN/control").read_text(), re.M)[1]
    assert all(name in depends for name in ("libncursesw", "libuv", "libpcre2", "libgit2", "libcmark", "libarchive", "libuchardet"))
    loaded = re.findall(r"(\S+) => (.*) \(", sh("ldd", shipped["tarball"] / "bin/buildsitter"))
    from_system = {name.split(".")[0] for name, path in loaded if not path.startswith(str(shipped["tarball"]))}
    assert "libc" in from_system and from_system <= {"libc", "libm", "libresolv", "libdl", "libpthread", "librt"}
    assert list((shipped["tarball"] / "share/doc/buildsitter/licences").glob("libgit2*"))


@pytest.mark.package
def test_it_builds_with_cmake_4_and_pins_with_the_newest_libgit2(project):
    build = ROOT / "build/newest"
    sh("bash", "-ec", "source scripts/common.sh; build_in newest -Werror=dev -DCMAKE_BUILD_TYPE=Debug -DBUILDSITTER_WERROR=ON", cwd=ROOT,
       env={**os.environ, "PATH": f"{fetched('cmake-4')}/bin:/usr/bin:/bin", "PKG_CONFIG_PATH": f"{fetched('libgit2-1.9')}/lib/pkgconfig"})
    assert "CMAKE_CACHE_MAJOR_VERSION:INTERNAL=4" in (build / "CMakeCache.txt").read_text()
    assert "libgit2.so.1.9" in sh("ldd", build / "buildsitter")
    project.program = [str(build / "buildsitter")]
    project.bare("sh", "-c", f"git init -q && {COMMIT}")
    check_live_logs(project)
    assert project.status()["source"]["commit"] == project.bare("git", "rev-parse", "HEAD").stdout.decode().strip()


def test_the_man_page_has_every_command_and_option(project):
    shown = project.bare("man", "--warnings", "-l", BUILD / "buildsitter.1", env={"MANWIDTH": "200", "LANG": "C"})
    assert shown.stderr == b""
    page = " ".join(shown.stdout.decode().split())
    overview = project.call("--help").stdout.decode()
    commands = [(name.strip(), does) for name, does in re.findall(r"^  ([a-z ]{7}) .{12} (\S.*)", overview, re.M)]
    assert {"run", "doctor", "diff"} <= {name for name, _ in commands}
    for name, does in commands:
        assert does in page
        for option in re.findall(r"^  (-\S+)", project.call(name, "--help").stdout.decode(), re.M):
            assert re.search(rf"{option} (\S+ )?\([a-z ]*\b{name}\b", page), option


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_tab_completes_in_a_real_shell(project, terminal, shell):
    project.watch("true")
    project.write("saved build.log")
    project.write("only-folder/file")
    project.write("bin/peculiar-builder", executable=True)
    project.write("rc/.zshrc", f"fpath=({COMPLETIONS} $fpath); autoload compinit; compinit -u -D; PS1='ready> '\n")
    project.write("rc/bashrc", f"source {COMPLETIONS}/buildsitter.bash; PS1='ready> '\n")
    start = {"bash": "bash --rcfile rc/bashrc", "zsh": "ZDOTDIR=$PWD/rc zsh -d"}[shell]
    window = terminal(shell=f"PATH={BUILD}:$PWD/bin:$PATH {start}")
    for typed, rest in [("doc", "tor"), ("doctor --no-", "probes"), ("--profile tr", "iton"), ("--build-dir on", "ly-folder/"),
                        ("explain sav", r"ed\ build.log"), ("status ", project.status()["id"]), ("--plain -- peculiar-", "builder")]:
        window.shows("ready>", without=["buildsitter"])
        window.type(f"buildsitter {typed}\t")
        window.shows(f"buildsitter {typed}{rest}")
        window.press("C-u")


def test_powershell_completes(project):
    project.watch("true")
    project.write("saved.log")
    expected = {"doc": ["doctor"], "report --templ": ["--template"], "report --template t": ["torch-xpu-ops", "triton"],
                "status ": [project.status()["id"]], "explain sav": ["./saved.log"]}
    script = f". '{COMPLETIONS}/buildsitter-completion.ps1'\n" + "".join(
        f"ConvertTo-Json -Compress @((TabExpansion2 'buildsitter {typed}' {12 + len(typed)}).CompletionMatches.CompletionText)\n"
        for typed in expected)
    answers = powershell(project, script, env={"PATH": f"{BUILD}:/usr/bin:/bin"})
    assert [json.loads(line) for line in answers.splitlines()] == list(expected.values())
