import contextlib
import os
import shutil
import signal
import subprocess
import tempfile

import pytest

pytest.register_assert_rewrite("following", "harness", "windows")

from harness import BUILD, Project, Terminal, command_line, fetched  # noqa: E402
from windows import WindowsProject, Wine, fixed_addresses  # noqa: E402


def pytest_configure(config):
    config.addinivalue_line("markers", "windows: the project runs buildsitter.exe under Wine")
    config.addinivalue_line("markers", "intel: needs the Intel compiler, which `scripts/test --intel` fetches")
    config.addinivalue_line("markers", "kernel: boots Linux in QEMU, which `scripts/test --kernel` fetches")
    config.addinivalue_line("markers", "package: builds a program of its own, so it is not run again with sanitizers")
    # Under nohup or in the background these come ignored, and every program under test would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number in signal.SIGHUP, signal.SIGQUIT:
        signal.signal(number, signal.SIG_DFL)


def pytest_collection_modifyitems(items):
    """The slowest kinds go first, so that no worker is left with one at the end."""
    items.sort(key=lambda item: (not item.get_closest_marker("package"), not item.get_closest_marker("windows")))


@pytest.fixture(scope="session")
def wine():
    made = Wine()
    yield made
    made.stop()


@pytest.fixture
def project(tmp_path, request):
    on_windows = request.node.get_closest_marker("windows")
    with fixed_addresses() if on_windows else contextlib.nullcontext():
        made = WindowsProject(tmp_path, request.getfixturevalue("wine")) if on_windows else Project(tmp_path)
        yield made
        made.clean_up()


@pytest.fixture
def terminal(project):
    """terminal(ARGUMENT...) runs buildsitter in a new window; shell= runs a command line instead."""
    folder = tempfile.mkdtemp(prefix="bs-tmux-")
    socket = f"{folder}/socket"
    windows = []

    def start(*arguments, size=(80, 24), env=None, shell=None):
        command = shell or command_line(project, arguments, env)
        windows.append(Terminal(project, socket, f"w{len(windows)}", command, *size))
        return windows[-1]

    yield start
    # LeakSanitizer can hang for ever when a hang-up meets it, so the windows' programs get none.
    panes = subprocess.run(["tmux", "-S", socket, "list-panes", "-a", "-F", "#{pane_pid}"], capture_output=True)
    for pane in panes.stdout.split():
        with contextlib.suppress(ProcessLookupError):
            os.killpg(int(pane), signal.SIGKILL)
    subprocess.run(["tmux", "-S", socket, "kill-server"], capture_output=True)
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def tool():
    return lambda name: BUILD / "tests" / name


@pytest.fixture(params=["system", "1.10.2", "1.12.1", "1.13.2"])
def any_ninja(request):
    if request.param == "system":
        return "/usr/bin/ninja"
    return str(fetched(f"ninja-{request.param}") / "bin/ninja")
