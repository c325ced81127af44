"""Makes varied builds from a seed. Each gives the same result whenever it runs in the same folder."""
import random
import shlex
from dataclasses import dataclass

from harness import BUILD, PYTHON, gate, manifest

# AddressSanitizer cannot start under a limit on addresses.
ADDRESS_LIMIT = "unlimited" if "BUILDSITTER_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text() else 4000000

# What a step does, in sh. @ stands for its name, and % for a size.
READS_STDIN = ['read -r line; echo "$? $line" > @.line', "cksum > @.input"]
ACTIONS = [
    "echo out; echo err >&2; printf 'no end'; printf ' either' >&2",
    "for n in $(seq 200); do echo out $n; echo err $n >&2; done",
    "head -c % noise; head -c 999 noise >&2",
    r"printf '1/2\r2/2\r\n\033[31mred\033[0m\0\377\n[3/9] Building C object a.o\nFAILED: a.o\n'",
    "seq % | tee @.log",
    "head -c % /dev/zero | tr '\\0' x",
    "{ seq %; echo err >&2; } 2>&1 | tee @.log | while read -r line; do case $line in *00) echo \"[0:00] $line\"; esac; done",
    "yes 2>/dev/null | head -n 3",
    "echo one >> /dev/stdout; echo two >> /dev/stderr; test -t 1 || test -t 2 || echo no terminal",
    *READS_STDIN,
    "env > @.env; export -p >> @.env",
    # The last seven digits leave out the signals that glibc keeps for itself.
    "grep -E '^Sig(Ign|Blk):' /proc/self/status | cut -c 18-",
    "grep -E '^(Umask|NoNewPrivs|Cpus_allowed):' /proc/self/status; cat /proc/self/limits /proc/self/oom_score_adj; nice",
    "ls /proc/self/fd; test ! -e /dev/fd/7 || echo @ >&7",
    "mkdir -p '@ é/a:b'; echo data > '@ é/a:b/$x'; ln -s nowhere @.link; pwd > @.where",
    "ls -A -I '*.log' . \"$HOME\" > \"$HOME/@.list\"; echo kept > \"$TMPDIR/@\"",
    "(seq % > @.job) & (exit 3) & wait $!; echo $?; wait",
    "sh -c 'kill -KILL $$'; echo $?; sh -c 'kill -HUP $$'; echo $?; ./missing; echo $?; ./noise; echo $?",
    "(ulimit -f 1; cat noise > @.cut); echo $?",
    "(ulimit -n 12; ulimit -s 200; sh -c 'env true'); echo $?",
    "env -i sh -c env; env LD_PRELOAD=libm.so.6 sh -c 'echo $LD_PRELOAD'",
    "cc -c good.c -o @.o -MD && cc @.o -o @.exe && ./@.exe",
    "cc -c bad.c -o @.o; echo $?",
    "cc -c bad.c -o @.o >/dev/null 2>&1; echo $?; cc -Wall -c good.c -o @.o 2>/dev/null; echo $?",
    "mkdir @.dir; printf 'rule r\\n  command = env > $out\\nbuild made: r\\n' > @.dir/build.ninja; ninja -C @.dir; ninja -C @.dir",
    f"setsid sh daemon @ >/dev/null 2>&1 & {gate('@.ready')}",
    f"(nohup sh daemon @ >/dev/null 2>&1 &); {gate('@.ready')}",
]
# A build tool would wait for a step that keeps its output open, so only the outermost script has these.
PREAMBLES = [
    f"sh daemon holder & {gate('holder.ready')}",
    f"setsid sh daemon holder & {gate('holder.ready')}",
    "exec > >(tee all.log) 2>&1",
    "exec > >(sleep 0.3; cat) 2>&1",
    "exec 2>/dev/null",
    "trap 'echo leaving $?' EXIT",
]
FAILURES = ["exit 1", "exit 2", "exit 125", "exit 255", "cc -c bad.c", "kill -SEGV $$", "kill -KILL $$", "kill -TERM $$"]
STARTERS = ["sh @", "./@", ". ./@", "bash @", "env A=b ./@", "timeout 999 sh @",
            f"{PYTHON} -Sc 'import os, sys; sys.exit(os.system(\"sh @\") != 0)'"]
# What the user's shell has done before it starts the build.
SETTINGS = ["umask 077", "umask 002", "ulimit -n 64", "ulimit -s 1024", f"ulimit -v {ADDRESS_LIMIT}", "ulimit -t 999", "exec 7>> extra",
            "export LD_PRELOAD=libm.so.6", "export NINJA_STATUS='%f of %t: '", "export LC_ALL=C", "export 'ODD=a\n\"b\" é'"]
LAUNCHERS = ["env --ignore-signal=HUP", "env --ignore-signal=INT,QUIT", "env --ignore-signal=PIPE", "env --block-signal=WINCH,PIPE,USR1,ALRM", "nice"]
FOLDERS = ["plain", "two words", "größe-日本", "it's (1)"]
OUR_FOLDERS = [*FOLDERS, "a:b", "$LIB"]

LATE_LINE = b"a daemon's late line\n"
FILES = {
    "good.c": '#include <stdio.h>\nint main(void) { int unused; return puts("ran") < 0; }\n',
    "bad.c": "int main(void) { return missing; }\n",
    # It waits, without children, until the test closes the pipe. It lets go of ninja's, or its step would never end.
    "daemon": f'exec 3< ../release 4>&- 5>&- 6>&- 7>&- 8>&-; : > "$1.ready"; read -r line <&3; echo "{LATE_LINE.decode().strip()}"; : > "$1.survived"\n',
}


@dataclass
class Build:
    files: dict
    command: list
    fails: bool
    folder: str
    our_folder: str
    launcher: list  # goes before the command, or before buildsitter
    stdin: str
    reads_stdin: bool
    joins_streams: bool


def with_sh(chance, steps, files):
    files["build.sh"] = "".join(f"({command}) || exit\n" for command in steps.values())
    return [chance.choice(["sh", "bash"]), "build.sh"]


def in_order(steps):
    """Each step's name, its command and the step before it."""
    return zip(steps, steps.values(), ["", *steps])


def with_make(chance, steps, files):
    rules = [f"{name}.done: {before and before + '.done'}\n\t{chance.choice(['', '@', '+'])}{command}\n\t@touch $@\n"
             for name, command, before in in_order(steps)]
    files["Makefile"] = "".join(reversed(rules))
    return ["make", *chance.choice([[], ["-j1", "-k"], ["-w"]])]


def with_ninja(chance, steps, files):
    files["build.ninja"] = manifest(*((f"{name}.done", f"{command} && touch {name}.done", before and f"{before}.done",
                                       *chance.choice([[], [], ["pool = console"]])) for name, command, before in in_order(steps)))
    return ["ninja", *chance.choice([[], ["-v"], ["-j1", "-k0"]])]


def with_cmake(chance, steps, files):
    compiles = chance.random() < 0.3
    text = f"cmake_minimum_required(VERSION 3.20)\nproject(sample {'C' if compiles else 'NONE'})\n"
    text += "execute_process(COMMAND env OUTPUT_VARIABLE seen)\nstring(MD5 seen \"${seen}\")\nset(SEEN ${seen} CACHE STRING variables)\n"
    text += "add_executable(first good.c)\n" if compiles else "add_custom_target(first)\n"
    for name, command, before in in_order(steps):
        text += f"add_custom_target({name} ALL COMMAND sh -c [[{command}]] WORKING_DIRECTORY ${{CMAKE_SOURCE_DIR}} VERBATIM)\n"
        text += f"add_dependencies({name} {before or 'first'})\n"
    files["CMakeLists.txt"] = text
    return ["sh", "-c", f"cmake -S . -B build -G '{chance.choice(['Ninja', 'Unix Makefiles'])}' && cmake --build build"]


TOOLS = [with_sh, with_make, with_ninja, with_cmake]


def random_build(seed):
    chance = random.Random(seed)
    files = {**FILES, "noise": chance.randbytes(300_000)}
    # The first action goes by the seed, so that a few dozen seeds meet them all.
    actions = [ACTIONS[seed % len(ACTIONS)], *chance.sample(ACTIONS, 4)]
    fails = chance.random() < 0.4
    actions.append(": > reached; " + (chance.choice(FAILURES) if fails else "true"))
    steps = {}
    for number, action in enumerate(actions):
        name = f"step{number}"
        script = action.replace("@", name).replace("%", str(chance.choice([1, 4096, 65_537, 300_000])))
        files[f"{name}.sh"] = f"#!/bin/sh\n{script}\n"
        steps[name] = chance.choice(STARTERS).replace("@", f"{name}.sh")
    command = TOOLS[seed % len(TOOLS)](chance, steps, files)
    if chance.random() < 0.5:
        ending = chance.choice(["", " 2>&1 | tee piped.log", "; exit"])
        command = ["bash", "-o", "pipefail", "-c", f"{chance.choice(PREAMBLES)}; {shlex.join(command)}{ending}"]
    settings = "; ".join(["ulimit -c 0", *chance.sample(SETTINGS, 3)])
    launcher = ["sh", "-c", f'{settings}; exec {chance.choice(LAUNCHERS)} "$@"', "sh"]
    return Build(files, command, fails, chance.choice(FOLDERS), chance.choice(OUR_FOLDERS), launcher,
                 chance.choice(["null", "file", "pipe"]), any(action in READS_STDIN for action in actions), chance.random() < 0.4)


# Lines of a batch file.
WINDOWS_ACTIONS = [
    "echo out& echo err>&2& <NUL set /p =no end",
    "for /l %%n in (1,1,300) do echo line %%n",
    "python -S -c \"import sys; sys.stdout.buffer.write(open('noise', 'rb').read()); sys.stderr.buffer.write(b'1\\r2\\n\\xff')\"",
    "python -S -c \"import sys; open('@.input', 'wb').write(sys.stdin.buffer.read())\"",
    "echo piped| python -S -c \"print(input())\" > @.txt",
    "set > @.env& cd > @.where",
    'mkdir "@ dir"& echo data > "@ dir\\a&b"& dir /b /on',
    "python -S -c \"import os; os._exit(-1073741819)\"\necho %errorlevel%",
    "python -S -c \"print(chr(937))\" > @.txt 2> @.errors\necho %errorlevel%",
    "python -S -c \"import ctypes as c; k = c.windll.kernel32; print(k.GetErrorMode(), k.GetPriorityClass(c.c_void_p(-1)))\"",
    "mkdir @.dir& copy inner.ninja @.dir\\build.ninja& ninja -C @.dir",
    "python -S daemon.py @",
]
WINDOWS_FILES = {
    "inner.ninja": "rule r\n  command = cmd /c set > $out\nbuild made: r\n",
    "daemon.py": """import os, subprocess, sys, time
if len(sys.argv) == 2:
    daemon = subprocess.Popen([sys.executable, "-S", *sys.argv, "serve"], creationflags=subprocess.DETACHED_PROCESS)
    open(sys.argv[1] + ".pid", "w").write(str(daemon.pid))
else:
    while not os.path.exists("release"):
        time.sleep(0.05)
    open(sys.argv[1] + ".survived", "w")
""",
}


def random_windows_build(seed):
    """Returns the folder's name, the files, the command and whether it fails."""
    chance = random.Random(seed)
    files = {**WINDOWS_FILES, "noise": chance.randbytes(100_000)}
    actions = [WINDOWS_ACTIONS[(2 * seed + n) % len(WINDOWS_ACTIONS)] for n in range(2)] + chance.sample(WINDOWS_ACTIONS, 2)
    status = chance.choice([0, 0, 1, 3])
    scripts = [f"{action}\nexit /b 0" for action in actions] + [f"echo.> reached\nexit /b {status}"]
    steps = {f"step{number}": f"cmd /c step{number}.bat" for number in range(len(scripts))}
    for name, script in zip(steps, scripts):
        files[f"{name}.bat"] = f"@echo off\n{script.replace('@', name)}\n".replace("\n", "\r\n")
    files["build.bat"] = "".join(f"{chance.choice(['call', 'cmd /c'])} {name}.bat\r\n" for name in steps) + "exit /b %errorlevel%\r\n"
    files["build.ninja"] = manifest(*((name, command, before, *chance.choice([[], [], ["pool = console"]]))
                                      for name, command, before in in_order(steps)))
    command = [["cmd", "/c", "build.bat"], ["ninja"], ["cmd", "/c", "ninja", "-v"]][seed % 3]
    return chance.choice(FOLDERS[:2] + ["größe"]), files, command, status != 0
