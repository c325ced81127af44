"""The report's Versions: the project's own, the packages of the Python that ran, and no idle rows."""
import json
import os
import re
import zipfile

import pytest
from checks import stored
from harness import PLAIN_COMPILERS, PYTHON, both, until
from repositories import init
from windows import PREFIX, windows_path

FAIL = "import sys\nsys.exit('error: no')\n"
WAIT = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.02)\n"


def section(project, *arguments):
    text = project.call("report", *arguments).stdout.decode().replace("\r\n", "\n")
    return re.split(r"^#+ Versions\n", text, flags=re.M)[-1].split("Written by buildsitter")[0]


def rows(project, *arguments):
    return dict(re.findall(r"^([A-Z][\w +]*): (.+)", section(project, *arguments), re.M))


def packages(project, *arguments):
    return dict(re.findall(r"^\[pip3\] (.+)==(.+)", section(project, *arguments), re.M))


def fail_once_python_has_answered(project, *command):
    """For a setup.py with WAIT. After a failure Python has two seconds, which under Wine on a busy machine is too little."""
    (project.dir / "go").unlink(missing_ok=True)
    run = project.detach("--", *command)
    until(lambda: any('"pip:' in path.read_text() for path in project.base.glob(f"home/runs/{run}/toolchain.json")))
    project.write("go")
    project.finish(1)


def metadata(name, version):
    return f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n\nVersion: 0\n"


def install(project, folder, name, version):
    project.write(f"{folder}/{name}-{version}.dist-info/METADATA", metadata(name, version))


def environment(project, system="linux", name="env", *options):
    """Returns its Python and its folder of packages."""
    if system == "windows":
        project.wine("python", "-m", "venv", "--without-pip", *options, name)
        return f"{name}\\Scripts\\python.exe", f"{name}/Lib/site-packages"
    project.bare(PYTHON, "-m", "venv", "--without-pip", *options, name)
    return f"{name}/bin/python", next(project.dir.glob(f"{name}/lib/*/site-packages")).relative_to(project.dir)


@both
def test_packages_however_they_were_installed(project, system):
    python, site = environment(project, system)
    native = windows_path if system == "windows" else str
    install(project, site, "optree", "0.1")
    install(project, "first", "optree", "0.2")
    install(project, site, "torchaudio", "1.0")
    project.write("first/torchaudio/__init__.py")
    install(project, site, "onnx", "1.9")
    os.utime(project.dir / site / "onnx-1.9.dist-info", (1, 1))
    install(project, site, "onnx", "1.10")
    install(project, site, "requests", "2.0")
    project.write(f"{site}/numpy-1.24.2.egg-info/PKG-INFO", metadata("numpy", "1.24.2").replace("\n", "\r\n"))
    project.write(f"{site}/pytorch_triton_xpu-3.1_git1-py3.11.egg-info", metadata("pytorch-triton-xpu", "3.1+git1"))
    project.write("linked/torchvision.egg-info/PKG-INFO", metadata("torchvision", "0.20.0a0"))
    project.write(f"{site}/torchvision.egg-link", native(project.dir / "linked") + "\n.")
    project.write("edited/torch.egg-info/PKG-INFO", metadata("torch", "2.9.0a0+gitabc"))
    project.write("edited/torch/version.py", "debug = False\ncuda: Optional[str] = None\nxpu: Optional[str] = '20250101'\n")
    project.write(f"{site}/mypy-1.5-py3.11.egg/EGG-INFO/PKG-INFO", metadata("mypy", "1.5"))
    project.write(f"{site}/easy-install.pth", native(project.dir / "edited") + "\n./mypy-1.5-py3.11.egg\n")
    project.write("env/conda-meta/mkl-include-2025.1-h1_3.json")
    project.write("env/conda-meta/zlib-1.3-h1_0.json")
    project.write("fail.py", FAIL)

    project.watch(python, "fail.py", status=1, env={"PYTHONPATH": native(project.dir / "first")})
    assert packages(project, "--template", "pytorch") == {
        "mypy": "1.5", "numpy": "1.24.2", "onnx": "1.10", "optree": "0.2", "pytorch-triton-xpu": "3.1+git1",
        "torch": "2.9.0a0+gitabc", "torchvision": "0.20.0a0"}
    text = section(project, "--template", "pytorch")
    assert re.findall(r"^\[conda\].*", text, re.M) == ["[conda] mkl-include 2025.1 h1_3"]
    assert "PyTorch version: 2.9.0a0+gitabc\nIs debug build: False\n\nOS: " in text and "XPU used to build PyTorch: 20250101" in text
    assert not re.search("N/A|Could not collect|CUDA|ROCM|GCC|CMake|compiler", text)
    assert packages(project) == {}


def test_the_users_and_the_systems_packages(project):
    """Debian's pytest runs this test, and its Meson has an egg-info."""
    python, site = environment(project, "linux", "env", "--system-site-packages")
    install(project, site.as_posix().replace("env/", "user/"), "Typing.Extensions", "99.0")
    project.write("pyproject.toml", "[build-system]\nrequires = [\n 'pytest>=1', # 'mypy'\n \"typing_extensions; os_name != 'x'\"]\n")
    project.write("setup.py", FAIL)
    project.watch(python, "setup.py", "build", status=1, env={"PYTHONUSERBASE": str(project.dir / "user")})
    found = packages(project)
    assert (found["pytest"], found["typing-extensions"]) == (pytest.__version__, "99.0") and "mypy" not in found


@pytest.mark.parametrize("command", [["env", "A=1", "env/bin/python", "setup.py"], ["sh", "-c", "cd . && env/bin/python setup.py"],
                                     ["bash", "-uc", "cd .;env/bin/python setup.py"],
                                     ["bin/pip", "install", "--no-build-isolation", "."], ["./setup.py"]])
def test_the_python_that_the_command_chooses(project, command):
    python, site = environment(project)
    install(project, site, "setuptools", "1.2.3")
    for name in "setup.py", "bin/pip":
        project.write(name, f"#!{project.dir / python}\n{FAIL}", executable=True)
    (project.dir / "bin/python3").symlink_to(PYTHON)
    project.watch(*command, status=1)
    assert packages(project) == {"setuptools": "1.2.3"}


@pytest.mark.windows
@pytest.mark.parametrize("system", ["windows"])
def test_the_python_that_pips_launcher_names(project, system):
    python, site = environment(project, system)
    install(project, site, "setuptools", "1.2.3")
    project.write("setup.py")
    line = f'#!"{windows_path(project.dir)}\\{python}"\n\r\nPK'
    project.write("bin/pip.exe", (PREFIX / "bin/ninja.exe").read_bytes() + line.encode(), executable=True)
    project.watch("bin\\pip.exe", "install", ".", status=1)
    assert packages(project) == {"setuptools": "1.2.3"}


@both
def test_the_python_that_a_script_activates(project, system):
    _, site = environment(project, system)
    install(project, site, "setuptools", "1.2.3")
    project.write("setup.py", WAIT + FAIL)
    project.write("build.sh", ". env/bin/activate\npython setup.py build\n")
    project.write("build.bat", "@call env\\Scripts\\activate.bat\r\n@python setup.py build\r\n")
    project.detach("--", *(["cmd", "/c", "build.bat"] if system == "windows" else ["sh", "build.sh"]))
    until(lambda: stored(project) and stored(project).document["versions"].get("pip:setuptools") == "1.2.3")
    project.write("go")
    project.finish(1)
    assert packages(project) == {"setuptools": "1.2.3"}


def test_a_python_that_cmake_runs_is_not_the_projects(project):
    project.write("wait.py", WAIT)
    project.write("CMakeLists.txt", f"cmake_minimum_required(VERSION 3.10)\nproject(app NONE)\nexecute_process(COMMAND {PYTHON} wait.py)\nno()\n")
    project.detach("--", "cmake", "-B", "build")
    until(lambda: any(b"wait.py" in path.read_bytes() for path in project.base.glob("home/runs/*/processes")))
    project.write("go")
    project.finish(1)
    assert "Python version" not in rows(project)


def test_no_python_is_better_than_one_that_did_not_run(project):
    project.write("setup.py", FAIL)
    project.write("build.sh", ". env/bin/activate && python setup.py build\n")
    project.watch("sh", "build.sh", status=None)
    assert "Python version" not in rows(project) and packages(project) == {}


@pytest.mark.parametrize("system, options", [("linux", []), ("linux", ["-v"]), pytest.param("windows", [], marks=pytest.mark.windows)])
def test_an_isolated_build_has_its_own_packages(project, system, options):
    if system == "windows":
        project.env["PYTHONPATH"] = windows_path(next(PREFIX.glob("tools/python/Lib/ensurepip/_bundled/pip-*.whl")))
    with zipfile.ZipFile(project.write("wheels/pytest-0.0.7-py3-none-any.whl"), "w") as wheel:
        wheel.writestr("backend.py", f"def get_requires_for_build_wheel(config_settings): exec({WAIT + FAIL!r})\n")
        wheel.writestr("pytest-0.0.7.dist-info/METADATA", metadata("pytest", "0.0.7"))
        wheel.writestr("pytest-0.0.7.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("pytest-0.0.7.dist-info/RECORD", "")
    project.write("lib/pyproject.toml", '[build-system]\nrequires = ["pytest"]\nbuild-backend = "backend"\n[project]\nname = "lib"\nversion = "2.0"\n')
    project.write("pyproject.toml", '[project]\nname = "outer"\nversion = "1.0"\n')
    if options:
        project.write("lib/go")
    project.detach("--", project.interpreter, "-m", "pip", "wheel", *options, "--no-index", "-f", "wheels", "./lib")
    if not options:
        until(lambda: any("0.0.7" in json.dumps(json.loads(path.read_text()).get("isolated")) for path in project.base.glob("home/**/report.json")))
        project.write("lib/go")
    project.finish(1)
    assert packages(project) == {"pytest": "0.0.7"} and rows(project)["Project"] == "lib 2.0"
    assert "isolated environment" in section(project)


TREES = {
    "my_pkg 1.2.3": {"pyproject.toml": '\ufeff[tool.x]\r\nversion = "9"\r\ntext = """\r\n[project]\r\nversion = "8"\r\n"""\r\n'
                                       '[project] # it\r\nname = "my_pkg"\r\nversion = \'1.2.3\'\r\n'},
    "sdist 2.0": {"pyproject.toml": '[project]\nname = "sdist"\ndynamic = ["version"]\n', "PKG-INFO": metadata("sdist", "2.0")},
    "plain 3.1": {"setup.py": 'setup(ext_modules=[Extension(name="m")],\n name="plain", version="3.1")\n'},
    "cfg 3.2": {"setup.cfg": "[metadata]\nname = cfg\nversion = file: V\n[mypy]\nversion = 1\n", "V": "3.2\n"},
    "attr 3.3": {"pyproject.toml": '[project]\nname = "attr"\n[tool.setuptools.dynamic]\nversion = {attr = "a.b.__version__"}\n',
                 "src/a/b/__init__.py": "__version__ = '3.3'  # here\r\n"},
    "app 6.0": {"CMakeLists.txt": "project(app)\n", "pyproject.toml": '[project]\nname = "app-scripts"\nversion = "0.1"\n', "VERSION": "v6.0\n"},
    "project 1.5.4": {"Makefile": "all:\n", "lib/project.h": "#define OTHER_VERSION_MAJOR 9\n#define PROJECT_VERSION_MAJOR 1\n"
                                                             "#define PROJECT_VERSION_MINOR  5\n#define PROJECT_VERSION_RELEASE 4\n"},
    "XZ Utils 5.4.1": {"configure.ac": "AC_INIT([XZ Utils], m4_esyscmd([./v.sh]))\n", "configure": "PACKAGE_NAME='XZ Utils'\nPACKAGE_VERSION='5.4.1'\n"},
    "hello 2.12": {"configure.ac": "dnl AC_INIT(a, 1)\nAC_INIT([hello], [2.12], [bug@example.org])\n"},
    "crate 0.4.0": {"Cargo.toml": '[package]\nname = "crate"\nversion.workspace = true\n[workspace.package]\nversion = "0.4.0"\n[dependencies.a]\nversion = "1"\n'},
    "drm 2.4": {"meson.build": "project('drm', ['c'],\n meson_version : '0.53', # ours\n version : '2.4')\n"},
    "absl 20220623": {"CMakeLists.txt": "cmake_minimum_required(VERSION 3.5)\n# project(old VERSION 1)\nPROJECT(absl\n VERSION 20220623)\n"},
    None: {"setup.py": 'setup(name="a", version="1." + minor)\n', "version.txt": "see git\n", "a.egg-info/PKG-INFO": metadata("a", "0.9"),
           "meson.build": "project('a', meson_version: '1.0')\ndependency('z', version: '1.2')\n"},
}


@pytest.mark.parametrize("expected", TREES)
def test_the_version_in_the_tree(project, expected):
    for name, content in TREES[expected].items():
        os.utime(project.write(name, content), (1, 1))
    project.watch("false", status=1)
    for name in TREES[expected]:
        (project.dir / name).unlink()
    assert rows(project).get("Project") == expected


@pytest.mark.parametrize("call, expected", [("project(app VERSION ${V}.1 LANGUAGES NONE)", "app 4.2.1"), ("project(app NONE)", None)])
def test_the_version_in_cmakes_cache_and_never_a_subprojects(project, call, expected):
    project.write("src/CMakeLists.txt", f"cmake_minimum_required(VERSION 3.10)\nset(V 4.2)\n{call}\nadd_subdirectory(dep)\nadd_custom_target(bad ALL false)\n")
    project.write("src/dep/CMakeLists.txt", "project(dep VERSION 9.9 LANGUAGES NONE)\n")
    project.bare("cmake", "-S", "src", "-B", "build", "-G", "Ninja")
    project.watch("ninja", "-C", "build", status=1)
    assert rows(project).get("Project") == expected


@pytest.mark.parametrize("own, expected", [("", "app 2.5"), ("VERSION = 2.5\n", "app 2.5"), ("VERSION = 7.1\n", "7.1")])
def test_a_part_of_a_tree_has_the_version_of_the_whole(project, own, expected):
    init(project, project.dir, {"lib/Makefile": own + "all:\n\tfalse\n", "configure.ac": "AC_INIT([app], [2.5])\n"})
    project.watch("make", "-C", "lib", status=2)
    assert rows(project)["Project"] == expected


def test_a_banner_with_no_break_spaces(project):
    project.write("build.log", "--\u00a0The C compiler identification is\u00a0GNU\u00a012.2.0\n".encode())
    assert "The C compiler identification is GNU 12.2.0" in section(project, "build.log")


def test_the_version_that_a_cmake_project_prints(project):
    project.write("CMakeLists.txt", 'cmake_minimum_required(VERSION 3.10)\nproject(app NONE)\nmessage(STATUS "APP VERSION: 1.5")\n'
                                    'message(STATUS "zlib version: 9.9")\nmessage(FATAL_ERROR no)\n')
    project.watch("cmake", "-B", "build", status=1)
    assert rows(project)["Project"] == "app 1.5"


def test_a_meson_project_has_only_its_own_rows(project):
    project.write("meson.build", "project('app', 'c', version: run_command('echo', '7.1', check: true).stdout().strip())\n"
                                 "subproject('dep')\nexecutable('app', 'main.c')\n")
    project.write("subprojects/dep/meson.build", "project('dep', version: '9.9')\n")
    project.write("main.c", "int x = y;\n")
    project.write("setup.log", project.bare("meson", "setup", "build", env=PLAIN_COMPILERS).stdout)
    project.watch("ninja", "-C", "build", status=1)
    found = rows(project)
    assert found["Project"] == rows(project, "setup.log")["Project"] == "app 7.1"
    assert not {"Python version", "CMake version", "Clang version", "C compiler", "C++ compiler"} & set(found)


@both
def test_pytorch_is_the_tree_and_not_what_is_installed(project, system):
    python, site = environment(project, system)
    install(project, site, "torch", "2.1.0")
    project.write("CMakeLists.txt", "project(Torch CXX C)\n")
    project.write("version.txt", "2.9.0a0\n")
    summary = "--   Build type            : Debug\n--   TORCH_VERSION         : 2.9.0\n--     CUDA version        : 12.4"
    for log, expected in (summary, "2.9.0a0"), (f"Building wheel torch-2.9.0a0+git1a2b3c4\n{summary}", "2.9.0a0+git1a2b3c4"):
        project.write("setup.py", f"print({log!r})\n{WAIT}raise SystemExit(1)\n")
        fail_once_python_has_answered(project, python, "setup.py", "develop")
        text = section(project, "--template", "pytorch")
        assert f"PyTorch version: {expected}\nIs debug build: True\nCUDA used to build PyTorch: 12.4\n\nOS: " in text
        assert "[pip3] torch==2.1.0" in text and "installed package" not in text


MESON = "The Meson build system\nVersion: 1.5.2\nProject name: {}\nProject version: {}\n"
LOGS = [
    ("torch 2.9.0a0+git1", "2025-01-02T03:04:05.6789012Z Building wheel torch-2.9.0a0+git1\n-- The C compiler identification is GNU 12.2.0\n"),
    ("app 1.0", MESON.format("app", "1.0") + "dep| Project name: dep\ndep| Project version: 9.9\n"),
    ("app 1.0", MESON.format("dep", "9.9") + MESON.format("app", "1.0")),
    (None, MESON.format("dep", "9.9") + MESON.format("app", "undefined")),
    (None, MESON.format("dep", "9.9") + "-- The C compiler identification is GNU 12.2.0\n"),
    (None, "[1/8] Performing configure step for 'dep'\n" + MESON.format("dep", "9.9")),
    ("app 1.0", "Processing /src/app\nCollecting numpy>=1 (from app==1.0)\n" + MESON.format("NumPy", "2.0") +
     "  Building wheel for numpy (pyproject.toml): started\n  Created wheel for numpy: filename=numpy-2.0-cp3-cp3-any.whl\n"),
    (None, "Processing /src/app\n  Installing build dependencies: started\n  Collecting numpy\n" + MESON.format("NumPy", "2.0")),
    (None, "Collecting six==1.0\nCollecting a (from six==1.0)\n  Created wheel for six: filename=six-1.0-py3-none-any.whl\n"),
    (None, "Processing ./dist/torch-2.5.0-cp310-cp310-linux_x86_64.whl (from torch==2.5.0)\nSuccessfully installed torch-2.5.0\n"),
    ("my-pkg 0.4.dev0", "Processing c:\\src\\app\r\n  Created wheel for my-pkg: filename=my_pkg-0.4.dev0-cp311-cp311-win32.whl size=1\r\n"),
    ("my_pkg 1.2.3", "running bdist_wheel\n   Compiling part v0.1.0 (/src/app/rust)\ncreating 'dist/my_pkg-1.2.3-py3-none-any.whl' and adding\n"),
    (None, "running build_ext\n   Compiling part v0.1.0 (/src/app/rust)\n"),
    ("app 0.2.0", "   Compiling libc v0.2.1\n   Compiling sys v0.1.0 (/w/app/sys)\n   Compiling app v0.2.0 (/w/app)\n"),
    (None, "   Compiling util v0.1.0 (/w/app/crates/util)\n"),
    (None, "   Compiling util v0.1.0 (/w/app/libs/util)\nerror: no\n --> libs/util/src/lib.rs:1:1\n"),
    (None, "   Compiling util v0.1.0 (C:\\app\\util)\nerror: no\n --> util\\src\\lib.rs:1:1\n"),
    ("app 0.2.0", "   Compiling app v0.2.0 (/w/app)\nerror: no\n --> src/app/src/lib.rs:1:1\n"),
    ("app 0.2.0", "   Compiling u v0.1.0 (/w/app/u)\nwarning: no\n --> u/src/lib.rs:1:1\n   Compiling app v0.2.0 (/w/app)\n"),
    ("app 1.0", MESON.format("app", "1.0").replace(" ", "\u00a0")),
    (None, "   Compiling libc v0.2.1\n   Compiling g v1.0.0 (https://example.org/g#1)\n   Compiling v v1.0.0 (/w/vendor/v)\n"),
]


@pytest.mark.parametrize("expected, log", LOGS, ids=range(len(LOGS)))
def test_the_version_in_a_saved_log(project, expected, log):
    project.write("pyproject.toml", '[project]\nname = "here"\nversion = "5.5"\n')
    assert rows(project, project.write("build.log", log + "a.c:1:1: error: x\n")).get("Project") == expected


@pytest.mark.parametrize("log", [
    "* Creating isolated environment: venv+pip...\n* Installed build dependency versions:\n  - meson-python==0.18.0\n* Building wheel...\n",
    "Processing /src/app\n  Installing build dependencies: started\n  Collecting meson-python\n  Successfully installed meson-python-0.18.0\n"
    "  Installing build dependencies: finished with status 'done'\nCollecting dep (from app==1.0)\n"
    "  Installing build dependencies: started\n  Successfully installed cython-3.0 meson-python-0.1\n"])
def test_the_build_requirements_in_a_saved_log(project, log):
    assert packages(project, project.write("build.log", log)) == {"meson-python": "0.18.0"}


def test_a_saved_log_has_one_line_for_a_compiler(project):
    log = "".join(f"-- The {language} compiler identification is GNU 12.2.0\n" for language in ("C", "CXX"))
    text = section(project, project.write("build.log", log + "[pip3] Could not collect\n[conda] mkl 2025.1 h1\n"))
    assert text.count("12.2.0") == 1 and "Could not" not in text and "[conda] mkl 2025.1" in text
