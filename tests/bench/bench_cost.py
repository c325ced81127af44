"""What watching costs the build and the machine."""
from __future__ import annotations

import os
import shutil
import statistics
import time
from pathlib import Path

from harness import (MIB, PROGRAM, ROOT, Folder, Terminal, Word, compare, cpu_seconds, main, medians, memory_mib, our_processes,
                     report)

LINE = "src/some/folder/file.cpp:120:7: note: an ordinary line of a compiler's output, of about a hundred bytes\n"
FLOOD = """import sys, time
block, start = open("block", "rb").read(), time.monotonic()
for sent in range(int(sys.argv[1])):
    sys.stdout.buffer.write(block)
    time.sleep(max(0, start + (sent + 1) * len(block) / 50e6 - time.monotonic()))
"""


def write_steps(where: Folder, count: int, command: str) -> None:
    edges = "".join(f"build out/{n // 1000}/{n}: run\n" for n in range(count))
    where.write("build.ninja", f"rule run\n  command = {command}\n  description = make $out\n{edges}")


def clean(where: Folder) -> None:
    shutil.rmtree(where.dir / "out", ignore_errors=True)
    (where.dir / ".ninja_log").unlink(missing_ok=True)


def in_terminal(where: Folder, *command: Word) -> float:
    with Terminal(where, *command) as terminal:
        return terminal.finish()


def watched(where: Folder, *command: Word) -> float:
    return in_terminal(where, PROGRAM, "--close", "--", *command)


def watch_memory(where: Folder) -> tuple[float, float]:
    """The seconds that a watched ninja takes, and the peak memory of all our processes together."""
    with Terminal(where, PROGRAM, "--close", "--", "ninja") as terminal:
        peak = 0.0
        while terminal.idle(0.25) and terminal.process.poll() is None:
            peak = max(peak, memory_mib(our_processes(where)))
        return terminal.finish(), peak


def real_build(where: Folder) -> None:
    where.output("cmake", "-S", ROOT, "-B", ".", "-G", "Ninja")

    def trial(*command: Word) -> float:
        where.output("ninja", "clean")
        return in_terminal(where, *command)

    compare("a clean build of buildsitter, dashboard open", lambda: trial(PROGRAM, "--close", "--", "ninja"),
            lambda: trial("ninja"), "bare ninja", most_ratio=1.01, pairs=16)
    # Both sides of this figure come from one build, so no drift enters it.
    where.output("ninja", "clean")
    with Terminal(where, PROGRAM, "--", "time", "-f", "%U %S", "-o", "used", "ninja") as terminal:
        used = where.dir / "used"
        ours = 0.0
        while terminal.idle(0.2) and not (used.exists() and used.stat().st_size):
            ours = max(ours, cpu_seconds(our_processes(where)))
    report("  our processes' CPU in it", ours, "s", sum(map(float, used.read_text().split())), "the build's")


def touch_steps(where: Folder) -> None:
    write_steps(where, 10_000, "touch $out")

    def trial(*command: Word) -> float:
        clean(where)
        return in_terminal(where, *command)

    compare("10,000 touch steps", lambda: trial(PROGRAM, "--close", "--", "ninja"), lambda: trial("ninja"), "bare ninja",
            most_ratio=1.10, pairs=12)


def line_latency(where: Folder) -> None:
    os.mkfifo(where.dir / "lines")
    write_steps(where, 1, "cat lines")

    def median_ms(*command: Word) -> float:
        delays = []
        with Terminal(where, *command) as terminal, open(where.dir / "lines", "w", buffering=1) as lines:
            terminal.idle(1)
            for n, letter in enumerate("ABCDEFGHIJKLMNOPQRSTUVWXY"):
                start = time.perf_counter()
                lines.write(letter * 20 + "\n")
                delays.append(terminal.wait_for(letter * 10) - start)
                terminal.idle(0.2 + n * 0.037 % 0.3)
        return statistics.median(delays) * 1000

    report("a step's line reaching the screen", median_ms(PROGRAM, "--", "ninja"), "ms", median_ms("cat", "lines"), "cat", most=50)


def key_latency(where: Folder) -> None:
    def median_ms(terminal: Terminal) -> float:
        delays = []
        for _ in range(15):
            terminal.idle(0.13)
            start = time.perf_counter()
            terminal.press("?")
            delays.append(terminal.wait_for("previous") - start)
            terminal.idle(0.13)
            terminal.press("?")
        return statistics.median(delays) * 1000

    blocks, block = 500, LINE * (MIB // len(LINE))
    where.write("block", block)
    where.write("flood.py", FLOOD)
    with Terminal(where, PROGRAM, "--", "python3", "flood.py", str(blocks)) as terminal:
        terminal.idle(1)
        flooded = median_ms(terminal)
        while where.json("status")["state"] == "running":
            terminal.idle(0.5)
        terminal.idle(3)
        report("a key's response at 50 MB/s", flooded, "ms", median_ms(terminal), "when quiet", most=50)
    sent = blocks * len(block)
    report("  bytes lost", sent - where.json("status")["output_bytes"], "B", sent, "those printed", most=0)


def idle_cpu(where: Folder) -> None:
    write_steps(where, 1, "sleep 32")
    with Terminal(where, PROGRAM, "--close", "--", "ninja") as terminal:
        terminal.idle(10)
        processes = our_processes(where)
        before = cpu_seconds(processes)
        terminal.idle(20)
        report("CPU in 20 s of a silent step", (cpu_seconds(processes) - before) * 1000, "ms", 20_000, "one core", most_ratio=0.005)
        terminal.finish()


def memory(where: Folder) -> None:
    write_steps(where, 8000, "touch $out # " + "-I/some/include/folder " * 130)
    bare = where.peak_mib("ninja")
    clean(where)
    report("memory at 8,000 steps with 3 KB commands", watch_memory(where)[1], "MiB", bare, "ninja's", most=32)


def first_screen(where: Folder, text: str, *command: Word) -> float:
    with Terminal(where, *command) as terminal:
        return terminal.wait_for(text) - terminal.started


def large_run(where: Folder) -> None:
    where.write("block", LINE * (1024 * MIB // 100_000 // len(LINE) + 1))
    write_steps(where, 10_000, "cat block")
    small = watch_memory(where)[0]
    clean(where)
    write_steps(where, 100_000, "cat block")
    bare = where.peak_mib("ninja", "-n")
    large, peak = watch_memory(where)
    report("memory at 100,000 steps and 1 GiB of output", peak, "MiB", bare, "ninja's", most=128)
    report("ten times the steps", large, "s", small, "10,000 steps", most_ratio=12)
    log = Path(where.json("status")["run_dir"]) / "output"
    where.env["HOME"] = str(where.dir)
    ours, lnav = medians(lambda: first_screen(where, "100000/100000", PROGRAM, "open"),
                         lambda: first_screen(where, "ordinary", "lnav", log), rounds=3)
    report("first screen of that run", ours, "s", lnav, "lnav on its log", most=0.5, most_ratio=1)


def much_output(where: Folder) -> None:
    where.write("block", LINE * (100 * MIB // len(LINE)))
    large, small = medians(lambda: watched(where, "cat", *["block"] * 10), lambda: watched(where, "cat", "block"), rounds=3)
    report("ten times the output", large, "s", small, "100 MiB", most_ratio=12)


main(real_build, touch_steps, line_latency, key_latency, idle_cpu, memory, large_run, much_output)
