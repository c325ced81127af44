"""Runs clang-tidy on each file that has not passed before with the same content, headers, flags and checks.

    tidy.py BUILD_DIR CACHE_DIR [CLANG_TIDY_OPTION...] < NUL-separated file names

BUILD_DIR must be up to date, since ninja's record there says which headers a file includes.
"""
import functools
import hashlib
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path.cwd()
KEEP_SECONDS = 30 * 24 * 3600


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@functools.cache
def content_hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def includes_by_source(build: Path) -> dict[Path, set[Path]]:
    """ninja lists an object, and under it the source and then its headers."""
    found: dict[Path, set[Path]] = {}
    for block in output_of("ninja", "-C", build, "-t", "deps").split("\n\n"):
        paths = [Path(os.path.normpath(build / line.strip())) for line in block.splitlines() if line.startswith(" ")]
        if paths:
            found.setdefault(paths[0], set()).update(paths)
    return found


def commands_by_source(build: Path) -> dict[Path, list[str]]:
    found: dict[Path, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        found.setdefault(Path(entry["file"]), []).append(entry["command"])
    return found


def main(build: Path, cache: Path, options: list[str]) -> int:
    includes = includes_by_source(build)
    commands = commands_by_source(build)
    version = output_of("clang-tidy", "--version").split("Host CPU")[0]
    settings = [version, content_hash(ROOT / ".clang-tidy"), *options]
    cache.mkdir(parents=True, exist_ok=True)

    def passes(source: Path) -> bool:
        if source not in includes or source not in commands:
            print(f"{source} is not compiled in {build}, so it cannot be checked", file=sys.stderr)
            return False

        files = [f"{path} {content_hash(path)}" for path in includes[source]]
        # Without the project's folder, so that another clone finds the same results.
        inputs = sorted(text.replace(str(ROOT), "") for text in [*settings, *commands[source], *files])
        stamp = cache / hashlib.sha256("\0".join(inputs).encode()).hexdigest()

        if not stamp.exists():
            # One file to a process: given several, the analyser loses track of va_start.
            result = subprocess.run(["clang-tidy", "--quiet", "-p", build, *options, source],
                                    stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
            if result.returncode != 0:
                print(result.stdout, end="", file=sys.stderr)
                return False
        stamp.touch()
        return True

    sources = [ROOT / name for name in sys.stdin.read().split("\0") if name]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(passes, sources))

    for stamp in cache.iterdir():
        if stamp.stat().st_mtime < time.time() - KEEP_SECONDS:
            stamp.unlink(missing_ok=True)
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main(ROOT / sys.argv[1], Path(sys.argv[2]), sys.argv[3:]))
