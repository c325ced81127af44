"""The Log view."""
import re

import pytest
from harness import PYTHON, gate, manifest, until
from samples import HOSTILE_SCRIPT


def open_log(project, terminal, script, **settings):
    window = terminal("--", "sh", "-c", script, **settings)
    window.shows("1 Overview")
    window.press("4")
    return window


def test_it_follows_scrolls_and_searches_all_history(project, terminal):
    window = open_log(project, terminal, f"seq -f 'line %.0f.' 500000; {gate('go')}; echo fresh; {gate('end')}")
    window.shows("line 500000.", "following")
    window.press("k")
    window.shows("G follows", "line 499999.", without=["line 500000."])
    project.write("go")
    window.press("g")
    window.shows("line 1.", without=["fresh"])
    window.press("NPage")
    window.shows("line 30.", without=["line 1."])
    window.search(r"^line 12345\d\.$")
    window.shows("line 123450.")
    window.search("line (7|499000)\\.")
    window.shows("line 499000.")
    window.press("n")
    window.shows("line 7.", "Continued from the top")
    window.press("N")
    window.shows("line 499000.")
    window.search("absent")
    window.shows("No match in this log")
    window.press("G")
    window.shows("fresh", "following")


def test_it_jumps_between_errors_and_warnings(project, terminal):
    lines = ["a.c:1:1: warning: first", "cc -Werror=format error.c", "b.cpp(2): error C2065: second", "c.c:3:1: error: third"]
    window = open_log(project, terminal, "".join(f"seq 100; echo '{line}'; " for line in lines) + "seq 100")
    window.shows("succeeded", "1 warning")
    for keys, expected in (["g", "e"], "second"), (["e"], "third"), (["E"], "second"), (["["], "first"), (["]"], "second"):
        window.press(*keys)
        window.shows(f": {expected}\n")
        until(lambda: re.search(rf"\x1b\[(\d+;)*7m.*: {expected}", window.screen("-e")), lambda: window.screen("-e"))


def test_it_wraps_or_pans(project, terminal):
    window = open_log(project, terminal, "printf 'start%080dfinish\\n' 0")
    window.shows("\nstart000", "00finish\n")
    window.press("w")
    window.shows("0…\n", without=["00finish"])
    window.press("l")
    window.shows("00finish\n", without=["\nstart"])


def test_a_real_compilers_colours_show_and_are_searched_through(project, terminal):
    project.write("a.c", "int main(void) { return missing; }\n")
    project.write("build.ninja", manifest(("a.o", "gcc -fdiagnostics-color=always -c a.c")))
    window = terminal("--", "ninja")
    window.shows("failed (exit 1)", "undeclared")
    window.press("Enter")
    window.shows("Step output")
    assert re.search(r"\x1b\[36m(\x1b\[\d+m)*note:", window.screen("-e"))
    window.search(r"25: error: .missing")
    until(lambda: re.search(r"\x1b\[(\d+;)*7m(\x1b\[\d+m)*25: error", window.screen("-e")), lambda: window.screen("-e"))


def test_a_giant_command_is_folded_until_asked_for(project, terminal):
    flags = " ".join(f"-Iinclude/number{n}" for n in range(2000))
    project.write("build.ninja", manifest(("a.o", f": {flags} END; echo 'the reason'; exit 1")))
    window = open_log(project, terminal, "ninja")
    window.shows("FAILED: a.o", "x unfolds]", "\nthe reason", without=["END"])
    window.press("x")
    window.shows("END", without=["FAILED: a.o"])
    window.press("1")
    window.shows("Build log", "[+", without=["x unfolds"])
    window.press("Enter", "c")
    window.shows("Command", "number0 ")
    window.press("G")
    window.shows("END")


def test_hostile_output_does_not_garble_the_screen(project, terminal):
    project.write("hostile.py", HOSTILE_SCRIPT)
    project.write("build.ninja", manifest(("out", f"{PYTHON} hostile.py; {gate('go')}")))
    window = terminal("--", "ninja")
    window.shows("last line")
    window.press("Enter")
    window.shows("Step output")
    lines = window.lines()
    body = lines[window.row_of("first line"):window.row_of("last line")]
    assert body[:5] == ["first line", "bad \ufffd\ufffd bytes", "nul ␀␀ bytes", "progress 100%", "after escapes\ufffd2J"]
    assert body[5].startswith("giant xxx") and body[6].endswith("[+9.5M, x unfolds]")
    assert body[7:] == ["wide 日本語 and e\u0301 end"]
    assert "buildsitter" in lines[0] and "q quit" in lines[-1]
    assert window.property("alternate_on") == "1" and window.property("pane_title") != "owned"
    window.search("needle")
    window.shows("needle", "unfolded")
    window.search("progress 42%")
    window.shows("progress 42%\nprogress 43%")


def test_wide_characters_wrap_whole(project, terminal):
    window = open_log(project, terminal, "echo x" + "語" * 45, size=(40, 12))
    window.shows("\nx" + "語" * 19 + "\n" + "語" * 20 + "\n" + "語" * 6 + "\n")


@pytest.mark.parametrize("encoding, newline", [("utf-16", "\r\n"), ("utf-16-be", "\n"), ("utf-8-sig", "\r\n"), ("utf-8", "\r")])
def test_a_saved_log_reads_the_same_in_any_encoding(project, terminal, encoding, newline):
    lines = ["[1/3] Building C object é.o", "warning: 😀 語", "[2/3] Building C object b.o", ""]
    project.write("saved.log", (("\ufeff" if encoding == "utf-16-be" else "") + newline.join(lines)).encode(encoding))
    window = terminal("open", "saved.log")
    window.shows("\n".join(lines), "2/3   1 warning")
    window.press("3")
    window.shows("✓ é.o", "✓ b.o")
    window.press("q")
    window.shows("EXIT=0")
