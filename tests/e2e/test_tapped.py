"""What the tap notes besides steps: the build tool's variables, and output meant for the null device."""
import json

import pytest
from harness import BUILD, PYTHON, gate, manifest, until
from samples import write_cmake
from windows import windows_path

BROKEN = "#include <level_zero/no_such_api.h>\nint main(void) { return 0; }\n"
MESSAGE = "level_zero/no_such_api.h: No such file or directory"
MIB = 1024 * 1024


def latest_run(project):
    return project.base / "home/runs" / project.status()["id"]


def noted(project):
    return json.loads(project.bare(BUILD / "tests/tapped_dump", latest_run(project)).stdout)


def stored_bytes(project):
    return b"".join(path.read_bytes() for path in latest_run(project).iterdir())


def leftovers(project):
    return list(latest_run(project).glob("silenced-*"))


@pytest.mark.parametrize("command", [
    ["sh", "-c", "unset GONE; ADDED=1 ninja"],
    ["env", "-u", "GONE", "ADDED=1", "cmake", "-S", "src", "-B", "build", "-G", "Ninja"],
    [PYTHON, "-c", "import os, subprocess; subprocess.call('ninja', env={'PATH': '/nowhere:/usr/bin', 'ADDED': '1'})"],
    [PYTHON, "-c", "import os; os.waitpid(os.posix_spawnp('ninja', ['ninja'], {'ADDED': '1'}), 0)"],
])
def test_the_variables_are_those_that_the_tool_received(project, command):
    write_cmake(project)
    project.write("build.ninja", manifest(("out", "true")))
    project.watch(*command, env={"GONE": "1"})
    received = noted(project)["variables"]
    assert received["ADDED"] == "1"
    assert not {"GONE", "LD_PRELOAD", "BUILDSITTER_TAP"} & set(received)


def test_only_the_outermost_tool_counts_and_the_latest_wins(project):
    project.write("inner/build.ninja", manifest(("in", "true")))
    project.write("build.ninja", manifest(("out", "WHO=step ninja -C inner")))
    write_cmake(project, "add_custom_target(nested ALL env WHO=recipe ninja -C ${CMAKE_SOURCE_DIR}/../inner)")
    project.bare("cmake", "-S", "src", "-B", "build", "-G", "Unix Makefiles")
    project.detach("--", "sh", "-c", f"WHO=first ninja; touch paused; {gate('go')}; WHO=second cmake --build build;"
                                     "export WHO=question; cmake --version; cmake -E true; ninja -t targets; /no/ninja; true")
    until((project.dir / "paused").exists)
    first = noted(project)
    project.write("go")
    project.finish()
    second = noted(project)
    assert (first["variables"]["WHO"], second["variables"]["WHO"]) == ("first", "second")
    assert 0 < first["start"] < second["start"]


def test_a_build_with_no_such_tool_has_no_variables(project):
    project.watch("sh", "-c", "true")
    assert noted(project) == {"start": 0, "variables": {}, "discarded": []}


def check_secrets_are_not_stored(project):
    project.write("build.ninja", manifest(("out", "ninja --version")))
    hidden = {
        "HF_TOKEN": ("hunter2one", "[redacted]"),
        "PIP_INDEX_URL": ("https://me:hunter2@two@index.example/simple", "https://[redacted]@index.example/simple"),
        "ALL_PROXY": ("me:hunter2@proxy.example:912", "[redacted]@proxy.example:912"),
        "CFLAGS": ("-DAPI_KEY=hunter2 -DPASS='a hunter2' -O1", "-DAPI_KEY=[redacted] -DPASS='[redacted]' -O1"),
        "OPTIONS": ("--password hunter2 -v", "--password [redacted] -v"),
        "COPY": ("a/hunter2one/b", "a/[redacted]/b"),
        "LOGIN": ("ghp_" + "hunter2" * 5, "[redacted]"),
    }
    kept = {"WORD": "é=1", "USE_AUTH": "1", "TOOLS": r"C:\Ninja.Source_8wekyb3d8bbwe\bin;C:\node@18;/a:/b@2"}
    project.watch("ninja", env={**kept, **{name: value for name, (value, _) in hidden.items()}})
    received = noted(project)["variables"]
    expected = {**kept, **{name: value for name, (_, value) in hidden.items()}}
    assert {name: received[name] for name in expected} == expected
    assert b"hunter2" not in stored_bytes(project)


def test_secrets_are_not_stored(project):
    check_secrets_are_not_stored(project)


def python(statement):
    return [PYTHON, "-c", f"import os, shutil, subprocess as s\ncc = ['cc', '-c', 'bad.c']\nnull = os.open(os.devnull, os.O_RDWR)\n{statement}"]


@pytest.mark.parametrize("command", [
    python("s.call(cc, stdout=s.DEVNULL, stderr=s.DEVNULL)"),
    python("s.call(cc, stdout=s.DEVNULL, stderr=s.STDOUT, preexec_fn=os.getpid)"),
    python("s.call(cc, executable=shutil.which('cc'), stderr=s.DEVNULL, close_fds=False)"),
    python("os.wait4(os.posix_spawnp('cc', cc, os.environ, file_actions=[(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),"
           "(os.POSIX_SPAWN_DUP2, 1, 2)]), 0)"),
    python("os.dup2(null, 2); os.waitid(os.P_PID, os.posix_spawnp('cc', cc, os.environ), os.WEXITED)"),
    python("os.dup2(null, 2); os.spawnvp(os.P_NOWAIT, 'cc', cc); os.wait()"),
    python("os.system('cc -c bad.c >/dev/null 2>&1; true')"),
    ["bash", "-c", "cc -c bad.c &>/dev/null; true"],
    ["sh", "-c", "exec cc -c bad.c 2>/dev/null"],
    ["sh", "-c", "make 2>/dev/null"],
    ["ninja"],
], ids=["vfork", "fork", "spawn", "spawn-open", "waitid", "wait", "system", "bash", "keeper", "make", "step"])
def test_a_failed_compilers_discarded_output_is_kept(project, command):
    project.write("bad.c", BROKEN)
    project.write("Makefile", "all:\n\tcc -c bad.c\n")
    project.write("build.ninja", manifest(("out", "cc -c bad.c 2> /dev/null")))
    bare, watched = project.bare(*command, status=None), project.watch(*command, status=None)
    assert (watched.returncode, watched.stdout) == (bare.returncode, bare.stdout)
    [failure] = noted(project)["discarded"]
    assert (failure["argv"], failure["dir"], failure["exit_code"]) == (["cc", "-c", "bad.c"], str(project.dir), 1)
    assert MESSAGE in failure["output"]
    assert 0 <= failure["time_ms"] <= project.status()["elapsed_ms"] + 1
    assert not leftovers(project)


def test_a_spawn_that_changes_folder_and_closes_files_is_followed(project):
    project.write("sub/bad.c", BROKEN)
    program = project.compile("make", r"""#define _GNU_SOURCE
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
int main(void) {
    char *argv[] = {"cc", "-c", "bad.c", NULL};
    pid_t pid;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 9, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, 9, 2);
    posix_spawn_file_actions_addchdir_np(&actions, "sub");
    for (int file = 3; file < 30; file++) posix_spawn_file_actions_addclose(&actions, file);
    return posix_spawnp(&pid, "cc", &actions, NULL, argv, environ) || waitpid(pid, NULL, 0) != pid;
}
""")
    project.watch(program)
    [failure] = noted(project)["discarded"]
    assert failure["dir"] == str(project.dir / "sub") and MESSAGE in failure["output"]


def test_nothing_else_is_kept_or_diverted(project):
    project.write("bad.c", BROKEN)
    project.write("good.c", "#warning noted\nint main(void) { return 0; }\n")
    for name in "gcc", "tool":
        project.write(name, "#!/bin/sh\n[ /proc/self/fd/2 -ef /dev/null ] && echo null >> seen\nexit 1\n", executable=True)
    project.watch("sh", "-c", "{ cc -c good.c; cc -E bad.c; cc -M bad.c; ./gcc -E; ./gcc -S -o -; ./tool; ./gcc -c; } 2>/dev/null;"
                              "cc -c bad.c >/dev/null; true")
    assert project.read("seen") == "null\n" * 3
    assert MESSAGE.encode() in project.log()
    assert noted(project)["discarded"] == []
    assert b"#warning" not in stored_bytes(project) and not leftovers(project)


def test_a_compiler_that_cannot_start_leaves_the_streams_as_they_were(project):
    project.write("gcc", b"\x7fELF nonsense", executable=True)
    script = """os.dup2(null, 2)
for start in os.execve, os.posix_spawn:
    try: start('./gcc', cc, {})
    except OSError as error: print(error.errno, os.readlink('/proc/self/fd/2'), sorted(os.listdir('/proc/self/fd')))"""
    assert project.watch(*python(script)).stdout == project.bare(*python(script)).stdout != b""
    assert not leftovers(project)


def test_discarded_output_is_bounded_and_the_latest_stays(project):
    project.write("gcc", f"#!/bin/sh\necho $1; yes | head -c {3 * MIB}; {gate('go')}; exit 3\n", executable=True)
    project.detach("--", "sh", "-c", "for n in 1 2 3 4 5 6 7; do ./gcc $n >/dev/null; done; true")
    until(lambda: [path.stat().st_size // MIB for path in leftovers(project)] == [2])
    project.write("go")
    project.finish()
    last = noted(project)["discarded"][-1]
    assert (last["output"][:4], len(last["output"]), last["exit_code"]) == ("7\ny\n", MIB, 3)
    assert (latest_run(project) / "discarded").stat().st_size < 6 * MIB


@pytest.mark.parametrize("limit, env", [("ulimit -f 100", {}), (":", {"BUILDSITTER_MIN_FREE_MB": "999999999999"})])
def test_a_compiler_keeps_the_null_device_where_a_file_could_fail_it(project, limit, env):
    project.write("gcc", f"#!/bin/sh\nhead -c {MIB} /dev/zero && [ /proc/self/fd/1 -ef /dev/null ]\n", executable=True)
    project.watch("sh", "-c", f"{limit}; ./gcc >/dev/null", env=env)


def test_many_compilers_at_once_keep_their_own_output(project):
    project.write("gcc", "#!/bin/sh\necho $1; exit $(($1 % 2))\n", executable=True)
    project.watch(*python("from concurrent.futures import ThreadPoolExecutor\n"
                          "list(ThreadPoolExecutor(8).map(lambda n: s.call(['./gcc', str(n)], stdout=null, close_fds=n % 4 < 2), range(40)))"))
    failures = noted(project)["discarded"]
    assert sorted((int(failure["argv"][1]), failure["output"]) for failure in failures) == [(n, f"{n}\n") for n in range(1, 40, 2)]


@pytest.mark.windows
def test_secrets_are_not_stored_on_windows(project):
    check_secrets_are_not_stored(project)


@pytest.mark.windows
@pytest.mark.parametrize("command", [
    ["python", "-c", "import os, subprocess; subprocess.call('ninja', env={**os.environ, 'WHO': 'outer'})"],
    ["cmd", "/c", "set WHO=outer&& cmake loaded"],
])
def test_the_variables_that_the_tool_received_on_windows(project, command):
    project.probe_as("cmake.exe")
    project.write("inner/build.ninja", manifest(("in", "cmd /c echo")))
    project.write("build.ninja", manifest(("out", "cmd /c set WHO=step&& ninja -C inner")))
    project.watch(*command, env={"WHO": "shell"})
    assert noted(project)["variables"]["WHO"] == "outer"


def stand_in_for_cl(project):
    """A cl.exe that prints, as the real one does, to stdout and in the console's code page."""
    project.probe_as("cl.exe")
    project.write("compile.py", "import sys; sys.stdout.buffer.write(b'main.c(1): fatal error C1083: \\x82\\r\\n'); sys.exit(int(sys.argv[1]))")


@pytest.mark.windows
@pytest.mark.parametrize("command", [
    ["python", "-c", "import subprocess as s; s.call(['cl', 'wide', 'python compile.py 2'], stdout=s.DEVNULL)"],
    ["python", "-c", "import subprocess as s; s.call(['cl', 'wide', 'python compile.py 2'], stdout=s.DEVNULL, stderr=s.DEVNULL, close_fds=False)"],
    ["python", "-c", "import subprocess as s; s.call(['make', 'narrow', 'cl wide \"python compile.py 2\"'], stdout=s.DEVNULL)"],
    ["ninja"],
], ids=["listed", "inherited", "narrow", "step"])
def test_a_failed_compilers_discarded_output_is_kept_on_windows(project, command):
    stand_in_for_cl(project)
    project.probe_as("make.exe")
    project.write("build.ninja", manifest(("out", 'cmd /c cl wide "python compile.py 2" >NUL')))
    assert b"C1083" not in project.watch(*command, status=None).stdout
    [failure] = noted(project)["discarded"]
    assert (failure["argv"], failure["exit_code"]) == (["cl", "wide", "python compile.py 2"], 2)
    assert failure["dir"] == windows_path(project.dir)
    assert failure["output"] == "main.c(1): fatal error C1083: é\r\n"
    assert not leftovers(project)


@pytest.mark.windows
def test_nothing_else_is_kept_or_diverted_on_windows(project):
    stand_in_for_cl(project)
    project.write("all.py", """import subprocess as s
s.call(['cl', 'wide', 'python compile.py 0'], stdout=s.DEVNULL)
s.call(['cl', '/E', 'python compile.py 2'], stdout=s.DEVNULL)
s.call(['tap_probe', 'wide', 'python compile.py 2'], stdout=s.DEVNULL)
s.call(['cl', 'wide', 'python compile.py 2'], stderr=s.DEVNULL)
""")
    assert project.watch("python", "all.py").stdout.count(b"C1083") == 1
    assert noted(project)["discarded"] == [] and not leftovers(project)


@pytest.mark.parametrize("relay", ["| tee log", "> log; cat log"], ids=["tee", "afterwards"])
def test_console_steps_get_their_output_through_another_program(project, relay):
    project.write("inner/build.ninja", manifest(("in", "echo deep")))
    project.write("build.ninja", manifest(
        ("loud", "echo one; ninja -C inner; touch loud", "", "pool = console"),
        ("quiet", "echo two; touch quiet", "loud"),
        ("broken", "echo three; false", "quiet", "pool = console")))
    project.watch("sh", "-c", f"echo before; ninja {relay}; echo after")
    assert [project.log(step) for step in ("loud", "quiet", "broken")] == [
        b"one\nninja: Entering directory `inner'\n[1/1] make in\ndeep\n", b"two\n", b"three\n"]
    assert sorted(project.steps()) == ["broken", "in", "loud", "quiet"]


SLOW_PIPE = """#include <sys/syscall.h>
#include <unistd.h>
int pipe(int ends[2]) { usleep(300000); return syscall(SYS_pipe2, ends, 0); }
"""


def test_a_first_console_step_gets_its_output_when_it_is_announced_long_before_it_starts(project):
    slow = project.compile("slow.so", SLOW_PIPE, "-shared", "-fPIC")
    project.write("build.ninja", manifest(("loud", "echo one; sleep 0.3; touch loud", "", "pool = console"), ("quiet", "true", "loud")))
    project.watch("sh", "-c", f"LD_PRELOAD={slow} ninja | cat")
    assert project.log("loud") == b"one\n"


SILENCED_BUILD = """import subprocess, sys, traceback
try:
    subprocess.check_call({command!r}, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
except subprocess.CalledProcessError:
    {handler}
"""
HANDLERS = pytest.mark.parametrize("handler, status, is_cause", [
    ("raise", 1, True),
    ("traceback.print_exc()", 0, True),
    ("print('the feature is not available')", 0, False),
], ids=["raised", "swallowed", "probe"])


def check_explained(project, message, is_cause):
    assert message.encode() not in project.log()
    assert len(noted(project)["discarded"]) == 1
    causes = json.loads(project.call("explain", "--json").stdout)["causes"]
    assert [message in cause["evidence"] for cause in causes[:1]] == ([True] if is_cause else [])


@HANDLERS
def test_a_silenced_compiler_explains_the_failure(project, handler, status, is_cause):
    project.write("bad.c", BROKEN)
    project.write("build.py", SILENCED_BUILD.format(command=["cc", "-c", "bad.c"], handler=handler))
    result = project.watch(PYTHON, "build.py", status=status)
    check_explained(project, MESSAGE, is_cause)
    assert (MESSAGE.encode() in result.stderr) == is_cause


def test_a_probe_is_not_blamed_for_another_failure(project):
    project.write("bad.c", BROKEN)
    project.write("wrong.c", "int main(void) { return missing; }\n")
    project.watch("sh", "-c", "cc -c bad.c 2>/dev/null; cc -c wrong.c", status=1)
    assert "undeclared" in project.json("explain")["causes"][0]["evidence"]


@pytest.mark.windows
@HANDLERS
def test_a_silenced_compiler_explains_the_failure_on_windows(project, handler, status, is_cause):
    message = "Cannot open include file: 'level_zero/ze_api.h'"
    project.probe_as("cl.exe")
    project.write("compile.py", f'print("main.c\\nmain.c(1): fatal error C1083: {message}: No such file or directory"); exit(2)')
    project.write("build.py", SILENCED_BUILD.format(command=["cl", "wide", "python compile.py"], handler=handler))
    project.watch("python", "build.py", status=status)
    check_explained(project, message, is_cause)
