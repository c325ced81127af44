"""Drives buildsitter.exe under Wine, with a real ninja.exe and python.exe."""
import contextlib
import ctypes
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import Project, require

BUILD = Path(os.environ.get("BUILDSITTER_TEST_WINDOWS", "/nonexistent"))
PREFIX = Path(os.environ.get("WINDOWS_PREFIX", "/nonexistent"))
# Debian's wrapper complains on stderr that 32-bit Wine is missing.
WINE = next((path for path in ("/usr/lib/wine/wine64",) if os.path.exists(path)), "wine")
WINESERVER = next((path for path in ("/usr/lib/wine/wineserver64",) if os.path.exists(path)), "wineserver")


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


@contextlib.contextmanager
def fixed_addresses():
    """Debian's Wine has no preloader, so a program fails to start when Linux's random heap covers Windows' shared data."""
    query, addr_no_randomize = 0xFFFFFFFF, 0x40000
    personality = ctypes.CDLL(None).personality
    before = personality(query)
    personality(before | addr_no_randomize)
    try:
        yield
    finally:
        personality(before)


class Wine:
    """A private prefix and server, and the program as its zip unpacks."""

    def __init__(self):
        require((BUILD / "buildsitter.exe").exists(), "there is no Windows build; scripts/test says what it needs")
        self.folder = Path(tempfile.mkdtemp(prefix="bs-wine-"))
        self.env = {"WINEPREFIX": str(self.folder / "prefix"), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe=d"}
        shutil.unpack_archive(BUILD.parent / "buildsitter-windows-x64.zip", self.folder / "any földer")
        self.unpacked = self.folder / "any földer/buildsitter-windows-x64"
        (self.folder / "prefix").mkdir()
        self.serve(WINESERVER, "-p")
        self.serve(WINE, "wineboot", "-i")
        # A console's first key starts Wine's desktop, which takes seconds, unless something keeps that up.
        holder = "import ctypes, sys; ctypes.windll.user32.GetDesktopWindow(); print(flush=True); sys.stdin.read()"
        self.desktop = subprocess.Popen([WINE, PREFIX / "tools/python/python.exe", "-B", "-c", holder], env=self.full_env(),
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.desktop.stdout.readline()

    def full_env(self):
        return {**os.environ, "LANG": "C.UTF-8", "DISPLAY": "", **self.env}

    def serve(self, *command):
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(command, env=self.full_env(), check=True, **quiet)

    def stop(self):
        self.serve(WINESERVER, "-k")
        self.desktop.wait()
        # A program that was still starting may have brought up a new server, which ends by itself.
        self.serve(WINESERVER, "-w")
        shutil.rmtree(self.folder)


class WindowsProject(Project):
    interpreter = "python"

    def __init__(self, base, wine):
        super().__init__(base)
        self.exe = windows_path(wine.unpacked / "buildsitter.exe")
        self.program = [WINE, self.exe]
        tools = (PREFIX / "bin", PREFIX / "tools/python", BUILD / "tests")
        self.env.update(wine.env, DISPLAY="", WINEPATH=";".join(map(windows_path, tools)), PYTHONDONTWRITEBYTECODE="1",
                        BUILDSITTER_HOME=windows_path(base / "home"))

    def bare(self, *command, **options):
        """Wine's processes all inherit stderr, daemons too, so it is read without waiting for its end."""
        status = options.pop("status", 0)
        reader, writer = os.pipe()
        result = super().bare(*command, stderr=writer, status=None, **options)
        os.set_blocking(reader, False)
        with open(reader, "rb") as errors, open(writer, "wb"):
            result.stderr = errors.read() or b""
        assert status in (None, result.returncode), result
        return result

    def wine(self, *command, **options):
        return self.bare(WINE, *command, **options)

    def python(self, script, *arguments, **options):
        """Runs Windows Python, with the program's path as `exe`."""
        self.write("driver.py", f"import ctypes, os, subprocess, sys, time\nexe = {self.exe!r}\n{script}")
        return self.wine("python", "driver.py", *arguments, **options)

    def own_server(self):
        """A prefix for a second server, since the first sees no mount of a new namespace."""
        first, second = Path(self.env["WINEPREFIX"]), self.base / "prefix"
        second.mkdir()
        for path in first.iterdir():
            (os.symlink if path.is_dir() else shutil.copy)(path, second / path.name)
        return {"WINEPREFIX": str(second)}

    def probe_as(self, name):
        return shutil.copy(BUILD / "tests/tap_probe.exe", self.dir / name)

    def is_running(self, pid):
        script = "h = ctypes.windll.kernel32.OpenProcess(0x100000, 0, int(sys.argv[1]))\n" \
                 "sys.exit(bool(h) and ctypes.windll.kernel32.WaitForSingleObject(h, 0) != 0)"
        return self.python(script, pid, status=None).returncode == 1

    def kill(self, pid):
        self.python("os.kill(int(sys.argv[1]), 9)", pid)


def say(text, until="go"):
    """A command that prints `text`, and ends with "done" when the file exists."""
    return f"tap_probe say {text} {until}"
