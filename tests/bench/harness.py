"""What the benchmarks share. Each bench_*.py is a program, and scripts/bench runs them all."""
from __future__ import annotations

import contextlib
import fcntl
import json
import os
import pty
import random
import select
import signal
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path
from typing import Any, Callable, Iterator, Union

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("BUILDSITTER_BENCH_PROGRAM", str(ROOT / "build/release/buildsitter"))
TOOLS = Path(os.environ.get("BUILDSITTER_TEST_TOOLS", Path.home() / ".cache/buildsitter/tools"))
MIB = 1 << 20
Word = Union[str, Path]


class Folder:
    """A scratch folder with a run store of its own."""

    def __init__(self, base: Path) -> None:
        self.dir = base / "project"
        self.dir.mkdir()
        self.env = {**os.environ, "BUILDSITTER_HOME": str(base / "home"), "XDG_CONFIG_HOME": str(base / "config"),
                    "LANG": "C.UTF-8", "TERM": "screen-256color"}

    def write(self, name: str, text: str) -> Path:
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def output(self, *command: Word) -> str:
        return subprocess.run(command, cwd=self.dir, env=self.env, check=True, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, errors="replace").stdout

    def json(self, *arguments: Word) -> Any:
        return json.loads(self.output(PROGRAM, *arguments, "--json"))

    def seconds(self, *command: Word, status: int | None = 0) -> float:
        """Output goes to a file, since grep stops early for the null device."""
        with tempfile.TemporaryFile() as sink:
            start = time.perf_counter()
            result = subprocess.run(command, cwd=self.dir, env=self.env, stdin=subprocess.DEVNULL, stdout=sink, stderr=sink)
            taken = time.perf_counter() - start
        if status is not None and result.returncode != status:
            raise RuntimeError(f"{command} exited with {result.returncode}")
        return taken

    def peak_mib(self, *command: Word) -> float:
        """The peak resident memory of one process. time(1) starts it, so that Python's own does not count."""
        self.seconds("time", "-q", "-f", "%M", "-o", self.dir.parent / "peak", *command, status=None)
        return int((self.dir.parent / "peak").read_text()) / 1024


@contextlib.contextmanager
def folder() -> Iterator[Folder]:
    with tempfile.TemporaryDirectory(prefix="buildsitter-bench-") as base:
        yield Folder(Path(base))


class Terminal:
    """A command on a pseudo-terminal of 120x40, which is read as fast as it is written."""

    def __init__(self, where: Folder, *command: Word) -> None:
        self.fd, far = pty.openpty()
        fcntl.ioctl(far, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 120, 0, 0))
        self.started = time.perf_counter()
        self.process = subprocess.Popen(["setsid", "--ctty", *command], cwd=where.dir, env=where.env,
                                        stdin=far, stdout=far, stderr=far)
        os.close(far)

    def __enter__(self) -> Terminal:
        return self

    def __exit__(self, *_: object) -> None:
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGKILL)
        self.process.wait()
        os.close(self.fd)

    def read(self, seconds: float) -> bytes | None:
        """None once the command has closed the terminal."""
        try:
            return os.read(self.fd, MIB) if select.select([self.fd], [], [], seconds)[0] else b""
        except OSError:
            return None

    def idle(self, seconds: float) -> bool:
        """Reads for this long. False if the command ends first."""
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if self.read(left) is None:
                return False
        return True

    def wait_for(self, text: str) -> float:
        """Returns the time at which the text came."""
        seen, deadline = b"", time.perf_counter() + 600
        while text.encode() not in seen:
            more = self.read(1)
            if more is None or time.perf_counter() > deadline:
                raise RuntimeError(f"{text!r} never showed; last came {seen[-500:]!r}")
            seen = seen[-500:] + more
        return time.perf_counter()

    def press(self, keys: str) -> None:
        os.write(self.fd, keys.encode())

    def finish(self) -> float:
        """Returns the seconds from the command's start to its end."""
        ended = os.pidfd_open(self.process.pid)
        while ended not in select.select([self.fd, ended], [], [])[0] and self.read(0) is not None:
            pass
        os.close(ended)
        if self.process.wait() != 0:
            raise RuntimeError(f"{self.process.args!r} exited with {self.process.returncode}")
        return time.perf_counter() - self.started


def our_processes(where: Folder) -> list[Path]:
    """The viewer, the keeper, the recorder and the inspector of this folder's runs."""
    found, home = [], f"BUILDSITTER_HOME={where.env['BUILDSITTER_HOME']}".encode()
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (process / "exe").samefile(PROGRAM) and home in (process / "environ").read_bytes():
                found.append(process)
    return found


def cpu_seconds(processes: list[Path]) -> float:
    return sum(int(stat.read_text().split()[0]) for p in processes for stat in p.glob("task/*/schedstat")) / 1e9


def memory_mib(processes: list[Path]) -> float:
    """Proportional set size, which counts a shared page once."""
    total = 0
    for process in processes:
        with contextlib.suppress(OSError, IndexError):
            total += int((process / "smaps_rollup").read_text().split("Pss:")[1].split()[0])
    return total / 1024


def medians(*trials: Callable[[], float], rounds: int = 5) -> list[float]:
    """Trials take turns, so that a drift in the machine's speed meets them all."""
    samples = [[trial() for trial in trials] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*samples)]


def compare(what: str, ours: Callable[[], float], baseline: Callable[[], float], against: str, *,
            most_ratio: float, pairs: int) -> None:
    """For margins that are smaller than the machine's drift. The two run in pairs, each first by turns, and the
    ratio is the median of the pairs' own, with the 95% interval that resampling them gives."""
    baseline()
    times = [(ours(), baseline()) if n % 2 else (baseline(), ours())[::-1] for n in range(pairs)]
    ratios, chance = [a / b for a, b in times], random.Random(1)
    cuts = statistics.quantiles((statistics.median(chance.choices(ratios, k=pairs)) for _ in range(4000)), n=40)
    usual = statistics.median(b for _, b in times)
    report(what, usual * statistics.median(ratios), "s", usual, against, most_ratio=most_ratio)
    verdict = "  the target lies within the noise" if cuts[0] <= most_ratio <= cuts[-1] else ""
    print(f"  95% interval over {pairs} pairs: {cuts[0]:.3f}x to {cuts[-1]:.3f}x{verdict}", flush=True)


def report(what: str, value: float, unit: str, baseline: float, against: str, *,
           most_ratio: float | None = None, most: float | None = None) -> None:
    """Prints one row. The target is a ratio to the baseline, a value, or both."""
    ratio = value / baseline if baseline else float("inf")
    limits = [(ratio, most_ratio, "x"), (value, most, f" {unit}")]
    targets = [f"{limit:g}{suffix}" for _, limit, suffix in limits if limit is not None]
    met = all(limit is None or actual <= limit for actual, limit, _ in limits)
    verdict = f"  {'met' if met else 'MISSED'}: at most {' and '.join(targets)}" if targets else ""
    print(f"{what:<46} {value:8.4g} {unit:<3} {ratio:7.3f}x {against} ({baseline:.4g} {unit}){verdict}", flush=True)


def main(*benchmarks: Callable[[Folder], None]) -> None:
    """Runs each in a fresh folder; with arguments, only those so named."""
    for benchmark in benchmarks:
        if len(sys.argv) == 1 or benchmark.__name__ in sys.argv[1:]:
            with folder() as where:
                benchmark(where)
