"""Memory that really runs out, under a kernel of its own in QEMU: a cgroup's limit, the whole machine, and swap."""
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, fetched, manifest

pytestmark = pytest.mark.kernel

HOG = r"""#include <stdlib.h>
#include <string.h>
#include <unistd.h>
/* hog MIB SECONDS [churn]: grows by 4 MiB a second, then holds its memory, or keeps going over it. */
int main(int argc, char **argv)
{
    const size_t size = (size_t)atoi(argv[1]) << 20, step = argc > 3 ? size : 1 << 20;
    volatile char *memory = malloc(size);
    for (size_t at = 0; at < size; at += step, usleep(250000))
        memset((char *)memory + at, 1, step);
    while (argc > 3)
        memory[(size_t)rand() % size]++;
    return (int)sleep((unsigned)atoi(argv[2]));
}
"""

BOOT = """#!/bin/busybox sh
/bin/busybox --install -s /bin
export PATH=/bin BUILDSITTER_HOME=/tmp/runs BUILDSITTER_MIN_FREE_MB=1
mount -t proc none /proc; mount -t sysfs none /sys; mount -t devtmpfs none /dev; mount -t tmpfs none /tmp
mount -t cgroup2 none /sys/fs/cgroup; echo +memory > /sys/fs/cgroup/cgroup.subtree_control
limit() { mkdir /sys/fs/cgroup/build; echo $1 > /sys/fs/cgroup/build/memory.max; echo $$ > /sys/fs/cgroup/build/cgroup.procs; }
status() { buildsitter status --json | tr -d '\\n'; echo; }
await() { for try in $(seq 60); do status > /tmp/seen; grep -q "$1" /tmp/seen && break; sleep 1; done; cat /tmp/seen; }
cp /build.ninja /tmp; cd /tmp; stty -F /dev/ttyS1 raw
{ SCRIPT
} > /dev/ttyS1
poweroff -f
"""


def statuses(tmp_path, steps, script, megabytes):
    """Boots, runs the script beside a manifest of these steps, and returns each status that it printed."""
    root = tmp_path / "root"
    for folder in "bin", "proc", "sys", "dev", "tmp":
        (root / folder).mkdir(parents=True)
    subprocess.run(["cc", "-x", "c", "-", "-o", root / "bin/hog"], input=HOG, text=True, check=True)
    for program in BUILD / "buildsitter", "/usr/bin/ninja", "/bin/busybox", "/bin/sh":
        shutil.copy(program, root / "bin")
        for library in re.findall(r"\s(/\S+) \(", subprocess.run(["ldd", program], capture_output=True, text=True).stdout):
            (root / library[1:]).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(library, root / library[1:])
    shutil.copy("/lib/x86_64-linux-gnu/libdl.so.2", root / "lib/x86_64-linux-gnu")  # for the tap
    (root / "build.ninja").write_text(manifest(*steps.items()))
    (root / "init").write_text(BOOT.replace("SCRIPT", script))
    (root / "init").chmod(0o755)
    subprocess.run("find . | cpio -o -H newc --quiet > ../initrd; truncate -s 512M ../swap", shell=True, cwd=root, check=True)
    subprocess.run(["qemu-system-x86_64", "-nodefaults", "-display", "none", "-no-reboot", "-m", str(megabytes),
                    "-kernel", next(Path(fetched("kernel"), "boot").glob("vmlinuz-*")), "-initrd", "initrd",
                    "-append", "console=ttyS0 quiet panic=-1", "-serial", "file:console", "-serial", "file:printed",
                    "-drive", "id=swap,if=none,format=raw,file=swap,throttling.iops-total=200",
                    "-device", "nvme,drive=swap,serial=swap"], cwd=tmp_path, check=True, timeout=600)
    print((tmp_path / "console").read_text(errors="replace"))
    return [json.loads(line) for line in (tmp_path / "printed").read_text().splitlines()]


def summaries(status):
    return {check["id"]: check["summary"] for check in status["checks"]}


@pytest.mark.parametrize("limit, megabytes, whose", [("limit 200M", 512, "the cgroup's limit"), (":", 330, None)])
def test_a_real_kill_is_foretold_and_the_jobs_that_it_names_do_fit(tmp_path, limit, megabytes, whose):
    steps = {name: "hog 60 5 && touch " + name for name in "abcd"}
    script = f"""{limit}; buildsitter --detach -- ninja -j4 >&2; await memory-low; buildsitter wait >&2; status | tee killed
        rm -f a b c d; buildsitter -- ninja -j$(sed 's/.*"fitting_jobs":[^0-9]*\\([0-9]*\\).*/\\1/' killed) >&2; status"""
    warned, killed, again = statuses(tmp_path, steps, script, megabytes)
    assert "memory-low" in summaries(warned) and "out-of-memory" not in summaries(warned)
    assert killed["memory"]["limit"] == whose and killed["exit_code"] == 1
    assert re.fullmatch(r"[a-d] was killed for lack of memory with 4 steps running; MAX_JOBS=[23] would have fitted",
                        summaries(killed)["out-of-memory"])
    assert again["state"] == "succeeded"


def test_a_step_that_lives_in_swap_is_swapping(tmp_path):
    script = """mkswap /dev/nvme0n1 >&2; swapon /dev/nvme0n1; limit 100M
        buildsitter --detach -- ninja >&2; await '"swapping"'"""
    (status,) = statuses(tmp_path, {"big": "hog 160 0 churn"}, script, 512)
    assert [(step["output"], step["verdict"]) for step in status["silent"]] == [("big", "swapping")]
