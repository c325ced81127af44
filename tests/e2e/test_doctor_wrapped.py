"""`doctor --env` on what people copy from a console, which wraps and pads its lines."""
import textwrap

import pytest
from checks import doctor, verdict_of
from harness import both
from saved import SDK, as_set, case, judge, shell
from test_doctor_saved import as_exports, as_list, as_wrapped_table, chunks

OPTIONS = ("--profile", "triton", "--shell", "cmd")


def folded(text, width):
    return [piece for line in text.splitlines() for piece in chunks(line, width) or [""]]


CONSOLES = {
    "plain": folded,
    "padded": lambda text, width: [line.ljust(width) for line in folded(text, width)],
    "trimmed": lambda text, width: [line.rstrip() for line in folded(text, width)],
    "with-prompts": lambda text, width: ["```", r"(xpu) C:\src>set", *folded(text, width), r"(xpu) C:\src>", "```"],
    "indented": lambda text, width: ["    " + line for line in folded(text, width)],
    "at-spaces": lambda text, width: [piece for line in text.splitlines() for piece in textwrap.wrap(line, width, drop_whitespace=False)],
}


@pytest.mark.parametrize("console", CONSOLES)
@pytest.mark.parametrize("name", ["x64-level-zero", "x64-no-level-zero", "x86-shell"])
def test_set_reads_alike_at_any_width(project, console, name):
    expected = judge(project, case(name), *OPTIONS).document
    for width in [*range(30, 80, 7), 80, 100, 119, 120, 132]:
        assert judge(project, "\r\n".join(CONSOLES[console](as_set(case(name)), width)), *OPTIONS).document == expected, width


@pytest.mark.parametrize("console", ["plain", "padded", "trimmed"])
@pytest.mark.parametrize("form, width", [(as_list, 80), (as_list, 120), (as_wrapped_table, 60), (as_wrapped_table, 80), (as_exports, 80)])
def test_other_forms_read_alike(project, console, form, width):
    env = shell("x86", "x86", ZE_PATH=SDK)
    text = form(env).replace("\x1b[32;1m", "").replace("\x1b[0m", "")
    assert judge(project, "\n".join(CONSOLES[console](text, width)), *OPTIONS).document == judge(project, env, *OPTIONS).document


@pytest.mark.parametrize("width", [72, 76, 78, 86])
def test_a_mail_program_drops_the_space_at_which_it_breaks(project, width):
    lines = [piece for line in as_set(case("x64-level-zero")).splitlines() for piece in textwrap.wrap(line, width)]
    assert judge(project, "\n".join(lines), *OPTIONS).document == judge(project, case("x64-level-zero"), *OPTIONS).document


def test_an_option_at_the_start_of_a_line_is_no_variable(project):
    flags = "CFLAGS=" + "-O2".ljust(32) + "-march=native -m32"
    text = "\n".join(folded(f"HOME=/home/a\n{flags}\nPATH=/usr/bin\n", 40))
    assert "\nmarch=native" in text and judge(project, text).problems == {"architecture": "error"}


@both
def test_it_says_that_the_file_is_wrapped(project, system):
    project.write("env.txt", "\r\n".join(folded(as_set(case("x64-shell")), 80)))
    result = project.call("doctor", "--json", "--env", "env.txt")
    assert b"wrapped at 80 columns" in result.stderr and verdict_of(result).problems == {}
    for text in as_set(case("x64-shell")) + "C:\\src>\n", "PATH=/usr/local/bin:/usr/bin:/bin\ncontainer=oci\n":
        project.write("env.txt", text)
        assert not project.call("doctor", "--env", "env.txt").stderr


def test_a_value_that_cannot_be_joined_is_unknown(project):
    """The window was made wider while the text was printed."""
    text = as_set(shell("x64", "x64", before="C:\\tools\\x;" * 30)).replace("Windows Kits\\10\\include", "Win\ndows Kits\\10\\include")
    project.write("env.txt", text)
    verdict = doctor(project, "--env", "env.txt")
    assert verdict.problems == {} and "INCLUDE wrapped" in verdict["saved-environment"]["summary"]
