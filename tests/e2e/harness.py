"""Drives the real program, and a real terminal."""
import contextlib
import json
import os
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest

BUILD = Path(os.environ.get("BUILDSITTER_TEST_BUILD", Path(__file__).parents[2] / "build/check"))
FIXTURES = Path(__file__).parents[1] / "fixtures"
KNOWN_LEAKS = Path(__file__).with_name("known-leaks.txt")
PYTHON = "/usr/bin/python3"
PATIENCE = int(os.environ.get("BUILDSITTER_TEST_PATIENCE", "60"))
both = pytest.mark.parametrize("system", ["linux", pytest.param("windows", marks=pytest.mark.windows)])


def require(condition, reason):
    """CI has everything, so there a test that cannot run fails."""
    if not condition:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def require_namespaces():
    require(subprocess.run(["unshare", "-rm", "true"]).returncode == 0, "mount namespaces are not allowed")


def fetched(name):
    folder = Path(os.environ.get("BUILDSITTER_TEST_TOOLS", "/nonexistent")) / name
    require(folder.exists(), f"{name} is missing: install micromamba, and scripts/test fetches it")
    return folder


def until(probe, describe=lambda: ""):
    """A probe often starts a program, so a long wait asks less often and leaves the CPU to other tests."""
    start = time.monotonic()
    while not (result := probe()):
        waited = time.monotonic() - start
        assert waited < PATIENCE, f"gave up waiting\n{describe()}"
        time.sleep(min(0.02 + waited / 4, 0.25))
    return result


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def gate(name):
    """A shell command that waits until the test creates this file. Fit for a ninja manifest too."""
    return f"until [ -e {name} ]; do sleep 0.02; done"


def manifest(*edges):
    """Each edge is (output, command), then optionally its inputs and more bindings."""
    text = "rule run\n  command = $cmd\n  description = make $out\n"
    for output, command, *rest in edges:
        inputs, *bindings = rest or [""]
        text += f"build {output}: run {inputs}\n  cmd = {command.replace('$', '$$')}\n"
        text += "".join(f"  {binding}\n" for binding in bindings)
    return text


# Unless the compilers are named, Meson puts sccache before them, whose server would outlive the test.
PLAIN_COMPILERS = {"CC": "cc", "CXX": "c++"}


class Project:
    """A folder to build in, with a run store of its own."""

    interpreter = PYTHON

    def __init__(self, base):
        self.base = base
        self.dir = base / "project"
        self.dir.mkdir()
        self.program = [str(BUILD / "buildsitter")]
        ignored = ("BUILDSITTER_", "NINJA_", "MAKE", "CMAKE_", "LC_", "NO_COLOR", "TMUX", "CLICOLOR", "LD_PRELOAD")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ignored)}
        self.env.update(
            BUILDSITTER_HOME=str(base / "home"),
            BUILDSITTER_LOOK_MS=str(PATIENCE * 1000),
            BUILDSITTER_MIN_FREE_MB="1",
            XDG_CONFIG_HOME=str(base / "config"),
            LANG="C.UTF-8",
            SHELL="/bin/sh",
            PATH="/usr/bin:/bin",
            ASAN_OPTIONS=f"log_path={base}/sanitizer",
            LSAN_OPTIONS=f"suppressions='{KNOWN_LEAKS}':print_suppressions=0",
            UBSAN_OPTIONS=f"log_path={base}/sanitizer:print_stacktrace=1",
        )

    def write(self, name, content="", executable=False):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        if executable:
            path.chmod(0o755)
        return path

    def script(self, name, code):
        """Writes a Python script, and returns the command that runs it on this project's system.

        `put` prints in pieces: Wine can end a program that writes over 64 KiB to a pipe while its command line is read.
        """
        self.write(name, "import os, subprocess, sys, time\n"
                         "def gate(name):\n    while not os.path.exists(name): time.sleep(0.02)\n"
                         "def put(data):\n    for at in range(0, len(data), 32768): sys.stdout.buffer.write(data[at:at + 32768])\n"
                         "    sys.stdout.flush()\n" + code)
        return [self.interpreter, name]

    def keepers(self):
        """The keeper of the latest run and its standby, as this machine's pids, the older first."""
        wanted = f"{self.status()['id']}\0".encode()
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                line = (process / "cmdline").read_bytes()
                if b"\0__keeper\0" in line and wanted in line and alive(process.name):
                    found.append((int((process / "stat").read_text().rsplit(")", 1)[1].split()[19]), int(process.name)))
        return [pid for _, pid in sorted(found)]

    def kill_keepers(self):
        """Both at once, as a restart of the machine would."""
        pids = until(lambda: len(found := self.keepers()) == 2 and found)
        for number in signal.SIGSTOP, signal.SIGKILL:
            for pid in pids:
                os.kill(pid, number)

    def read(self, name):
        return (self.dir / name).read_text()

    def pid_in(self, name):
        return int(until(lambda: (self.dir / name).exists() and self.read(name).strip()))

    def is_running(self, pid):
        return alive(pid)

    def bare(self, *command, status=0, env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.dir, **options}
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        result = subprocess.run([*map(str, command)], env={**self.env, **(env or {})}, timeout=3 * PATIENCE, **options)
        assert status is None or result.returncode == status, (result.stdout or b"")[-3000:] + (result.stderr or b"")[-3000:]
        return result

    def call(self, *arguments, **options):
        return self.bare(*self.program, *arguments, **options)

    def watch(self, *command, **options):
        return self.call("--", *command, **options)

    def popen(self, *arguments, **options):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.Popen([*self.program, *arguments], cwd=self.dir, env=self.env, **options)

    def detach(self, *arguments, **options):
        return self.call("--detach", *arguments, **options).stdout.decode().strip()

    def json(self, *arguments):
        return json.loads(self.call(*arguments, "--json").stdout)

    def status(self, *run):
        return self.json("status", *run)

    def steps(self, *run):
        return {step["output"]: step for step in self.json("steps", *run)}

    def log(self, step=None):
        return self.call("log", *(["--step", step] if step else []), status=None).stdout

    def await_step(self, output, state="running"):
        until(lambda: self.json("runs") and self.steps().get(output, {}).get("state") == state, self.steps)

    def await_log(self, step, expected):
        until(lambda: self.log(step) == expected, lambda: self.log(step))

    def finish(self, status=0):
        self.call("wait", status=status)
        return self.status()

    def compile(self, name, source, *flags):
        self.write(f"{name}.c", source)
        self.bare("cc", f"{name}.c", "-o", name, *flags)
        return self.dir / name

    def clean_up(self):
        for run in self.json("runs"):
            if run["state"] in ("running", "lost"):
                self.call("stop", run["id"])
        reports = [path.read_text() for path in self.base.glob("sanitizer.*")]
        assert not reports, reports[0]


class Terminal:
    """One window of a private tmux server, running a command and then showing its exit status."""

    def __init__(self, project, socket, name, command, width, height):
        self.project, self.socket, self.name = project, socket, name
        script = f"{command}; echo EXIT=$?; exec sh"
        self.tmux("new-session", "-d", "-s", name, "-x", str(width), "-y", str(height), "sh", "-c", script)

    def tmux(self, *arguments, **options):
        return self.project.bare("tmux", "-u", "-f", "/dev/null", "-S", self.socket, *arguments, **options).stdout.decode()

    def screen(self, *flags):
        return self.tmux("capture-pane", "-p", "-t", self.name, *flags)

    def lines(self):
        return self.screen().splitlines()

    def row_of(self, text):
        return next(row for row, line in enumerate(self.lines()) if text in line)

    def shows(self, *texts, without=()):
        def probe():
            screen = self.screen()
            return all(text in screen for text in texts) and not any(text in screen for text in without) and screen

        return until(probe, lambda: f"for {texts} without {without}:\n{self.screen()}")

    def press(self, *keys):
        for key in keys:
            self.tmux("send-keys", "-t", self.name, key)
            if key == "Escape":
                # Together with the next key it would read as one sequence.
                time.sleep(0.1)

    def type(self, text):
        self.tmux("send-keys", "-t", self.name, "-l", "--", text)

    def search(self, expression):
        self.type("/" + expression)
        self.press("Enter")

    def mouse(self, button, column, row):
        self.type(f"\x1b[<{button};{column + 1};{row + 1}M" + (f"\x1b[<0;{column + 1};{row + 1}m" if button == 0 else ""))

    def resize(self, width, height):
        self.tmux("resize-window", "-t", self.name, "-x", str(width), "-y", str(height))

    def property(self, name):
        return self.tmux("display-message", "-p", "-t", self.name, f"#{{{name}}}").strip()

    def program_pid(self):
        shell = self.property("pane_pid")
        return int(self.project.bare("pgrep", "-P", shell).stdout)

    def close(self):
        self.tmux("kill-session", "-t", self.name)


def command_line(project, arguments, env=None):
    return shlex.join(["env", *(f"{name}={value}" for name, value in (env or {}).items()), *project.program, *arguments])


def powershell(project, script, env=None):
    """Runs a script in PowerShell 7 for Linux, and returns what it prints."""
    offline = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off", "HOME": str(project.base), "TERM": "dumb"}
    return project.bare(fetched("powershell") / "bin/pwsh", "-NoProfile", "-File", project.write("script.ps1", script),
                        env={**offline, **(env or {})}).stdout
