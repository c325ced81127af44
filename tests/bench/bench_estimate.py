"""How far off the finish time is, beside ninja's own, on a graph with a long serial tail."""
from __future__ import annotations

import random
import re
import shutil
import statistics
import time

from harness import PROGRAM, TOOLS, Folder, main, report

NINJA = TOOLS / "ninja-1.13.2/bin/ninja"
SAMPLE_SECONDS = 0.25
# When it was said, and how many seconds were said to be left.
Guesses = list[tuple[float, "float | None"]]


def write_graph(where: Folder, seed: int) -> None:
    """Objects, links in a pool of one, then a device link that takes a third. Steps sleep, so that the
    machine's load matters little, and each run's times are up to 10% off the usual ones."""
    usual, today = random.Random(0), random.Random(seed)
    objects = [f"out/o{i}.o" for i in range(96)]
    edges = [(name, "", usual.uniform(0.2, 1.0), "") for name in objects]
    edges += [(f"out/lib{i}.so", " ".join(objects[i::4]), 1.0, "link") for i in range(4)]
    edges += [("out/device.bin", " ".join(f"out/lib{i}.so" for i in range(4)), 7.0, ""), ("out/app.exe", "out/device.bin", 2.0, "")]
    text = "pool link\n  depth = 1\nrule run\n  command = sleep $seconds && touch $out\n"
    for name, inputs, seconds, pool in edges:
        text += f"build {name}: run {inputs}\n  seconds = {seconds * today.uniform(0.9, 1.1):.3f}\n  pool = {pool}\n"
    where.write("build.ninja", text)
    shutil.rmtree(where.dir / "out", ignore_errors=True)


def number(text: str) -> float | None:
    return None if text == "?" else float(text)


def build(where: Folder, seed: int) -> tuple[Guesses, Guesses, float, float]:
    """Returns our guesses, ninja's at the same moments, the build's time, and how often our range held."""
    write_graph(where, seed)
    where.env["NINJA_STATUS"] = "<%e %E> "
    where.output(PROGRAM, "--detach", "--", NINJA, "-j8")
    samples = []
    while (status := where.json("status"))["state"] == "running":
        samples.append(status)
        time.sleep(SAMPLE_SECONDS)
    total = status["elapsed_ms"] / 1000
    ours: Guesses = [(sample["elapsed_ms"] / 1000, sample["eta_seconds"]) for sample in samples]
    held = [sample["eta_least_seconds"] <= total - at <= sample["eta_most_seconds"] for sample, (at, left) in zip(samples, ours) if left is not None]
    # Ninja speaks only when a step ends, so its last word is counted down until its next.
    said = [(float(at), number(left)) for at, left in re.findall(r"<([\d.]+) ([\d.?]+)> ", where.output(PROGRAM, "log"))]
    theirs: Guesses = []
    for now, _ in ours:
        at, left = max((word for word in said if word[0] <= now), key=lambda word: word[0], default=(0.0, None))
        theirs.append((now, None if left is None else max(left - (now - at), 0)))
    return ours, theirs, total, statistics.mean(held) if held else 0.0


def median_error(guesses: Guesses, total: float) -> float:
    """In percent of the total. Having no estimate counts as saying that the end is now."""
    return statistics.median(abs(at + (left or 0) - total) for at, left in guesses) / total * 100


def estimate(where: Folder) -> None:
    cases = [("no history", None), ("history", 5.0), ("history, build folder deleted", 5.0), (".ninja_log alone", 5.0)]
    for seed, (name, most) in enumerate(cases, 1):
        if "deleted" in name:
            (where.dir / ".ninja_log").unlink()
        if "alone" in name:
            shutil.rmtree(f"{where.env['BUILDSITTER_HOME']}/history")
        ours, theirs, total, held = build(where, seed)
        report(f"end's error, {name}", median_error(ours, total), "%", median_error(theirs, total), "ninja 1.13's %E", most=most)
        given = statistics.mean(left is not None for _, left in ours)
        print(f"  an estimate {given:.0%} of the time; its range held the end {held:.0%} of that", flush=True)


if __name__ == "__main__":
    main(estimate)
