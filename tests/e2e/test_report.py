"""The bug report: its own steps lead to the same failure, and it is safe to post."""
import re
import shutil
import sys
import urllib.parse
import zipfile

import pytest
from following import Upstream, block, follow, report
from harness import PLAIN_COMPILERS, FIXTURES, PYTHON, manifest, powershell, until
from test_problems_view import CLIPBOARD
from windows import windows_path

# Put together here, so that no scanner takes this file for a leak.
TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3
MAIN = '#include "shapes.h"\nint main(void)\n{\n#ifdef USE_ROUND\n    return area(1, 2);\n#endif\n    return 0;\n}\n'
ERROR = "error: too many arguments to function"
CMAKE = """cmake_minimum_required(VERSION 3.20)
project(demo C)
option(ROUND "Round shapes" OFF)
add_executable(app src/main.c)
target_include_directories(app PRIVATE third_party/shapes)
if(ROUND AND "$ENV{USE_SHAPES}")
  target_compile_definitions(app PRIVATE USE_ROUND)
endif()
"""


def failing(project, script, *options, **more):
    return project.call(*options, "--", "sh", "-c", f"{script}\necho 'a.c:1:1: error: it broke'; exit 1", status=1, **more)


@pytest.mark.parametrize("build_dir, command", [
    ("build", ["ninja", "-C", "build"]),
    ("../outside", ["cmake", "--build", "{project}/../outside"]),
])
def test_its_steps_lead_a_fresh_clone_to_the_same_failure(project, build_dir, command):
    upstream = Upstream(project, {"CMakeLists.txt": CMAKE, "src/main.c": MAIN, ".gitignore": "build\n"})
    commit = upstream.git("demo", "rev-parse", "HEAD")
    env = {"USE_SHAPES": "1", "CFLAGS": f"-I{project.dir}/src -DNAME='a b'"}
    project.bare("cmake", "-S", ".", "-B", build_dir, "-G", "Ninja", "-DROUND=ON", env=env)
    said = project.watch(*(word.format(project=project.dir) for word in command), env=env, status=1).stderr.decode()
    with open(re.search("report: (.*)", said)[1], encoding="utf-8") as left:
        text = left.read()
    assert text == report(project)
    assert text.startswith("# Build fails: `src/main.c:5:12: " + ERROR)
    assert re.findall("^## (.*)", text, re.M) == ["What failed", "Error", "Failing step", "How to reproduce", "Source",
                                                  "Toolchain findings", "Versions"]
    assert "`CMakeFiles/app.dir/src/main.c.o` (1/2)" in text and f"`{commit}`" in text and "CMake version: " in text
    upstream.move_on()
    shutil.rmtree(project.dir / build_dir)
    assert f"fresh/project/src/main.c:5:12: {ERROR}" in follow(project, text, "fresh")


def test_a_patch_and_a_moved_submodule_are_reproduced(project):
    upstream = Upstream(project, {"src/main.c": MAIN.replace("area(1, 2)", "area(1)")})
    moved = upstream.commit("shapes", {"shapes.h": "int area(void);\n"})
    project.bare("git", "-C", "third_party/shapes", "pull", "origin", "main")
    project.write("src/main.c", "#define USE_ROUND\n" + project.read("src/main.c") + f'\t/* ``` {TOKEN} */\n')
    project.watch("cc", "-Ithird_party/shapes", "-c", "src/main.c", status=1)
    plain, text = report(project), report(project, "--include-patch")
    assert "src/main.c\n" in plain and "+#define USE_ROUND" not in plain 
    assert f"{moved} third_party/shapes: moved" in text and TOKEN not in text
    upstream.move_on()
    assert f"src/main.c:6:12: {ERROR}" in follow(project, text)


def test_a_patch_applies_though_the_lines_around_it_are_redacted(project):
    Upstream(project, {"src/main.c": MAIN.replace("\n{\n", "\n{ /* marigold\f */\n")})
    project.write("src/main.c", project.read("src/main.c").replace("#ifdef", "#ifndef"))
    project.watch("cc", "-Ithird_party/shapes", "-c", "src/main.c", env={"USER": "marigold"}, status=1)
    text = report(project, "--include-patch")
    assert "marigold" not in text and "not shown byte for byte" in text
    assert f"src/main.c:5:12: {ERROR}" in follow(project, text)


def test_a_missing_submodule_stays_missing(project):
    Upstream(project, {"src/main.c": MAIN})
    project.bare("git", "submodule", "deinit", "third_party/shapes")
    project.watch("cc", "-I../third_party/shapes", "-c", "main.c", cwd=project.dir / "src", status=1)
    text = report(project)
    assert "third_party/shapes: not checked out" in text
    assert "shapes.h: No such file" in follow(project, text)


def test_a_folder_that_git_does_not_know_is_made(project):
    Upstream(project, {"src/main.c": MAIN})
    project.write("work/notes.txt")
    project.watch("sh", "-c", "cc $(printenv BLAS) -I../third_party/shapes -c ../src/main.c", cwd=project.dir / "work",
                  env={"BLAS": "-DUSE_ROUND"}, status=1)
    text = report(project)
    assert "untracked files" in text and f"src/main.c:5:12: {ERROR}" in follow(project, text)


def test_a_nested_clone_is_reproduced_at_a_commit_on_no_branch(project):
    upstream = Upstream(project, {"src/main.c": MAIN, ".gitignore": "ops\nscratch\n"})
    upstream.commit("ops", {"ops.h": "\n"})
    upstream.git("ops", "checkout", "--detach")
    commit = upstream.commit("ops", {"ops.h": "#define USE_ROUND\n"})
    upstream.git("ops", "update-ref", "refs/pull/1/head", commit)
    upstream.git("ops", "checkout", "main")
    # Unlike a plain path, an address copies only the commits of branches.
    project.bare("git", "config", "--global", "--rename-section", f"url.{upstream.dir}/", f"url.file://{upstream.dir}/")
    project.bare("git", "clone", "https://github.com/example/ops", "third_party/ops")
    project.bare("git", "-C", "third_party/ops", "pull", "origin", "refs/pull/1/head")
    project.bare("git", "init", "third_party/scratch")
    project.bare("git", "-C", "third_party/scratch", "commit", "--allow-empty", "-m", "Start")
    project.watch("cc", "-Ithird_party/shapes", "-include", "third_party/ops/ops.h", "-c", "src/main.c", status=1)
    text = report(project)
    assert f"{commit} third_party/ops: a nested clone" in text and "lack the nested clone `third_party/scratch`" in text
    assert f"src/main.c:5:12: {ERROR}" in follow(project, text)


def test_its_steps_lead_to_the_same_failure_in_powershell(project):
    script = '#!/bin/sh\nprintf "<%s>" "$CFLAGS" "$@"; cc -DUSE_ROUND -I"$1/third_party/shapes" -c "$1/src/main.c" 2>&1\n'
    upstream = Upstream(project, {"src/main.c": MAIN, "my build.sh": script})
    (upstream.dir / "demo/my build.sh").chmod(0o755)
    upstream.commit("demo", {})
    project.bare("git", "pull")
    odd = ["-DV=1.0", "a,b", "$x `y", "it's", 'say "hi"', "@z", "1e3", "--", "-I/a:b"]
    command = [*project.program, "--source", str(project.dir), "--", f"{project.dir}/my build.sh", str(project.dir), *odd]
    words = " ".join("'" + word.replace("'", "''") + "'" for word in command)
    (project.base / "out [1]").mkdir()
    powershell(project, f"Set-Location -LiteralPath '../out [1]'; & {words}", {"CFLAGS": f"-I{project.dir}/src 'a' $b"})
    steps = block(report(project), "powershell")
    upstream.move_on()
    shutil.rmtree(project.dir)
    project.dir.mkdir()
    said = powershell(project, f"$ErrorActionPreference = 'Stop'\n{steps}").decode()
    assert f"<-I{project.dir}/project/src 'a' $b><{project.dir}/project>" + "".join(f"<{word}>" for word in odd) in said, steps
    assert f"project/project/src/main.c:5:12: {ERROR}" in said


# Wine starts a Linux program but cannot wait for it, so its output and its status come back in files.
CROSS_COMPILE = r"""
import ctypes, os, sys, time
with open("compile.sh", "w", newline="\n") as script:
    script.write(f"/usr/bin/x86_64-w64-mingw32-gcc -B/usr/bin {os.environ['CFLAGS']} {' '.join(sys.argv[1:])} >said 2>&1\n"
                 "echo $? >status.new; /bin/mv status.new status\n")
started = (ctypes.c_uint32 * 26)(104)
assert ctypes.windll.kernel32.CreateProcessW(None, ctypes.create_unicode_buffer(r"Z:\bin\sh compile.sh"), None, None, False, 0,
                                             None, None, started, (ctypes.c_void_p * 3)())
while not os.path.exists("status"):
    time.sleep(0.02)
sys.stdout.buffer.write(open("said", "rb").read())
sys.exit(int(open("status").read()))
"""


@pytest.mark.windows
def test_its_steps_lead_to_the_same_failure_on_windows(project):
    edges = manifest(("main.obj", "python cc.py -Ithird_party/shapes -c src/main.c -o main.obj", "src/main.c"))
    upstream = Upstream(project, {"build.ninja": edges, "src/main.c": MAIN, "cc.py": CROSS_COMPILE})
    project.watch("ninja", "-C", windows_path(project.dir), env={"CFLAGS": "-DUSE_ROUND -O1", "MY_TOKEN": "plain-words"}, status=1)
    result = project.call("report", "-o", "bäd.md")
    text = project.read("bäd.md")
    assert text.startswith("# Build fails on Windows: `src/main.c:5:12: " + ERROR) and "`main.obj` (1/1)" in text
    assert b'gh issue create --repo example/demo --title "Build fails' in result.stderr
    stored = next((project.base / "home/runs").iterdir())
    assert (stored / "report.md").read_text() == text and "plain-words" not in (stored / "variables.json").read_text()
    assert "C:\\users\\" not in text
    upstream.move_on()
    output = follow(project, text, "fresh")
    assert f"src/main.c:5:12: {ERROR}" in output and "fresh\\project" in output


@pytest.mark.windows
def test_a_line_for_cmd_is_reproduced_as_it_was_given(project):
    project.write("set up.bat", "@set STAGE=ready\r\n")
    project.write("build.bat", "@echo a.c(1): error C2065: %STAGE% %1\r\n@exit /b 3\r\n")
    line = 'call "set up.bat" && build.bat "a b"'
    result = project.python("""sys.exit(subprocess.call(f'"{exe}" -- cmd /c "{sys.argv[1]}"'))""", line, status=3)
    assert b'C2065: ready "a b"' in result.stdout
    assert block(report(project), "bat").splitlines()[-1] == line


@pytest.mark.windows
def test_a_secret_reaches_the_build_but_not_the_record_on_windows(project):
    result = project.watch("python", "-c", "import sys; print(sys.argv[1:])", "--password", "open sesame")
    assert b"['--password', 'open sesame']" in result.stdout
    assert "sesame" not in next(project.base.glob("home/runs/*/run.json")).read_text()


def test_secrets_are_neither_stored_nor_reported(project):
    env = {"DEPLOY_TOKEN": "just-some-words", "USE_MIRROR": "https://ann:swordfish@example.org/x", "USE_AUTH": "1"}
    project.write("build.sh", 'echo "$@" >given\necho "a.c:1:1: error: no entry for $DEPLOY_TOKEN or $USE_MIRROR"\nexit 1\n')
    arguments = ["--password", "open sesame", f"-DX={TOKEN}"]
    project.call("--notify", "echo API_KEY=letmein >notified", "--", "sh", "build.sh", *arguments, env=env, status=1)
    assert project.read("given") == " ".join(arguments) + "\n"
    until(lambda: (project.dir / "notified").exists() and project.read("notified") == "API_KEY=letmein\n")
    folder = next((project.base / "home/runs").iterdir())
    assert not list(folder.glob("*.private"))
    texts = [path.read_text() for path in [*folder.glob("*.json"), folder / "report.md"]]
    result = project.call("report", "--template", "pytorch")
    texts += [result.stdout.decode(), urllib.parse.unquote(result.stderr.decode()), report(project, "--format", "html")]
    for secret in "just-some-words", "swordfish", "sesame", TOKEN, "letmein":
        assert not [text for text in texts if secret in text]
    assert "no entry for [redacted] or https://[redacted]@example.org/x" in report(project)
    assert "export USE_AUTH=1\n" in report(project)
    assert "no entry for just-some-words" in report(project, "--no-redact")


def test_a_secret_of_the_command_is_hidden_where_the_build_prints_it_bare(project):
    project.write("build.sh", 'echo "a.c:1:1: error: refused $1 for $3, $A_TOKEN and $B_TOKEN"; exit 1\n')
    project.watch("sh", "-c", 'A_TOKEN=first-words B_TOKEN=second-words sh build.sh "$@"', "sh", "login", "--password", "third words", status=1)
    text = report(project)
    assert "refused login for [redacted], [redacted] and [redacted]\n" in text and not re.search("(first|second|third).words", text)
    assert not list(project.base.glob("home/runs/*/*.private"))


def test_no_document_of_a_run_has_a_secret_variables_value(project):
    upstream = Upstream(project, {"build.ninja": manifest(("out", "false"))})
    project.bare("git", "commit", "--allow-empty", "-m", "Log in with just-some-words")
    commit = upstream.git("../project", "rev-parse", "HEAD")
    env = {"DEPLOY_TOKEN": "just-some-words", "CC": "cc -DWHO=just-some-words", "S3_SECRET": "/some/words", "COPY": "/some/words",
           "CACHE_KEY": commit}
    project.watch("ninja", env=env, status=1)
    assert not [path.name for path in project.base.glob("home/runs/*/*") if re.search(b"some.words", path.read_bytes())]
    assert f"**Commit:** `{commit}`" in report(project)


def test_an_export_gives_the_same_report_to_anyone(project):
    env = {"HOME": str(project.base / "marigold's"), "USER": "marigold", "HOSTNAME": "tinderbox.corp.example", "USE_X": "1"}
    script = 'echo "$HOME/a.c:1:1: error: marigold on tinderbox met quentin"; exit $USE_X'
    project.watch("sh", "-c", script, env={**env, "USE_X": "0"})
    project.watch("sh", "-c", script, env=env, status=1)
    text = report(project, env=env)
    assert "~/a.c:1:1: error: [user] on [host] met quentin" in text and '`USE_X` is now "1", and was "0"' in text
    assert "marigold" not in text and "tinderbox" not in text
    project.call("export", "-o", "run.zip")
    assert any(name.endswith("report.md") for name in zipfile.ZipFile(project.dir / "run.zip").namelist())
    reader = {"BUILDSITTER_HOME": str(project.base / "elsewhere"), "HOME": str(project.dir), "USER": "quentin", "TZ": "UTC-9"}
    assert report(project, "run.zip", env=reader) == text
    project.call("export", "--no-redact", "-o", "exact.zip")
    assert report(project, "exact.zip", env=reader) == text
    assert "marigold on tinderbox" in report(project, "exact.zip", "--no-redact", env=reader)


LOG = ("-- The CXX compiler identification is MSVC 19.43.34808.0\n"
       "[7431/7561] Building CXX object caffe2\\aten_xpu\\src\\a.obj\nFAILED: caffe2/aten_xpu/src/a.obj \n"
       "cl.exe /IC:\\Users\\marigold\\inc /Fotorchinductor_marigold /c a.cpp\n"
       "C:\\Users\\marigold\\src\\a.cpp(3): error C2065: 'größe': undeclared identifier\nninja: build stopped: subcommand failed.\n")


def test_a_saved_log_is_described_alone(project):
    Upstream(project, {"README": ""})
    path = project.write("logs/build.log", LOG)
    text = report(project, path, env={"USE_XPU": "1", "CFLAGS": "-O9"})
    assert "C:\\Users\\[user]\\src\\a.cpp(3): error C2065" in text and "(7431/7561)" in text and "MSVC 19.43" in text
    for stranger in "marigold", str(project.dir), "USE_XPU", "-O9", "example/demo", "git clone", "OS: ":
        assert stranger not in text
    project.write("other/build.log", LOG.replace("\n", "\r\n").encode("utf-16"))
    assert report(project, "other/build.log") == text
    assert report(project, "-", input=LOG.encode()) == text.replace("`build.log`", "`standard input`")


@pytest.mark.parametrize("line, options, headings, repository", [
    ("/w/third_party/torch-xpu-ops/src/a.cpp:1:1: error: x", [], ["🐛 Describe the bug", "Versions"], "intel/torch-xpu-ops"),
    ("/w/aten/src/ATen/a.cpp:1:1: error: x", [], ["🐛 Describe the bug", "Versions"], "pytorch/pytorch"),
    ("a.c:1:1: error: x", ["--template", "triton"], ["Describe the bug", "Environment details"], "intel/intel-xpu-backend-for-triton"),
    ("/v/site-packages/torch/include/torch/csrc/a.h:1:1: error: x", [], [], "example/demo"),
])
def test_the_failing_component_chooses_the_form(project, line, options, headings, repository):
    Upstream(project, {"README": ""})
    project.watch("sh", "-c", 'echo "$0"; exit 1', line, status=1)
    result = project.call("report", *options)
    assert re.findall("^### (.*)", result.stdout.decode(), re.M) == headings
    assert (b"Collecting environment information" in result.stdout) == bool(headings) and b"N/A" not in result.stdout
    assert f"--repo {repository} ".encode() in result.stderr and f"https://github.com/{repository}/issues/new?".encode() in result.stderr


def test_else_the_remote_does(project):
    Upstream(project, {"README": ""})
    project.bare("git", "remote", "set-url", "origin", "git@github.com:someone/pytorch.git")
    failing(project, "")
    result = project.call("report")
    assert b"--repo pytorch/pytorch " in result.stderr and b"git clone https://github.com/someone/pytorch " in result.stdout


def test_an_installed_package_is_not_taken_for_the_pinned_tree(project):
    Upstream(project, {"README": ""})
    project.write("env/site-packages/triton/__init__.py", "raise RuntimeError('no driver')\n")
    project.watch(PYTHON, "-B", "-c", "import triton", env={"PYTHONPATH": str(project.dir / "env/site-packages")}, status=1)
    text = report(project)
    assert "The Triton in this failure is an installed package" in text and "not from the pinned tree" in text
    assert "### Environment details" in text


def test_a_meson_folder_is_set_up_again(project):
    project.env.update(PLAIN_COMPILERS)
    build = "project('demo', 'c')\nexecutable('app', 'src/main.c', include_directories: 'third_party/shapes')\n"
    Upstream(project, {"meson.build": build, "src/main.c": MAIN})
    project.bare("meson", "setup", "out", "-Dc_args=-DUSE_ROUND")
    project.watch("ninja", cwd=project.dir / "out", status=1)
    assert f"src/main.c:5:12: {ERROR}" in follow(project, report(project))


def test_a_giant_failure_fits_and_the_gh_command_and_link_work(project):
    Upstream(project, {"README": ""})
    project.write("noisy.py", "for n in range(300): print(n, '語' * 3000)\n"
                              "print(\"a.c:1:1: error: @octocat's $(touch x) broke #12\")\nraise SystemExit(1)\n")
    project.write("build.ninja", manifest(("out", f"{sys.executable} noisy.py " + "-DFLAG " * 15000)))
    project.watch("ninja", status=1)
    said = project.call("report", "-o", "my report.md").stderr.decode()
    text = project.read("my report.md")
    assert len(text) <= 65536 and "\na.c:1:1: error: @octocat's $(touch x) broke #12\n" in text
    assert "Cut to fit" in text and re.search(r"Its command, shortened from 105\d\d\d characters", text)
    project.write("gh", '#!/bin/sh\nprintf "%s\\n" "$@"\n', executable=True)
    words = project.bare("sh", "-c", "./" + re.search("^  (gh .*)", said, re.M)[1]).stdout.decode().splitlines()
    title = "Build fails: a.c:1:1: error: @ octocat's $(touch x) broke # 12"
    assert words == ["issue", "create", "--repo", "example/demo", "--title", title, "--body-file", "my report.md"]
    url = re.search("^  (https://.*)", said, re.M)[1]
    query = urllib.parse.parse_qs(urllib.parse.urlsplit(url).query)
    assert len(url) <= 6000 and query["title"] == [title] and "broke #12" in query["body"][0]


def test_a_title_keeps_the_message_of_a_long_line(project):
    line = f"main.cpp:(.text.{'_ZN2at6Device' * 20}+0x9c): undefined reference to `c10::f(std::__cxx11::string)'"
    project.write("build.log", line + "\ncollect2: error: ld returned 1 exit status\n")
    title = report(project, "build.log").splitlines()[0]
    assert "undefined reference to 'c10::f(std::__cxx11::string)'" in title and len(title) < 256


def test_a_title_has_nothing_of_one_machine(project):
    project.write("build.log", "  2>D:\\w\\a.cpp(3): error C2065: 'x': undeclared identifier [D:\\w\\out\\a.vcxproj]\n")
    assert report(project, "build.log").startswith("# Build fails: `a.cpp(3): error C2065: 'x': undeclared identifier`\n")


def test_real_lengths_are_stated_where_length_is_the_problem(project):
    path = "/home/marigold/" + "x" * 300 + "/a.c"
    project.write("build.log", f"cc1: fatal error: {path}: File name too long\n")
    assert f"the longest path in the error {len(path)}" in report(project, "build.log")
    project.write("build.log", f"-- Build files have been written to: C:{path}\n"
                               "ninja: error: manifest 'build.ninja' still dirty after 100 tries\n")
    assert f"the longest path near the error {len(path) + 2}" in report(project, "build.log")


def test_a_command_that_cannot_start_has_a_report_too(project):
    said = project.call("--report", "ci.md", "--", "no-such-program", status=127).stderr.decode()
    assert f"report: {project.dir}/ci.md" in said and "no-such-program: command not found" in project.read("ci.md")


def test_run_leaves_a_report_only_of_what_went_wrong(project):
    assert b"report" not in project.call("--report", "out/ci.md", "--", "true").stderr.replace(bytes(project.base), b"")
    assert not (project.dir / "out").exists() and not list(project.base.glob("home/runs/*/report.md"))
    assert f"report: {project.dir}/out/ci.md".encode() in failing(project, "", "--report", "out/ci.md").stderr
    assert project.read("out/ci.md") == report(project)
    project.call("--report", "out/ci.md", "--", "true")
    assert project.read("out/ci.md").startswith("# Build succeeds\n")
    said = failing(project, "", "--report", "out").stderr.decode()
    assert "--report: " in said and re.search("report: .*/runs/.*/report.md", said)


def test_a_failed_audit_leaves_a_report(project):
    project.write("pack.py", "import shutil, zipfile\nwith zipfile.ZipFile('demo-1-cp311-cp311-win32.whl', 'w') as wheel:\n"
                             "    wheel.writestr('demo.pyd', b'MZ'.ljust(60, b'\\0') + b'\\x40\\0\\0\\0PE\\0\\0\\x64\\x86' + bytes(300))\n")
    project.call("--report", "ci.md", "--", PYTHON, "pack.py")
    assert project.read("ci.md").startswith("# Build has a problem: ") and "win32" in project.read("ci.md")


def test_the_page_is_whole_and_loads_nothing(project):
    project.write("build.log", "a.c:1:1: error: </title><script>alert(1)</script> <img src=x>\n")
    project.call("report", "build.log", "-o", "page.html")
    page = project.read("page.html")
    assert page == report(project, "build.log", "--format", "html") and page.startswith("<!DOCTYPE html>")
    assert "&lt;script&gt;" in page and page.count("</title>") == 1 and not re.search("<(script|img|link|a)\\b", page)


@pytest.mark.parametrize("arguments, error", [
    (["--format", "pdf"], "no format 'pdf'"),
    (["--template", "jax"], "no template 'jax'"),
    (["-o", "absent/a.md"], "absent/a.md"),
    (["-o", "/dev/full"], "could not be written"),
    (["-o", "./build.log"], "would overwrite"),
])
def test_bad_usage(project, arguments, error):
    project.write("build.log", LOG)
    result = project.call("report", "build.log", *arguments, status=2)
    assert error.encode() in result.stderr and not result.stdout and project.read("build.log") == LOG


@pytest.mark.parametrize("name", sorted(path.name for path in (FIXTURES / "runs").iterdir() if path.is_dir()))
def test_runs_of_earlier_releases_have_reports(project, name):
    assert "How to reproduce" in report(project, FIXTURES / "runs" / name)


def test_the_view_follows_the_run_and_saves_and_copies(project, terminal):
    project.write("build.ninja", manifest(("out", "until [ -e go ]; do sleep 0.02; done; echo 'a.c:1:1: error: it broke'; false")))
    project.detach("--", "ninja")
    window = terminal("open")
    window.tmux("set-option", "-g", "set-clipboard", "on")
    window.shows("Overview")
    window.press("r")
    window.shows("Build still running")
    project.write("go")
    project.finish(1)
    window.shows("Build fails: a.c:1:1: error: it broke", "failed (exit 1)", without=["```", "**"])
    text = report(project)

    def copied():
        window.press("y")
        return window.tmux("show-buffer", status=None) == text

    until(copied, lambda: window.tmux("show-buffer", status=None))
    window.press("End")
    window.shows("Written by buildsitter")
    for outcome in "Saved buildsitter-report.md", "exists", "Saved":
        window.press("s", "Enter")
        window.shows(outcome)
    assert project.read("buildsitter-report.md") == text
    window.press("q")
    window.shows("EXIT=")


@pytest.mark.windows
def test_the_view_saves_and_copies_on_windows(project, terminal):
    project.write("cl.py", "import sys; sys.stdout.buffer.write('a.c(3): error C2065: größe: undeclared\\n'.encode()); exit(2)")
    project.write("build.ninja", manifest(("a.obj", "python cl.py")))
    project.watch("ninja", status=1)
    text = report(project)
    window = terminal("open")
    window.shows("Overview")
    window.press("r")
    window.shows("Build fails on Windows: a.c(3): error C2065: größe", without=["```", "**"])
    window.press("s")
    window.shows("Save as")
    window.press("Enter")
    window.shows("Saved buildsitter-report.md")
    assert project.read("buildsitter-report.md") == text
    until(lambda: window.press("y") or "Copied the report." in window.screen(), window.screen)
    assert until(lambda: project.python(CLIPBOARD).stdout.decode()).replace("\r\n", "\n") == text
    window.press("q")
    window.shows("EXIT=")


def test_a_bracket_of_the_sentence_stays_out_of_the_code(project):
    project.write("../config/buildsitter/rules/own.yaml", "rules: [{id: a, title: 'No seat (with -DSEAT=1)', match: no seat, advice: Ask.}]")
    text = report(project, project.write("build.log", "lm: error: no seat\n"))
    cause = next(line for line in text.splitlines() if line.startswith("**Cause"))
    assert "`)" in cause and all(span.count("(") == span.count(")") for span in cause.split("`")[1::2])
