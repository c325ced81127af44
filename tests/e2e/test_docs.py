"""The manual against the program."""
import json
import re
from pathlib import Path

from harness import manifest

ROOT = Path(__file__).parents[2]
REFERENCE = ROOT / "docs/reference"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    links = [(page, link) for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
             for link in re.findall(r"\]\(([^):]+)\)", page.read_text())]
    broken = []
    for page, link in links:
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{page.name}: {link}")
    assert len(links) > 100 and not broken


def test_one_page_has_every_variable():
    code = "".join(path.read_text() for folder in ("core", "tui") for path in (ROOT / folder).rglob("*.c"))
    # The other one is local to a batch file that `explain` writes.
    used = set(re.findall(r'"(BUILDSITTER_\w*[A-Z])"', code)) - {"BUILDSITTER_RSP"}
    assert used == set(re.findall(r"`(BUILDSITTER_\w+)`", (REFERENCE / "variables.md").read_text()))


def keys_of(value):
    if isinstance(value, list):
        return {key for item in value for key in keys_of(item)}
    if isinstance(value, dict):
        return set(value) | keys_of([item for key, item in value.items() if key != "versions"])
    return set()


def test_one_page_has_every_json_key(project):
    project.write("a.c", "int f(void) { int unused; return missing; }\n")
    project.write("build.ninja", manifest(("a.o", "cc -Wall -c a.c")))
    project.bare("sh", "-c", "git init -q && git add . && git -c user.name=t -c user.email=t@example.invalid commit -qm first")
    project.write("untracked")
    for _ in range(2):
        project.watch("ninja", status=1)

    ids = [run["id"] for run in project.json("runs")]
    commands = [["status"], ["steps"], ["runs"], ["runs", "--prune"], ["doctor"], ["explain", "--warnings"], ["diff", *ids]]
    printed = keys_of([json.loads(project.call(*command, "--json", status=None).stdout) for command in commands])
    assert len(printed) > 80
    assert not printed - set(re.findall(r"`(\w+)`", (REFERENCE / "json.md").read_text()))
