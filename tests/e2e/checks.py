"""What the tests of the toolchain checks share."""
import json

# These go by the machine that runs the tests.
OF_THIS_MACHINE = ("disk", "temp", "memory")
SETTINGS = ("CC", "CXX", "CFLAGS", "CXXFLAGS", "CPATH", "LIBRARY_PATH", "ZE_PATH", "LEVEL_ZERO_V1_SDK_PATH", "CMPLR_ROOT",
            "SYCL_ROOT", "ONEAPI_ROOT", "USE_XPU", "TORCH_XPU_ARCH_LIST", "MAX_JOBS", "CROSS_COMPILE", "CONDA_PREFIX",
            "VIRTUAL_ENV", "SETVARS_COMPLETED", "XPU_SYCL_COMPILER", "TRITON_INTEL_SYCL_COMPILER", "CPLUS_INCLUDE_PATH",
            "CPPFLAGS", "LDFLAGS", "DEBUG")


class Verdict:
    def __init__(self, document):
        self.document = document
        self.checks = {check["id"]: check for check in document["checks"]}
        self.problems = {name: check["level"] for name, check in self.checks.items()
                         if check["level"] in ("warning", "error") and name not in OF_THIS_MACHINE}
        self.parties = {row["party"]: row["architecture"] for row in document["architectures"]}
        self.odd = [row["party"] for row in document["architectures"] if row["odd"]]

    def __getitem__(self, name):
        return self.checks[name]

    def __repr__(self):
        return json.dumps(self.document, indent=1)


def forget_settings(project):
    for name in SETTINGS:
        project.env.pop(name, None)


def verdict_of(result):
    verdict = Verdict(json.loads(result.stdout))
    assert result.returncode == any(check["level"] == "error" for check in verdict.document["checks"]), verdict
    return verdict


def doctor(project, *arguments, **env):
    return verdict_of(project.call("doctor", "--json", *arguments, status=None, env={name: str(value) for name, value in env.items()}))


def stored(project):
    """What the checks of the latest run have published so far, or None."""
    paths = sorted(project.base.glob("home/**/toolchain.json"), key=lambda path: path.stat().st_mtime_ns)
    return Verdict(json.loads(paths[-1].read_text())) if paths else None


def without_system_headers(project):
    """A g++ that, like conda's, does not look in /usr/include, where Level Zero is."""
    text = '#!/bin/sh\nexec g++ -nostdinc -ffreestanding -isystem "$(g++ -print-file-name=include)" "$@"\n'
    return str(project.write(project.base / "apart/g++", text, executable=True))


def cmake_project(project, more=""):
    project.write("main.c", "int main(void) { return 0; }\n")
    project.write("CMakeLists.txt", f"cmake_minimum_required(VERSION 3.10)\nproject(app C)\nadd_executable(app main.c)\n{more}")
