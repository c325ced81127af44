"""What reading the compiler caches' counters adds to a build."""
from __future__ import annotations

import shutil

from harness import PROGRAM, Folder, main, medians, report


def cache_counters(where: Folder) -> None:
    ninja = shutil.which("ninja") or "ninja"
    where.env["CCACHE_DIR"] = str(where.dir / "cache")
    where.write("build.ninja", "rule nap\n  command = /bin/sleep 1\nbuild nap: nap\n")
    found, hidden = medians(lambda: where.seconds("env", PROGRAM, "--", ninja),
                            lambda: where.seconds("env", "PATH=/nonexistent", PROGRAM, "--", ninja), rounds=7)
    report("a 1 s build with the caches on PATH", found, "s", hidden, "without them", most_ratio=1.01)


main(cache_counters)
