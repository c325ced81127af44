"""The report's steps give the tree that was built, also where its commits were never pushed."""
import os
import re
import shutil
import zipfile

import pytest
from following import Upstream, block, follow, report
from harness import both
from repositories import Repo
from windows import WindowsProject

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3
GITHUB = "https://github.com/example/"
LONG = "".join(f"line {number}\n" for number in range(40))
FILES = {"a.c": "int a;\n", "long.txt": LONG, "old name.txt": "old\n" + LONG, "tool.sh": "true\n", "logo.bin": "\0logo",
         "icon.bin": "\0icon", "vendored/v.h": "int v;\n", ".gitignore": "ops\ntorch-xpu-ops\n",
         "build.py": "print('a.c:1:1: error:', open('a.c').read())\nraise SystemExit(1)\n"}
SHAPES = "third_party/shapes"


@pytest.fixture
def upstream(project):
    made = Upstream(project, FILES)
    # Unlike a plain path, an address copies only the commits of branches.
    project.bare("git", "config", "--global", "--rename-section", f"url.{made.dir}/", f"url.file://{made.dir}/")
    return made


@pytest.fixture
def repo(project, upstream):
    return Repo(project, project.dir)


def build(project):
    project.watch(project.interpreter, "build.py", status=1)
    return project.status()["source"]


def tree(folder):
    found = {}
    for path in folder.rglob("*"):
        name = path.relative_to(folder)
        if path.is_symlink():
            found[str(name)] = os.readlink(path)
        elif path.is_file() and ".git" not in name.parts:
            found[str(name)] = path.read_bytes(), os.access(path, os.X_OK)
    return found


def reproduce(project, *options, without=()):
    """Follows the steps to the same tree and the same failure, and returns the report."""
    text = report(project, *options)
    built, error = tree(project.dir), "a.c:1:1: error: " + project.read("a.c").splitlines()[0]
    assert error in follow(project, text, "fresh"), text
    assert tree(project.base / "fresh/project") == {name: held for name, held in built.items() if name not in without}, text
    return text


def ahead(repo, upstream):
    repo.commit({"a.c": "int mine;\n"})
    repo.commit({"b.c": "int b;\n"})
    return 2


def new_branch(repo, upstream):
    repo.git("checkout", "-b", "topic")
    repo.commit({"a.c": "int mine;\n"})
    repo.git("tag", "my-own")
    return 1


def detached(repo, upstream):
    repo.git("checkout", "--detach")
    repo.commit({"a.c": "int mine;\n"})
    return 1


def amended(repo, upstream):
    repo.write("a.c", "int mine;\n")
    repo.git("commit", "--amend", "-am", "Amend it")
    return 1


def rebased(repo, upstream):
    repo.git("checkout", "-b", "topic")
    repo.commit({"a.c": "int mine;\n"})
    repo.git("push", "-u", "origin", "topic")
    upstream.commit("demo", {"theirs.c": "int theirs;\n"})
    repo.git("pull", "--rebase", "origin", "main")
    return 1


def merged(repo, upstream):
    repo.commit({"a.c": "int mine;\n"})
    upstream.commit("demo", {"theirs.c": "int theirs;\n"})
    repo.git("pull", "--no-rebase", "--no-edit")
    return 2


def only_in_a_backup(repo, upstream):
    repo.commit({"a.c": "int mine;\n"})
    repo.git("init", "--bare", "../backup")
    repo.git("remote", "add", "backup", "../backup")
    repo.git("push", "backup", "main")
    repo.git("fetch", "backup")
    return 1


def shallow(repo):
    shutil.rmtree(repo.dir)
    repo.dir.mkdir()
    repo.git("clone", "--recursive", "--depth=1", GITHUB + "demo", ".")


def shallow_and_ahead(repo, upstream):
    shallow(repo)
    return ahead(repo, upstream)


def shallow_and_amended(repo, upstream):
    shallow(repo)
    return amended(repo, upstream)


@pytest.mark.parametrize("change", [ahead, new_branch, detached, amended, rebased, merged, only_in_a_backup,
                                    shallow_and_ahead, shallow_and_amended])
def test_unpushed_commits_are_in_the_patch(project, upstream, repo, change):
    count = change(repo, upstream)
    head = repo.head()
    base = upstream.git("demo", "rev-parse", "main^" if change is amended else "main")
    source = build(project)
    assert (source["commit"], source["dirty"]) == (head, False)
    assert [source["upstream"][key] for key in ("pushed", "base", "unpushed")] == [False, base, count]
    upstream.move_on()
    text = reproduce(project, "--include-patch")
    assert f"git checkout {base}" in text and head not in block(text, "sh") and "never pushed" in text
    assert "theirs.c" not in text


@both
def test_without_the_patch_it_says_what_the_steps_lack(system, project, repo):
    base = repo.head()
    first = repo.commit({"a.c": "int mine;\n"}, "Use mine")
    head = repo.commit({"b.c": "int b;\n"}, "Add b")
    build(project)
    text = report(project)
    assert (f"2 commits were never pushed (`{head[:7]} Add b`, `{first[:7]} Use mine`). So these commands start from the "
            f"upstream base, `{base[:7]}`, and do not include them.") in text
    assert "`--include-patch`" in text and "int b;" not in text and f"**Upstream base:** `{base}`" in text
    assert f"2 commits were never pushed. The upstream base is {base[:7]}." in project.call("status").stdout.decode()
    assert "error: int a;" in follow(project, text)


@both
def test_every_kind_of_change_with_edits_on_top(system, project, repo):
    is_linux = not isinstance(project, WindowsProject)
    repo.git("mv", "old name.txt", "new näme.txt")
    repo.git("mv", "icon.bin", "moved.bin")
    repo.git("rm", "logo.bin")
    if is_linux:
        (repo.dir / "tool.sh").chmod(0o755)
        (repo.dir / "moved.bin").chmod(0o755)
        (repo.dir / "link").symlink_to("a.c")
    repo.commit({"a.c": "int mine;\n", "new näme.txt": "new\n" + LONG, "long.txt": LONG + "more\n", "empty": "", "no end": "x",
                 "brief.txt": "soon gone\n", "new.bin": "\0new", "deep/er/b.c": "int b;\n"})
    for name, content in {"a.c": "int edited;\n", "new näme.txt": "newer\n" + LONG, "deep/er/b.c": "int c;\n"}.items():
        repo.write(name, content)
    (repo.dir / "brief.txt").unlink()
    (repo.dir / "long.txt").unlink()
    build(project)
    stored = next(project.base.glob("home/runs/*/source.patch")).read_text()
    assert "-int mine;" in stored and "int a;" not in stored
    text = reproduce(project, "--include-patch", without=["new.bin"])
    assert "The patch lacks the change to `new.bin`" in text and "rename from old name.txt" in text


@both
def test_a_checkout_with_crlf(system, project, repo):
    project.bare("git", "config", "--global", "core.autocrlf", "true")
    shallow(repo)
    repo.git("config", "core.autocrlf", "true")
    repo.commit({"a.c": b"int mine;\r\n", "b.c": b"int b;\r\n"})
    repo.write("b.c", b"int b;\r\nint c;\r\n")
    build(project)
    assert "byte for byte" not in reproduce(project, "--include-patch")


@pytest.mark.parametrize("has_submodule, more", [(False, 0), (True, 1)])
def test_a_commit_that_only_a_fork_has(project, upstream, repo, has_submodule, more):
    upstream.git(".", "clone", "--bare", "demo", "fork")
    repo.git("remote", "add", "mine", GITHUB + "fork")
    if not has_submodule:
        repo.git("rm", SHAPES)
    pushed = repo.commit({"a.c": "int mine;\n"})
    repo.git("push", "mine", "main:topic")
    if more:
        repo.commit({"a.c": "int more;\n"})
    source = build(project)
    assert source["remote"] == GITHUB + "demo" and source["upstream"]["base"] == pushed
    text = reproduce(project, "--include-patch")
    assert f"git {'fetch' if has_submodule else 'clone'} {GITHUB}fork " in text and ("never pushed" in text) == bool(more)


def test_the_projects_own_remote_comes_before_a_fork(project, upstream, repo):
    upstream.git(".", "clone", "--bare", "demo", "fork")
    repo.git("remote", "add", "a-fork", GITHUB + "fork")
    upstream.move_on()
    repo.git("fetch", "--all")
    assert build(project)["upstream"] == {"pushed": True, "base": repo.head(), "remote": GITHUB + "demo", "trunk": "main"}
    text = reproduce(project)
    assert "fork" not in block(text, "sh") and "pushed" not in text


@pytest.mark.parametrize("ref, commands", [
    ("refs/pull/1/head", ["fetch origin pull/1/head", "checkout FETCH_HEAD"]),
    ("refs/pull/1/head", ["fetch -q origin pull/1/head:theirs", "checkout -b mine theirs", "fetch"]),
    ("refs/pull/1/head", ["pull origin pull/1/head", "fetch"]),
    ("refs/pull/1/merge", ["remote remove origin", f"remote add origin {GITHUB}demo",
                           "fetch --depth=1 origin +refs/pull/1/merge:refs/remotes/pull/1/merge", "checkout pull/1/merge"]),
    ("refs/pull/1/head", ["fetch origin refs/pull/*:refs/pull/*", "checkout pull/1/head", "fetch"]),
    ("refs/tags/v2", ["fetch --tags", "checkout v2", "fetch origin main"]),
])
def test_a_fetched_commit_on_no_branch_is_not_called_unpushed(project, upstream, repo, ref, commands):
    upstream.git("demo", "checkout", "--detach")
    theirs = upstream.commit("demo", {"a.c": "int theirs;\n"})
    upstream.git("demo", "update-ref", ref, theirs)
    upstream.git("demo", "checkout", "main")
    for command in commands:
        repo.git(*command.split())
    assert build(project)["upstream"]["pushed"] is True
    text = reproduce(project, "--include-patch")
    assert f"git fetch origin {theirs}" in text and "pushed" not in text and "git apply" not in text


def test_a_commit_of_unknown_origin_may_have_been_pushed(project, upstream, repo):
    theirs = upstream.commit("demo", {"a.c": "int theirs;\n"})
    repo.git("fetch", "--no-write-fetch-head", "origin", theirs)
    repo.git("checkout", theirs)
    build(project)
    text = report(project)
    assert "1 commit may not have been pushed" in text and f"check out `{theirs}` once the remote has it" in text


def test_without_the_remotes_branches_nothing_is_claimed(project, repo):
    repo.git("remote", "remove", "origin")
    repo.git("remote", "add", "origin", GITHUB + "demo")
    head = repo.commit({"a.c": "int mine;\n"})
    assert build(project)["upstream"]["pushed"] is None
    text = report(project, "--include-patch")
    assert "It is not known whether the remote has this commit." in text and f"git checkout {head}" in text


def test_a_push_that_a_clone_of_one_branch_does_not_note(project, repo):
    shallow(repo)
    repo.git("checkout", "-b", "topic")
    repo.commit({"a.c": "int mine;\n"})
    repo.git("push", "-u", "origin", "topic")
    build(project)
    text = reproduce(project, "--include-patch")
    assert "1 commit may not have been pushed" in text and "never" not in text


@pytest.mark.parametrize("pointer", ["left", "committed", "pushed"])
def test_unpushed_commits_in_a_submodule(project, upstream, repo, pointer):
    shapes = repo.at(SHAPES)
    shapes.git("mv", "shapes.h", "round.h")
    shapes.commit({"more.h": "int more;\n"}, "Round it")
    shapes.write("more.h", "int most;\n")
    if pointer != "left":
        repo.commit()
    if pointer == "pushed":
        repo.git("push", "origin", "main:topic")
    build(project)
    assert f"1 commit was never pushed in `{SHAPES}`" in reproduce(project, "--include-patch")


def test_a_pushed_commit_names_an_unpushed_one_two_levels_down(project, upstream, repo):
    upstream.commit("inner", {"inner.h": "int inner;\n"})
    shapes = repo.at(SHAPES)
    for name in "inner", "other":
        shapes.git("submodule", "add", GITHUB + "inner", name)
    shapes.at("inner").commit({"inner.h": "int mine;\n"})
    for one in shapes, repo:
        one.commit()
        one.git("push", "origin", "HEAD:refs/heads/topic")
    build(project)
    assert f"1 commit was never pushed in `{SHAPES}/inner`" in reproduce(project, "--include-patch")


def test_unpushed_commits_that_move_add_and_remove_submodules(project, upstream, repo):
    upstream.commit("extra", {"v.h": "int extra;\n"})
    repo.git("submodule", "add", GITHUB + "extra", "gone")
    repo.commit()
    repo.git("push", "origin", "main:topic")
    upstream.commit("shapes", {"shapes.h": "int newer;\n"})
    repo.at(SHAPES).git("pull", "origin", "main")
    repo.git("rm", "-r", "gone", "vendored")
    for name in "vendored", "new one":
        repo.git("submodule", "add", GITHUB + "extra", name)
    repo.commit()
    assert build(project)["dirty"] is False
    upstream.move_on()
    assert "Subproject" not in reproduce(project, "--include-patch")


def test_unpushed_commits_in_nested_clones(project, upstream, repo):
    upstream.commit("ops", {"ops.h": "int ops;\n"})
    for name in "ops", "third_party/torch-xpu-ops":
        repo.git("clone", GITHUB + "ops", name)
        pinned = repo.at(name).commit({"ops.h": f"int mine; /* {name} */\n"})
    repo.write("third_party/xpu.txt", pinned + "\n")
    repo.git("add", "third_party/xpu.txt")
    build(project)
    text = reproduce(project, "--include-patch")
    assert "never pushed in `ops`" in text and text.count("The file that pins this clone names a commit") == 1


def test_the_commits_are_as_private_as_any_patch(project, repo):
    repo.commit({"a.c": f"int mine;\n/* unpublished work {TOKEN} */\n", "b.py": 'api_key = "swordfish99"\n',
                 "build.py": "print('a.c:1:1: error: no swordfish99')\nraise SystemExit(1)\n"})
    build(project)
    text = report(project, "--include-patch")
    assert "unpublished work" in text and TOKEN not in text and "swordfish99" not in text + report(project)

    def exported(*options):
        project.call("export", "-o", "../run.zip", *options)
        with zipfile.ZipFile(project.base / "run.zip") as archive:
            return b"".join(archive.read(name) for name in archive.namelist())

    assert b"unpublished work" not in exported() + exported("--no-redact")
    held = exported("--include-patch")
    assert b"unpublished work" in held and TOKEN.encode() not in held
    exported("--include-patch", "--no-redact")
    shutil.rmtree(project.dir / ".git")
    assert report(project, "../run.zip", "--include-patch") == text


def test_the_changed_files_line_up(project, repo):
    repo.git("update-index", "--assume-unchanged", "a.c")
    repo.write("a.c", "int hidden;\n")
    repo.write("long.txt", "short\n")
    build(project)
    assert re.search(r"^modified, hidden from git a\.c\nmodified {18}long\.txt$", report(project), re.M)


@pytest.mark.parametrize("count", [0, 30])
def test_a_base_far_behind_the_remotes_branch(project, repo, count):
    def commits(ref, number, start):
        return "".join(f"commit {ref}\ncommitter A <a@example.invalid> {start + step} +0000\ndata 1\nc\n" for step in range(number))

    repo.git("fast-import", input=commits("refs/remotes/origin/long", 3000, 1_500_000_000).encode())
    base = repo.git("rev-parse", "origin/long~2900")
    repo.git("fast-import", input=(f"reset refs/heads/old\nfrom {base}\n" + commits("refs/heads/old", count, 1_600_000_000)).encode())
    repo.git("symbolic-ref", "HEAD", "refs/heads/old")
    found = build(project)["upstream"]
    assert (found["base"], found.get("unpushed", 0)) == (base, count)
    assert ("(and 10 more)" in report(project)) == bool(count)
