"""What pinning a large tree costs."""
from __future__ import annotations

import json
import os
import resource
import subprocess
import time
from pathlib import Path

from harness import PROGRAM, Folder, cpu_seconds, main, medians, memory_mib, our_processes, report


def make_repository(where: Folder, count: int) -> None:
    """git makes the files from a stream, which is much faster than adding them."""
    stream = [f"blob\nmark :{n + 1}\ndata 12\nint v{n:05};\n\n" for n in range(1000)]
    stream.append("commit refs/heads/main\ncommitter A <a@example.invalid> 0 +0000\ndata 3\nall\n")
    stream += [f"M 644 :{n % 997 + 1} part{n // 2000}/folder{n // 25}/source_file_{n}.cpp\n" for n in range(count)]
    where.output("git", "init", "-q", "-b", "main")
    subprocess.run(["git", "fast-import", "--quiet"], input="".join(stream), text=True, cwd=where.dir, check=True)
    where.output("git", "checkout", "-qf")
    # git reads every file that is as young as its index.
    time.sleep(1.1)
    where.write("part0/folder0/source_file_0.cpp", "edited\n")
    where.output("git", "status")
    os.sync()


def launch(where: Folder, seconds: float = 0) -> tuple[float, float, float]:
    """The milliseconds until the build runs and until its pin is whole, and the processor time of all our processes."""
    before, used = time.time(), children_cpu_ms()
    run = where.output(PROGRAM, "--detach", "--", "sh", "-c", "date +%s.%N > ../started; exec sleep 600").strip()
    document = Path(where.env["BUILDSITTER_HOME"]) / "runs" / run / "source.json"
    while not (document.exists() and json.loads(document.read_text())["stage"] == "watching"):
        time.sleep(0.004)
    scanned = time.time()
    time.sleep(max(0, before + seconds - scanned))
    cpu = children_cpu_ms() - used + cpu_seconds(our_processes(where)) * 1000
    started = where.dir.parent / "started"
    while not (started.exists() and started.read_text()):
        time.sleep(0.004)
    began = float(started.read_text())
    started.unlink()
    return (began - before) * 1000, (scanned - before) * 1000, cpu


def children_cpu_ms() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) * 1000


def git_cpu_ms(where: Folder) -> float:
    before = children_cpu_ms()
    where.output("git", "status")
    return children_cpu_ms() - before


def stop(where: Folder) -> None:
    """The inspector checks the files once more, which must not run beside the next trial."""
    where.output(PROGRAM, "stop")
    where.seconds(PROGRAM, "wait", status=None)
    while our_processes(where):
        time.sleep(0.02)


def trial(where: Folder, figure: int) -> float:
    """Processor time is counted for equally long with and without a repository, so that all but the scan cancels out."""
    taken = launch(where, 2 if figure == 2 else 0)[figure]
    stop(where)
    return taken


def idle(where: Folder) -> tuple[float, float]:
    """The percentage of a core, and the memory, of our processes beside a build that sleeps."""
    launch(where)
    time.sleep(5)
    processes = our_processes(where)
    before = cpu_seconds(processes)
    time.sleep(10)
    figures = (cpu_seconds(processes) - before) * 10, memory_mib(processes)
    stop(where)
    return figures


def pin(where: Folder, count: int, most_ratio: float | None) -> None:
    plain_start, plain_work = medians(lambda: trial(where, 0), lambda: trial(where, 2))
    plain_cpu, plain_memory = idle(where)
    make_repository(where, count)
    start, scan, git = medians(lambda: trial(where, 0), lambda: trial(where, 1), lambda: where.seconds("git", "status") * 1000)
    work, git_work = medians(lambda: trial(where, 2), lambda: git_cpu_ms(where))
    if where.json("status")["source"]["dirty"] is not True:
        raise RuntimeError("the scan missed the edit")
    cpu, memory = idle(where)
    report(f"{count:,} tracked files: the build starts", start, "ms", plain_start, "no repository", most=100)
    report("  the scan ends", scan, "ms", git, "git status")
    report("  its processor time, beyond no repository", work - plain_work, "ms", git_work, "git status", most_ratio=most_ratio)
    report("  idle processor", cpu, "%", plain_cpu, "no repository", most=0.5)
    report("  idle memory", memory, "MiB", plain_memory, "no repository", most=32)


def large_tree(where: Folder) -> None:
    pin(where, 100_000, 2)


def small_tree(where: Folder) -> None:
    pin(where, 1000, None)


main(large_tree, small_tree)
