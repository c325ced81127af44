"""A secret that the run can know of is in nothing that is made to be handed on, and the evidence still is."""
import base64
import html
import json
import os
import random
import re
import shlex
import signal
import string
import subprocess
import urllib.parse
import zipfile
from pathlib import Path

import pytest
from harness import FIXTURES, PATIENCE, PYTHON, both, gate, manifest, until
from repositories import init
from test_alerts import NOTE, Wire, notes

SECRET = "Zq7fK2mW" + "x9Lp4vRt"
CLAIM = "Secrets are removed"
SEEDS = range(int(os.environ.get("BUILDSITTER_TEST_SEEDS", "2")))

# The ways in which tools print a value.
FORMS = {
    "plain": lambda value: value,
    "shell": shlex.quote,
    "python": lambda value: repr([value]),
    "json": json.dumps,
    "html": html.escape,
    "url": lambda value: urllib.parse.quote(value, safe=""),
    "form": urllib.parse.quote_plus,
    "base64": lambda value: base64.b64encode(value.encode()).decode(),
    "login": lambda value: base64.urlsafe_b64encode(f"user:{value}".encode()).decode(),
    "hex": lambda value: value.encode().hex(),
    "coloured": lambda value: f"\x1b[01;31m\x1b[K{value[:7]}\x1b[m\x1b[K{value[7:]}",
    "wrapped": lambda value: f"{value[:9]}\n  {value[9:]}",
}
# The ways in which a run learns of one, each with the signs that a value can have there.
ROUTES = {
    "variable": "'\" !$&<%+/",
    "inside a variable": "-_",
    "address in a variable": "-_!",
    "argument": "' !$&",
    "received by ninja": "'\" !$&<%+/",
    "received by an earlier make": "'\" !$&<%+/",
    "cache": "' !$&<+/",
    "step's command": "-_",
    "assignment in the log": "-_+/",
    "address in the log": "-_",
    "notifier": "-_",
    "patch": "-_+/",
}

LAUNCH = """import json, os, subprocess, sys
make, for_make, for_ninja = json.load(open("../received.json"))
subprocess.check_call(make, env={**os.environ, "MIRROR_TOKEN": for_make})
sys.exit(subprocess.call(["ninja", "-j2", "-k0"], env={**os.environ, "UPLOAD_PASSWORD": for_ninja}))
"""
STEP = """import os, sys, time
while not os.path.exists(sys.argv[1]):
    time.sleep(0.02)
if sys.argv[1] == "fail":
    sys.stdout.buffer.write(open("../printed", "rb").read())
    sys.exit(1)
"""


def draw(chance, signs):
    value = chance.choices(string.ascii_letters + string.digits * 3, k=chance.randint(18, 44))
    for at in chance.sample(range(2, len(value) - 2, 2), 2):
        value[at] = chance.choice(signs)
    return "".join(value)


def squeezed(text):
    """What a reader can put together: no colours, escapes, spaces or punctuation."""
    text = re.sub(r"\x1b\[[0-9;]*[mK]", "", html.unescape(urllib.parse.unquote(text)))
    return re.sub("[^A-Za-z0-9]", "", text)


def found_in(text, secrets):
    """The secrets of which ten characters in a row show, in any form."""
    text = squeezed(text)
    windows = {text[at:at + 10] for at in range(len(text))}
    forms = {(route, name): squeezed(form(value)) for route, value in secrets.items() for name, form in FORMS.items()}
    return {key for key, form in forms.items() if any(form[at:at + 10] in windows for at in range(len(form) - 9))}


def report(project, *arguments, **options):
    return project.call("report", *arguments, **options).stdout.decode()


def exported(project, *options):
    """The text of each file of the latest run's export."""
    project.call("export", "-o", "../run.zip", *options)
    with zipfile.ZipFile(project.base / "run.zip") as archive:
        return {name.split("/", 1)[1]: archive.read(name).decode(errors="replace") for name in archive.namelist()}


def folder_of(project):
    return project.base / "home/runs" / project.status()["id"]


def inspector_of(project):
    pattern = f"__inspector .*{project.status()['id']} *$"
    return int(until(lambda: project.bare("pgrep", "-f", pattern, status=None).stdout))


def start_leaky_build(project, system, chance):
    """It prints every secret in every form once `fail` exists, and ends once `go` does."""
    python = PYTHON if system == "linux" else "python"
    secrets = {route: draw(chance, signs) for route, signs in ROUTES.items()}
    lines = [f"a.c:1:1: error: refused {form(value)} today" for value in secrets.values() for form in FORMS.values()]
    lines += [f"+ SDK_TOKEN={secrets['assignment in the log']}", f"GET https://ann:{secrets['address in the log']}@example.org/x"]
    chance.shuffle(lines)
    (project.base / "printed").write_text("".join(line + "\n" for line in lines))
    make = ["make", "--version"] if system == "linux" else [Path(project.probe_as("nmake.exe")).name, "exit", "0"]
    (project.base / "received.json").write_text(json.dumps([make, secrets["received by an earlier make"], secrets["received by ninja"]]))
    repo = init(project, project.dir, {"key.h": "\n", "launch.py": LAUNCH, "step.py": STEP, "note.py": NOTE})
    repo.write("key.h", f'#define API_KEY "{secrets["patch"]}"\n')
    project.write("CMakeCache.txt", f"VENDOR_SECRET:STRING={secrets['cache']}\n")
    token = secrets["step's command"]
    project.write("build.ninja", manifest((f"bad-{secrets['inside a variable']}", f"{python} step.py fail --token {token}"),
                                          ("slow", f"{python} step.py go")))
    env = {"DEPLOY_TOKEN": secrets["variable"], "CFLAGS": f"-O2 -DAPI_KEY={secrets['inside a variable']}",
           "PIP_INDEX_URL": f"https://bob:{secrets['address in a variable']}@example.org/simple"}
    notifier = f"{python} note.py https://chat.example.org/{secrets['notifier']}"
    project.write("ci.html", "an older report")
    command = [*project.program, "--report", "ci.html", "--notify", notifier, "--", python, "launch.py", "--password", secrets["argument"]]
    with open(project.base / "summary", "wb") as summary:
        running = subprocess.Popen(command, cwd=project.dir, env={**project.env, **env}, stdin=subprocess.DEVNULL,
                                   stdout=subprocess.DEVNULL, stderr=summary)
    project.await_step("slow")
    return secrets, running


def summary_of(project, running):
    project.write("go")
    assert running.wait(3 * PATIENCE) == 1
    return (project.base / "summary").read_text()


def asked_for(project):
    """What the commands give, in a shell that has none of the secrets."""
    markdown = project.call("report", "--include-patch", "--template", "pytorch")
    outputs = {"report": markdown.stdout.decode(), "title and link": markdown.stderr.decode(), "page": report(project, "--format", "html")}
    assert CLAIM in outputs["report"] and "refused [redacted] today" in outputs["report"] and "issues/new?" in outputs["title and link"]
    outputs.update({f"export's {name}": text for name, text in exported(project, "--include-patch").items()})
    return {**outputs, "export's report": report(project, "../run.zip", "--no-redact")}


def assert_none_in(outputs, secrets):
    assert not {name: found for name, text in outputs.items() if (found := found_in(text, secrets))}


@both
@pytest.mark.parametrize("seed", SEEDS)
def test_no_secret_of_any_route_is_in_any_output(project, system, seed):
    secrets, running = start_leaky_build(project, system, random.Random(f"{system} {seed}"))
    project.write("fail")
    until(lambda: notes(project))
    assert_none_in(asked_for(project), secrets)
    summary = summary_of(project, running)
    until(lambda: notes(project)[1:])
    left = {"summary": summary, "notifications": project.read("notes"), "--report": project.read("ci.html"),
            "report.md": (folder_of(project) / "report.md").read_text()}
    assert all("refused" in text for name, text in left.items() if name != "notifications") and "bad-[redacted]" in left["notifications"]
    assert_none_in({**left, **asked_for(project)}, secrets)
    assert len(found_in(exported(project, "--no-redact")["output"], secrets)) == len(ROUTES) * len(FORMS)


@both
@pytest.mark.parametrize("seed", SEEDS)
def test_nor_is_one_after_the_inspector_was_killed(project, system, seed):
    secrets, running = start_leaky_build(project, system, random.Random(f"killed {seed}"))
    until((folder_of(project) / "source.patch").exists)
    os.kill(inspector_of(project), signal.SIGKILL)
    assert "older" not in project.read("ci.html")
    project.write("fail")
    summary = summary_of(project, running)
    assert "refused" in summary and "refused" in project.read("ci.html")
    assert_none_in({"summary": summary, "--report": project.read("ci.html"), **asked_for(project)}, secrets)


@both
def test_a_report_makes_no_claim_when_the_search_cannot_be_made(project, system):
    project.watch(*project.script("b.py", "sys.exit('error: API_KEY=abc')"), status=1)
    assert CLAIM in report(project)
    (folder_of(project) / "fingerprints").write_text("0123")
    project.call("export", "-o", "run.zip")
    log = project.write("build.log", "error: API_KEY=abc\n")
    for subject in [], ["run.zip"], [log], [FIXTURES / "runs/v1-inspected"]:
        assert CLAIM not in report(project, *subject) and "API_KEY=abc" not in report(project, *subject)
    assert b"not all known" in project.call("export", "-o", "run.zip").stderr


@pytest.mark.parametrize("argument", ["DB_PASSWORD={}", "-DTOKEN={}", "-DSDK_TOKEN:STRING={}", "URL=https://me:{}@example.org/x"])
@both
def test_an_argument_that_a_script_gives_a_build_tool_is_known(project, system, argument):
    project.write("pw", SECRET)
    tool = str(project.probe_as("cmake.exe")).rpartition("/")[2] if system == "windows" else "cmake"
    project.watch(*project.script("b.py", f"word = open('pw').read()\n"
                                          f"subprocess.run([{tool!r}, {argument!r}.format(word), 'nowhere'], capture_output=True)\n"
                                          "sys.exit(f'error: the server refused {word}')"), status=1)
    text = report(project)
    assert "the server refused" in text and SECRET not in text and CLAIM in text


def test_a_compilers_own_way_to_print_one_is_followed(project):
    project.write("build.sh", 'echo "int k = $DEPLOY_TOKEN;" >a.c; cc -fdiagnostics-color=always -c a.c')
    project.watch("sh", "build.sh", env={"DEPLOY_TOKEN": f"{SECRET[:8]}-{SECRET[8:]}"}, status=1)
    result = project.call("report")
    assert b"undeclared" in result.stdout and not re.search(f"{SECRET[:8]}|{SECRET[8:]}", (result.stdout + result.stderr).decode())


def test_so_is_the_way_that_cmake_wraps_a_message(project):
    project.write("pw", SECRET)
    project.write("fail.cmake", "file(STRINGS pw PW)\nmessage(FATAL_ERROR \"Could not download the vendor SDK with this command: fetch-sdk "
                                "--password ${PW} --out sdk, nor unlock it using $ENV{SIGN_PASSPHRASE} sorry\")\n")
    project.watch("cmake", "-P", "fail.cmake", env={"SIGN_PASSPHRASE": "correct horse battery staple orange"}, status=1)
    text = report(project)
    assert "vendor SDK" in text and not re.search(f"{SECRET}|horse|staple|orange", text)


@pytest.mark.parametrize("folder, command", [("out/x", ["cmake", "-Bout/x"]), ("out/x", ["cmake", "out/x"]), ("build", ["sh", "again.sh"])])
def test_the_cache_of_a_configure_step_that_fails_is_read(project, folder, command):
    project.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.16)\nproject(p NONE)\n"
                                    'message(FATAL_ERROR "refused ${SDK_TOKEN} and ${INNER_TOKEN}")\n')
    project.write("again.sh", "cmake -B build")
    project.bare("cmake", "-B", folder, f"-DSDK_TOKEN={SECRET}", f"-DINNER_TOKEN:INTERNAL={SECRET[::-1]}", status=1)
    project.watch(*command, status=1)
    text = report(project)
    assert "refused [redacted] and [redacted]" in text and SECRET not in text and SECRET[::-1] not in text


def test_a_secret_that_only_the_first_of_two_tools_received_is_hidden(project):
    project.write("build.ninja", manifest(("out", 'echo "error: refused $SDK_TOKEN"; false')))
    project.write("build.sh", f"SDK_TOKEN={SECRET} ninja; ninja; exit 1")
    project.watch("sh", "build.sh", status=1)
    assert "refused [redacted]" in report(project) and SECRET not in report(project)


def test_one_that_lies_across_two_blocks_of_a_long_log_is_hidden(project):
    named = SECRET[::-1]
    log = b"." * ((256 << 10) - 16) + f"\nAPI_KEY={named}\n".encode()
    log += b"." * ((1 << 20) - len(log) - 9) + f"\n{SECRET}\n".encode() + b"more\n" * 1000 + f"error: refused {named}\n".encode()
    project.write("log", log)
    project.write("build.ninja", manifest(("out", "cat log; false")))
    for command in ["sh", "-c", "cat log; false"], ["ninja"]:
        project.watch(*command, env={"DEPLOY_TOKEN": SECRET}, status=1)
        texts = [report(project), *exported(project).values()]
        assert "refused [redacted]" in texts[0]
        assert not [text for text in texts if re.search("|".join([SECRET[:7], SECRET[-7:], named[:7], named[-7:]]), text)]


def test_the_terminals_title_has_none(project):
    (project.dir / SECRET).mkdir()
    wire = Wire(project, "--plain", "--source", SECRET, "--", "true", DEPLOY_TOKEN=SECRET)
    wire.finish()
    assert b"[redacted] - buildsitter" in wire.bytes and SECRET.encode() not in wire.bytes


def test_what_a_notifier_prints_is_in_no_report_or_export(project):
    project.write("send", 'echo "no route to our-private-chat" >&2; exit 6')
    project.call("--notify", "sh send", "--", "false", status=1)
    until(lambda: "our-private-chat" in json.dumps(project.status()["checks"]))
    assert not [text for text in [report(project), *exported(project).values()] if "our-private-chat" in text or "sh send" in text]


@pytest.mark.parametrize("name", ["SONAR_PROJECT_KEY", "APP_KEY", "DB_PASSWORD"])
def test_the_projects_own_name_is_no_secret(project, name):
    repo = init(project, project.dir, {"w.c": "#include <libwidget.h>\n"})
    repo.git("remote", "add", "origin", "https://github.com/acme/libwidget.git")
    project.watch("cc", "-c", "w.c", env={name: "libwidget"}, status=1)
    result = project.call("report")
    assert b"libwidget.h: No such file" in result.stdout.splitlines()[0] and b"git clone https://github.com/acme/libwidget" in result.stdout
    assert b"https://github.com/acme/libwidget/issues/new?" in result.stderr


def test_nothing_in_the_logs_of_real_failures_is_taken_for_a_secret(project):
    logs = sorted((FIXTURES / "failures").glob("*.txt"))
    assert len(logs) > 20 and not [log.name for log in logs if "[redacted]" in report(project, log)]
    project.watch("cat", *logs)
    assert "xXxX" not in exported(project)["output"]


@both
def test_an_export_leaves_out_what_is_private_unless_it_is_asked_for(project, system):
    init(project, project.dir, {"f": "a\n"}).write("f", "a\nunpublished work\n")
    project.write("build.py", "import os\nprint('error: refused', os.environ['DEPLOY_TOKEN'], 'for marigold')\nexit(1)\n")
    project.write("build.ninja", manifest(("out", f"{PYTHON if system == 'linux' else 'python'} build.py")))
    project.watch("ninja", env={"CUSTOMER": "acme-rockets", "DEPLOY_TOKEN": SECRET, "CFLAGS": "-O7", "LOGNAME": "marigold"}, status=1)
    folder = folder_of(project)
    (folder / "project.json").write_text(json.dumps({"source_dir": f"/src/{SECRET}"}))
    (folder / "answer").write_text("typed in")

    def held(*options):
        whole = "".join(exported(project, *options).values())
        return {text for text in ("unpublished work", "acme-rockets", SECRET, "marigold", "-O7", "/src/", "typed in") if text in whole}

    assert held() == {"-O7", "/src/"}
    assert held("--include-patch") == {"-O7", "/src/", "unpublished work"}
    assert held("--no-redact") == {"-O7", "/src/", "acme-rockets", SECRET, "marigold"}
    exact = exported(project, "--no-redact", "--include-patch")
    for name in "run.json", "output", "spool", "journal", "variables.json", "source.patch", "report.md":
        assert exact[name] == (folder / name).read_bytes().decode(errors="replace")
    assert SECRET not in report(project, "../run.zip")


def test_no_export_lets_a_secret_be_guessed_that_was_never_printed(project):
    project.write("build.ninja", manifest(("out", "false")))
    project.write("build.sh", "SDK_PASSWORD=daisy-1991 ninja")
    project.watch("sh", "build.sh", env={"DB_PASSWORD": "tulip-1987"}, status=1)
    files = list(folder_of(project).glob("*fingerprints"))
    prints = re.findall(".{16}", "".join(path.read_text() for path in files))
    assert len(files) == 2 and prints
    for options in [], ["--no-redact", "--include-patch"]:
        whole = "".join(exported(project, *options).values())
        assert not [one for one in prints if one in whole]


@pytest.mark.parametrize("name", sorted(path.name for path in (FIXTURES / "runs").iterdir()))
def test_a_redacted_export_of_an_earlier_release_opens(project, name):
    project.call("export", FIXTURES / "runs" / name, "-o", "old.zip")
    states = [[step["state"] for step in project.json("steps", run)] for run in ("old.zip", FIXTURES / "runs" / name)]
    assert states[0] == states[1] != []


@both
def test_a_file_that_a_browser_opens_holds_escaped_html(project, system):
    project.write("build.py", "print('a.c:1:1: error: <script>alert(1)</script>')\nexit(1)\n")
    project.call("--report", "ci.html", "--", PYTHON if system == "linux" else "python", "build.py", status=1)
    for name in "bug.htm", "BUG.HTML", "bug.xhtml":
        project.call("report", "-o", name)
    project.call("report", "--format", "md", "-o", "forced.html")
    for name in "ci.html", "bug.htm", "BUG.HTML", "bug.xhtml", "forced.html":
        assert "&lt;script&gt;" in project.read(name) and "<script" not in project.read(name)


@both
def test_an_older_report_does_not_outlast_a_killed_inspector(project, system):
    project.write("ci.md", "# Build fails: an older error\n")
    running = project.popen("--report", "ci.md", "--", *project.script("b.py", "open('started', 'w').close(); gate('go')"))
    until((project.dir / "started").exists)
    os.kill(inspector_of(project), signal.SIGKILL)
    assert project.read("ci.md").startswith("# No report\n") and project.status()["id"] in project.read("ci.md")
    project.write("go")
    running.communicate(timeout=PATIENCE)
    title = {"linux": "# Build succeeds\n", "windows": "# Build succeeds on Windows\n"}[system]
    assert running.returncode == 0 and project.read("ci.md").startswith(title)


def test_nor_one_that_cannot_write_its_own(project):
    project.write("ci.md", "# Build fails: an older error\n")
    project.write("build.sh", "seq -f 'a.c:%g:1: error: one of a great many errors in this file' 200; exit 1")
    # The limit is on the size of a file, and the inspector gets it while the build waits.
    project.detach("--report", "ci.md", "--", "sh", "-c", f"{gate('go')}; sh build.sh")
    project.bare("prlimit", "--fsize=1000", "--pid", inspector_of(project))
    project.write("go")
    project.finish(1)
    assert project.read("ci.md").startswith("# No report\n")
