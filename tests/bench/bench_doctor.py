"""How long `doctor` takes, against asking the same tools for their versions from a shell."""
from harness import PROGRAM, Folder, main, medians, report


def doctor(where: Folder) -> None:
    where.env["PATH"] = "/usr/bin:/bin"
    where.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.10)\nproject(app C CXX)\n")
    where.write("shims/python", '#!/bin/sh\nsleep 0.5\nexec python3 "$@"\n').chmod(0o755)
    versions = "cc --version; c++ --version; cmake --version; ninja --version; python3 -c 'import sysconfig'"
    quick, xpu, shimmed, probing, bare = medians(
        lambda: where.seconds(PROGRAM, "doctor", "--no-probes", status=None),
        lambda: where.seconds(PROGRAM, "doctor", "--no-probes", "--profile", "xpu", status=None),
        lambda: where.seconds("sh", "-c", 'PATH=$PWD/shims:$PATH exec "$0" doctor --no-probes', PROGRAM, status=None),
        lambda: where.seconds(PROGRAM, "doctor", status=None),
        lambda: where.seconds("sh", "-c", versions),
    )
    report("doctor --no-probes", quick, "s", bare, "the tools' own --version", most=0.3)
    report("doctor --no-probes --profile xpu", xpu, "s", bare, "the tools' own --version", most=0.3)
    report("doctor --no-probes, Python behind a slow shim", shimmed, "s", bare, "the tools' own --version", most=0.3)
    report("doctor, with its compile probes", probing, "s", bare, "the tools' own --version")


if __name__ == "__main__":
    main(doctor)
