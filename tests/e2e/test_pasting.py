"""Commands that are written for the user to paste mean the same in the real shell."""
import json
import subprocess

import pytest

from harness import PYTHON, powershell

SHOW = "import json, os, sys; print(json.dumps([os.path.basename(os.getcwd()), os.getenv('PASTED'), os.getenv('GONE'), *sys.argv[1:]]))"
FOLDER = "it's (a) [folder] & $more"
WORDS = ["plain", "two words", "", "-DX=1.0", "-I:x", "it's", "C:\\Program Files (x86)\\", "a&b|c>d", "$(touch ran)", "`touch ran`", "$HOME",
         "a;b,c", "@x", "#x", "{a,b}", "*", "~", "^", "!x!"]
HARDER = ['say "x"', "%PATH%", "curly ’; touch ran; ‘", "line\nbreak", "日本語"]


def paste(project, tool, shell, python, words):
    project.write(f"{FOLDER}/show.py", SHOW)
    project.env["GONE"] = "still here"
    expected = [FOLDER, " ".join(words), None, *words]
    return subprocess.check_output([tool("shell_script"), shell, FOLDER, expected[1], python, "show.py", *words]), expected


@pytest.mark.parametrize("shell", ["bash", "zsh", "dash"])
def test_posix_shells(project, tool, shell):
    script, expected = paste(project, tool, shell, PYTHON, WORDS + HARDER + ["=ls"])
    assert json.loads(project.bare(shell, project.write("pasted", script)).stdout) == expected


def test_powershell(project, tool):
    # On Linux alone, PowerShell expands a lone tilde for programs however it is quoted.
    script, expected = paste(project, tool, "powershell", PYTHON, [word for word in WORDS + HARDER if word != "~"])
    assert json.loads(powershell(project, script)) == expected


@pytest.mark.windows
def test_cmd(project, tool):
    script, expected = paste(project, tool, "cmd", "python", WORDS)
    project.write("pasted.bat", b"@echo off\r\n" + script.replace(b"\n", b"\r\n"))
    assert json.loads(project.wine("cmd", "/c", "pasted.bat").stdout) == expected
