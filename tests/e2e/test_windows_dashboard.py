"""The dashboard on PDCurses, in Wine's console inside tmux."""
import re
import shlex

import pytest
from harness import BUILD, manifest, until
from windows import WINE, say

pytestmark = pytest.mark.windows

TWO_STEPS = manifest(("left.obj", say("left-says-this")), ("right.obj", say("right-says-that")), ("app", "cmd /c exit", "left.obj right.obj"))

# Starts the dashboard in its own console, and does there what tmux cannot pass through Wine.
HOST = """import ctypes, os, struct, subprocess, sys, time
kernel = ctypes.windll.kernel32
def console(name):
    return kernel.CreateFileW(name, 0xC0000000, 3, None, 3, 0, None)
def modes():
    mode = ctypes.c_uint32()
    return [kernel.GetConsoleMode(console(name), ctypes.byref(mode)) and mode.value for name in ("CONIN$", "CONOUT$")]
def mouse(x, y, buttons, flags=0):
    for state in buttons, 0:
        record = struct.pack("<HxxhhIII", 2, x, y, state, 0, flags if state else 0)
        kernel.WriteConsoleInputW(console("CONIN$"), record, 1, ctypes.byref(ctypes.c_uint32()))
def key(code, character, state=0):
    record = struct.pack("<HxxIHHHHI", 1, 1, 1, code, 0, character, state)
    kernel.WriteConsoleInputW(console("CONIN$"), record, 1, ctypes.byref(ctypes.c_uint32()))
def press(characters):
    waiting = ctypes.c_uint32()
    for character in characters:
        key(ord(character), ord(character))
        while child.poll() is None and kernel.GetNumberOfConsoleInputEvents(console("CONIN$"), ctypes.byref(waiting)) and waiting.value:
            time.sleep(0.01)
def crash():
    kernel.CreateRemoteThread(int(child._handle), None, 0, ctypes.cdll.ntdll.strlen, ctypes.c_void_p(8), 0, None)
def resize(width, height):
    kernel.SetConsoleScreenBufferSize(console("CONOUT$"), max(width, 100) | max(height, 30) << 16)
    kernel.SetConsoleWindowInfo(console("CONOUT$"), 1, struct.pack("<4h", 0, 0, width - 1, height - 1))
kernel.SetConsoleCP(int(sys.argv[1]))
kernel.SetConsoleOutputCP(int(sys.argv[1]))
before = modes()
child = subprocess.Popen(sys.argv[2:])
while child.poll() is None:
    if os.path.exists("order"):
        order = open("order").read()
        exec(order)
        os.remove("order")
    time.sleep(0.02)
print("modes", "kept" if modes() == before else "lost", "status", child.returncode)
"""


def hosted(project, terminal, *arguments, code_page=437, **settings):
    project.write("host.py", HOST)
    return terminal(shell=shlex.join([WINE, "python", "host.py", str(code_page), project.exe, *arguments]), **settings)


def order(project, code):
    project.write("order.new", code).rename(project.dir / "order")
    until(lambda: not (project.dir / "order").exists())


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
def test_live_steps_views_and_keys(project, terminal, size):
    project.write("build.ninja", TWO_STEPS)
    window = hosted(project, terminal, "--", "ninja", "-j2", size=size)
    window.shows("left-says-this", "right-says-that", "0/3")
    assert "right.obj" in window.lines()[window.row_of("right-says-that") - 1]
    assert re.search(r"\x1b\[(\d+;)*[39]6m(\x1b\[\d+m)*running", window.screen("-e"))
    window.press("Down", "Enter")
    window.shows("Step output", "right-says-that", without=["left-says-this"])
    window.press("2")
    window.shows("Waits for")
    window.press("3")
    window.search("left")
    window.shows("1 of 2 steps")
    window.press("?")
    window.shows("sort by start")
    window.press("Escape")
    window.shows("1 of 2 steps")
    project.write("go")
    window.shows("succeeded", "3/3")
    window.press("q")
    window.shows("buildsitter: succeeded after", "modes kept status 0", without=["q quit"])


def test_mouse_ctrl_c_and_resize(project, terminal):
    project.write("build.ninja", TWO_STEPS)
    window = hosted(project, terminal, "--", "ninja", "-j2", size=(100, 30))
    window.shows("right-says-that")
    row = window.row_of("right-says-that") - 1
    order(project, f"mouse(60, {row}, 1)")
    until(lambda: ">" in window.lines()[row], window.screen)
    order(project, f"mouse(60, {row}, 120 << 16, 4)")
    until(lambda: ">" not in window.lines()[row], window.screen)
    order(project, f"mouse({window.lines()[2].index('Steps')}, 2, 1)")
    window.shows("2 steps started")
    order(project, "key(ord('C'), 3, 8)")
    window.shows("cancel the build")
    window.press("Escape")
    order(project, "resize(50, 12)")
    until(lambda: "q quit" in window.lines()[11] and "running" in window.lines()[0][:50], window.screen)


@pytest.mark.parametrize("width", [513, 1100])
def test_a_very_wide_console_is_used_in_full(project, terminal, width):
    line = "x" * min(width - 10, 600) + "|end"
    project.write("said.txt", line + "\r\n")
    window = terminal("--", "cmd", "/c", "type said.txt & exit 7", size=(width, 20))
    window.shows("failed")
    window.press("4")
    window.shows("[4 Log]", line)
    until(lambda: window.lines()[0].find("failed") > width - 40, window.screen)
    window.press("q")
    window.shows("EXIT=7")


@pytest.mark.parametrize("variable", ["LINES=1", "LINES=9000", "COLS=9000", "COLS=wide"])
def test_a_size_variable_that_does_not_fit_gives_plain_mode(project, terminal, variable):
    window = terminal(shell=shlex.join(["env", variable, *project.program, "--", "cmd", "/c", "echo built& exit 7"]))
    window.shows(f"{variable} does not fit", "\nbuilt", "EXIT=7")


def test_a_smaller_size_variable_is_ignored(project, terminal):
    window = terminal(shell=shlex.join(["env", "COLS=20", *project.program, "--", "cmd", "/c", "exit"]))
    window.shows("succeeded", "q quit")


@pytest.mark.parametrize("size", [(80, 1), (1, 24), (2, 2)], ids=str)
def test_a_tiny_console_gives_the_builds_status(project, terminal, size):
    script = f"import subprocess\nstatus = subprocess.call([{project.exe!r}, '--close', '--', 'tap_probe', 'exit', '7'])\n"
    project.write("start.py", script + "open('status', 'w').write(f'{status}.')")
    terminal(shell=f"{WINE} python start.py", size=size)
    assert until(lambda: (project.dir / "status").exists() and project.read("status")) == "7."


def test_the_console_may_shrink_to_nothing_and_grow_again(project, terminal):
    window = hosted(project, terminal, "--", "cmd", "/c", f"{say('working')} & exit 7", size=(600, 30))
    window.shows("\nworking")
    for size in (1, 1), (600, 1), (1, 30), (2, 2), (7, 3), (600, 30):
        order(project, f"resize{size}; press('2345678901')")
    project.write("go")
    until(lambda: "failed" in window.lines()[0] and "q quit" in window.lines()[29], window.screen)
    window.press("q")
    window.shows("modes kept status 7", without=["crashed"])


def test_the_build_outlives_its_console_and_can_be_cancelled(project, terminal):
    project.write("build.ninja", TWO_STEPS)
    first = terminal("--", "ninja", "-j2")
    first.shows("left-says-this")
    first.close()
    second = terminal("open")
    second.shows("left-says-this", "running")
    second.press("q")
    second.shows("cancel the build")
    second.press("c")
    second.shows("cancelled after", "EXIT=0")


@pytest.mark.parametrize("code_page, text", [
    (437, "Größe ±½"), (850, "Überlauf Ø"), (1252, "déjà €5"), (932, "識別子が表示ソース"), (936, "未声明的标识符"), (932, None)])
def test_code_pages_show_properly_here_and_on_linux(project, terminal, code_page, text):
    raw = text.encode(f"cp{code_page}") if text else "UTF-8 のまま".encode()
    text = text or raw.decode()
    project.write("said.txt", b"error C2065: " + raw + b" |end\r\n" + b"filler\r\n" * 40)
    window = hosted(project, terminal, "--", "python", "-c", "import os; os.system('type said.txt')", code_page=code_page)
    window.shows("succeeded")
    assert project.log() == (project.dir / "said.txt").read_bytes()
    run = next((project.base / "home/runs").iterdir())
    on_linux = terminal(shell=shlex.join([str(BUILD / "buildsitter"), "open", str(run)]))
    for viewer in window, on_linux:
        viewer.shows("filler")
        viewer.search(text[-3:])
        until(lambda: f"\nerror C2065: {text} |end\nfiller\n" in viewer.screen().replace("\u200b", ""), viewer.screen)
        viewer.press("2")
        viewer.shows("no graph", without=[text[-1]] if code_page in (932, 936) else [])
        viewer.press("q")
        viewer.shows("succeeded after")


def test_hostile_output_does_not_garble_the_screen(project, terminal):
    project.write("said.txt", b"nul \0 bad \x1b]0;owned\x07\x1b[2J\x1b[31mred\x1b[m\n1%\r100%\n" + b"x" * 10_000_000 + b"\nlast line")
    window = terminal("--", *project.script("say.py", "put(open('said.txt', 'rb').read())"))
    window.shows("succeeded", "bad red\n100%\nxxx", "[+9.5M]\nlast line", "q quit")
    assert re.search(r"\x1b\[(\d+;)*31m(\x1b\[\d+m)*red", window.screen("-e"))


def test_a_users_theme_and_a_log_file(project, terminal, wine):
    themes = next(wine.folder.glob("prefix/drive_c/users/*/AppData/Roaming")) / "buildsitter/themes"
    themes.mkdir(parents=True, exist_ok=True)
    (themes / "mine.yaml").write_bytes("roles:\r\n  brand: green\r\n".encode("utf-16"))
    project.write("saved.log", "[1/2] Building CXX object a.obj\r\n")
    window = terminal("open", "--theme", "mine", "saved.log")
    window.shows("1/2", "Building CXX object")
    assert re.search(r"\x1b\[(\d+;)*32m(\x1b\[\d+m)* ?buildsitter", window.screen("-e"))


def test_a_crash_restores_the_console_and_keeps_the_builds_status(project, terminal):
    window = hosted(project, terminal, "--", "cmd", "/c", f"{say('working')} & exit 7")
    window.shows("\nworking")
    order(project, "crash()")
    window.shows("crashed; the build is not affected")
    project.write("go")
    window.shows("modes kept status 7")


def test_ctrl_c_cancels_a_plain_build(project, terminal):
    project.write("build.ninja", TWO_STEPS)
    window = terminal(shell="trap : INT; " + shlex.join([*project.program, "--plain", "--", "ninja"]))
    project.await_step("left.obj")
    window.press("C-c")
    window.shows("buildsitter: cancelled after", "EXIT=")


def test_a_log_from_a_pipe(project, terminal):
    project.write("saved.log", "[1/2] Building CXX object a.obj\r\n")
    project.write("pipe.py", f"import subprocess; subprocess.run([{project.exe!r}, 'open', '-'], input=open('saved.log', 'rb').read())")
    window = terminal(shell=f"{WINE} python pipe.py")
    window.shows("1/2", "Building CXX object")
    window.press("q")
    window.shows("EXIT=0")
