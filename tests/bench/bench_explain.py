"""How fast `explain` reads a huge log, and what its rules cost."""
from __future__ import annotations

import os
import random

from harness import MIB, PROGRAM, Folder, main, medians, report

SIZE = int(os.environ.get("BUILDSITTER_BENCH_MIB", "1024")) * MIB
ROOT = "/src/ops/Last.cpp:7:10: fatal error: missing.h: No such file or directory"
WARNINGS = [
    "unused variable ‘{name}’ [-Wunused-variable]",
    "comparison of integer expressions of different signedness: ‘int’ and ‘size_t’ [-Wsign-compare]",
    "‘{name}’ is deprecated: use sycl::ext::oneapi::{name} instead [-Wdeprecated-declarations]",
    "implicit declaration of function ‘{name}’ [-Wimplicit-function-declaration]",
    "ignoring return value of ‘std::error_code {name}()’, declared with attribute ‘nodiscard’ [-Wunused-result]",
]


def step(number: int, chance: random.Random) -> str:
    source = f"aten/src/ATen/native/Op{number}.cpp"
    text = f"[{number}/99999] Building CXX object caffe2/CMakeFiles/torch_cpu.dir/{source}.o\n"
    if number % 10 == 0:
        text += f"/usr/bin/c++ -O3 -Wall -Werror=format -Wno-error=deprecated -I/src/aten -o {source}.o -c /src/{source}\n"
    for _ in range(chance.randint(1, 6)):
        name, line = f"{chance.choice(['value', 'index', 'error', 'stride'])}_{chance.randrange(999)}", chance.randrange(999)
        text += (f"In file included from /opt/intel/oneapi/compiler/latest/include/sycl/sycl.hpp:{line},\n"
                 f"                 from /src/{source}:3:\n"
                 f"/src/c10/util/Part{line % 200}.h:{line}:7: warning: {chance.choice(WARNINGS).format(name=name)}\n"
                 f"  {line:3} |     const auto {name} = compute(self, other);\n      |                ^~~~~~~~\n")
    return text


def write_log(where: Folder) -> None:
    chance = random.Random(1)
    block = "".join(step(number, chance) for number in range(1, 8000)).encode()
    with open(where.dir / "log", "wb") as log:
        for _ in range(-(-SIZE // len(block))):
            log.write(block)
        log.write(f"[99998/99999] Building Last.o\nFAILED: Last.o \nc++ -c Last.cpp\n{ROOT}\nninja: build stopped: subcommand failed.\n".encode())


def measure(where: Folder, what: str) -> None:
    if where.json("explain", "log")["causes"][0]["evidence"] != ROOT:
        raise RuntimeError("explain missed the root")
    ours, grep = medians(lambda: where.seconds(PROGRAM, "explain", "log"),
                         lambda: where.seconds("grep", "-cE", "error|FAILED", "log"), rounds=3)
    report(what, ours, "s", grep, "grep", most_ratio=2)
    report(f"{what}: memory", where.peak_mib(PROGRAM, "explain", "log"), "MiB",
           where.peak_mib("grep", "-cE", "error|FAILED", "log"), "grep", most=64)


def explain_huge_log(where: Folder) -> None:
    write_log(where)
    measure(where, f"explain, {SIZE // MIB} MiB of warnings")
    chance, words = random.Random(2), "unused variable included from object return value function cannot missing header".split()
    for file in range(10):
        rules = (f"  - {{id: r{file}-{n}, title: T, advice: A, match: '{' '.join(chance.sample(words, 3))} {n}x'}}\n" for n in range(200))
        where.write(f"../config/buildsitter/rules/{file}.yaml", "rules:\n" + "".join(rules))
    measure(where, "the same, with 2,000 more rules")


def explain_small_log(where: Folder) -> None:
    where.write("log", ROOT + "\n")
    ours, bare = medians(lambda: where.seconds(PROGRAM, "explain", "log"), lambda: where.seconds(PROGRAM, "--version"), rounds=21)
    report("explain, one line", ours * 1000, "ms", bare * 1000, "--version", most_ratio=5)


if __name__ == "__main__":
    main(explain_huge_log, explain_small_log)
