"""The pin, against real repositories. The program under test has no git on its PATH."""
import json
import os
import random
import re
import shutil
from pathlib import Path

import pytest
from harness import KNOWN_LEAKS, PYTHON, both, manifest, require, until
from repositories import GIT, Repo, init
from windows import WindowsProject, windows_path

FILES = {"a.c": "int a;\n", "src/b.c": "int b;\n", "src/b.h": "extern int b;\n", "README.md": "words\n", ".gitignore": "out/\n"}

@pytest.fixture
def project(project):
    tools = project.base / "bin"
    tools.mkdir()
    for name in "sh", "sleep", "true", "touch", "cp", "rm", "env", "ninja", "cmake", "cc", "as", "ld", "uname", "tmux", "pgrep":
        (tools / name).symlink_to(shutil.which(name, path="/usr/bin:/bin"))
    project.env = {name: value for name, value in project.env.items() if not name.startswith("GIT_")}
    project.env.update(PATH=str(tools), HOME=str(project.base), GIT_CONFIG_NOSYSTEM="1")
    return project

@pytest.fixture
def extensions(project):
    """libgit2 1.5 leaks when it opens a repository that may have extensions."""
    (project.base / "leaks").write_text(KNOWN_LEAKS.read_text() + "leak:git_repository_open_ext\n")
    project.env["ASAN_OPTIONS"] += ":fast_unwind_on_malloc=0"
    project.env["LSAN_OPTIONS"] = f"suppressions={project.base}/leaks:print_suppressions=0"

@pytest.fixture
def repo(project):
    return init(project, project.dir, FILES)

def native(project, path):
    return windows_path(path) if isinstance(project, WindowsProject) else str(path)

def nothing(project):
    return ("cmd", "/c", "exit", "0") if isinstance(project, WindowsProject) else ("true",)

def pin(project, *options, **how):
    project.call(*options, "--", *nothing(project), **how)
    return json.loads(project.call("status", "--json", **how).stdout)["source"]

def files(source):
    return {file["path"]: file["change"] for file in source["files"]}

def modules(source):
    return {module["path"]: module["state"] for module in source["modules"]}

def checks(project):
    ours = ("submodule-", "pinned-clone", "head-moved", "source-")
    return {check["id"]: check for check in project.status()["checks"] if check["id"].startswith(ours)}

def patch(project):
    path = project.base / "home/runs" / project.status()["id"] / "source.patch"
    assert path.parent.exists()
    return path.read_bytes() if path.exists() else b""

def start(project, *options):
    """Starts a build that lasts until `finish`, and waits for its pin."""
    python = "python" if isinstance(project, WindowsProject) else PYTHON
    wait = "import os, sys, time\nwhile not os.path.exists(sys.argv[1]): time.sleep(0.02)"
    (project.base / "go").unlink(missing_ok=True)
    (project.base / "wait.py").write_text(wait)
    project.detach(*options, "--", python, native(project, project.base / "wait.py"), native(project, project.base / "go"))
    return scanned(project)

def scanned(project):
    return until(lambda: (source := project.status()["source"]).get("files") is not None and source, project.status)

def finish(project):
    (project.base / "go").touch()
    return project.finish()["source"]

def snapshot(folder):
    return {path: (path.lstat().st_mtime_ns, path.lstat().st_ctime_ns) for path in [folder, *folder.rglob("*")]}

def make_stale(*paths):
    for path in paths:
        os.utime(path, (1e9, 1e9))

@both
def test_a_clean_tree_is_pinned_and_left_untouched(project, repo, system):
    repo.git("tag", "-a", "v1.0", "-m", "one")
    commit = repo.commit({"src/ünï cödé.c": "int u;\n"}, "second")
    repo.git("remote", "add", "origin", "https://someone:hunter2@example.invalid/org/thing.git?token=hunter2")
    repo.write("out/ignored.o", "")
    repo.write("stray.txt", "")
    repo.write("more/inner/stray.txt", "")
    repo.write("empty/out/ignored.o", "")
    make_stale(repo.dir / "a.c")
    before = snapshot(repo.dir)
    source = pin(project, cwd=repo.dir / "src")
    assert snapshot(repo.dir) == before
    assert (source["commit"], source["branch"], source["subject"]) == (commit, "main", "second")
    assert (source["dirty"], source["changed_during_build"], source["statement"]) == (False, False, None)
    assert (source["root"], source["tag"]) == (native(project, repo.dir), repo.git("describe", "--tags"))
    assert source["remote"] == "https://example.invalid/org/thing.git"
    assert files(source) == {"stray.txt": "untracked", "more/": "untracked"}
    assert f"revision {commit[:7]} (main, clean)".encode() in project.call("status").stdout
    assert not [path for path in (project.base / "home").rglob("*") if path.is_file() and b"hunter2" in path.read_bytes()]

@both
def test_the_patch_makes_the_same_tree_from_the_commit(project, repo, system):
    repo.commit({".gitattributes": "*.c diff=cpp\n", "gone.c": "gone\n", "old.c": "moved\n", "back.c": "one\n", "picture": b"\0"})
    repo.write("a.c", b"int a; /* caf\xe9 */")
    repo.write("new [1].c", "new\n")
    repo.write("back.c", "two\n")
    repo.git("add", "new [1].c", "back.c")
    repo.write("back.c", "one\n")
    repo.write("out/forced.c", "ignored, but added\n")
    repo.git("add", "-f", "out/forced.c")
    repo.write("src/intended.c", "to be added\n")
    repo.git("add", "-N", "src/intended.c")
    repo.write("picture", b"\0other")
    repo.git("mv", "old.c", "src/moved.c")
    (repo.dir / "gone.c").unlink()
    source = pin(project)
    assert source["dirty"] is True
    assert files(source) == {"a.c": "modified", "new [1].c": "added", "back.c": "staged", "old.c": "deleted",
                             "src/moved.c": "added", "gone.c": "deleted", "out/forced.c": "added", "src/intended.c": "added",
                             "picture": "modified"}
    assert source["statement"] == "Some changes are missing from the patch."
    assert b"(main, 9 modified)" in project.call("status").stdout
    repo.git("clone", "-q", ".", project.base / "copy")
    copy = Repo(project, project.base / "copy")
    copy.git("apply", input=patch(project))
    contents = lambda top: {p.relative_to(top): p.read_bytes() for p in top.rglob("*.c")}
    assert contents(copy.dir) == contents(repo.dir)

def tree_of(top):
    """What git could track of each file."""
    paths = (p for p in top.rglob("*") if ".git" not in p.parts and (p.is_symlink() or p.is_file()))
    return {str(p.relative_to(top)): os.readlink(p) if p.is_symlink() else (p.read_bytes(), p.stat().st_mode & 0o100) for p in paths}

def test_random_edits_before_and_during_the_build(project):
    names = [f"{folder}{name}" for folder in ("", "d/", "d/e/") for name in ("a", "b c", "é", 'q"', "[x]*", "empty")]
    repo = init(project, project.dir, {name: "" if name.endswith("empty") else name + "\n" for name in names})
    repo.git("clone", "-q", ".", project.base / "copy")
    copy, commit, chance = Repo(project, project.base / "copy"), repo.head(), random.Random(12)
    git = lambda *words: repo.git("--literal-pathspecs", *words, status=None)

    def keep_size_and_time(path):
        before = path.stat()
        path.write_bytes(path.read_bytes().swapcase())
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def add(path, text):
        path.write_text(text)
        git("add", path)

    edits = [Path.unlink, Path.touch, keep_size_and_time, lambda p: p.write_text(""), lambda p: p.chmod(0o755),
             lambda p: p.write_text(f"no newline {chance.random()}"), lambda p: (p.unlink(), p.symlink_to("nowhere")),
             lambda p: add(p, f"{chance.random()}\n"), lambda p: git("checkout", "HEAD", "--", p), lambda p: git("rm", "-qf", p),
             lambda p: add(p.with_suffix(".new"), ""), lambda p: (p.unlink(), p.mkdir(), add(p / "inner", "inner\n"))]

    def edit_some():
        for name in chance.sample(names, 9):
            if (repo.dir / name).is_file():
                chance.choice(edits)(repo.dir / name)

    for _ in range(8):
        edit_some()
        before = tree_of(repo.dir)
        start(project)
        copy.git("apply", input=patch(project))
        assert tree_of(copy.dir) == before
        edit_some()
        git(*chance.choice([("status",), ("add", "-A"), ("reset", "-q"), ("version",)]))
        after = tree_of(repo.dir)
        changes = [re.match("(.*) (changed|was deleted), ", line) for line in finish(project)["changes"]]
        assert {found[1] for found in changes if found} == {name for name in {*before, *names} if before.get(name) != after.get(name)}
        for tree in repo, copy:
            tree.git("reset", "-q", "--hard", commit)
            tree.git("clean", "-qfd")

def test_random_edits_are_judged_as_git_judges_them(project):
    names = [f"{folder}f{n}" for folder in ("", "d/", "d/e/", "d.x/", "\\") for n in range(6)]
    repo = init(project, project.dir, {name: name + "\n" for name in names})
    (repo.dir / "link").symlink_to("f0")
    repo.commit()
    chance = random.Random(6)

    def same_size_and_time(path):
        before = path.stat()
        path.write_text(path.read_text().upper())
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns + 1000))

    edits = [Path.unlink, Path.touch, same_size_and_time, lambda p: p.write_text(""), lambda p: p.chmod(0o755),
             lambda p: (p.unlink(), p.symlink_to("nowhere")), lambda p: (p.unlink(), p.mkdir()),
             lambda p: (p.write_text("staged"), repo.git("--literal-pathspecs", "add", p)), lambda p: repo.git("--literal-pathspecs", "rm", "-q", "--cached", p),
             lambda p: (p.with_suffix(".new").write_text("x"), repo.git("--literal-pathspecs", "add", "-N", p.with_suffix(".new")))]
    for turn in range(8):
        for name in chance.sample(names, turn):
            chance.choice(edits)(repo.dir / name)
        if turn == 5:
            shutil.move(repo.dir / "d.x", project.base / "elsewhere")
            (repo.dir / "d.x").symlink_to(project.base / "elsewhere")
        if turn == 6:
            (repo.dir / "link").unlink()
            (repo.dir / "link").symlink_to("f1")
        source = pin(project)
        expected = {line[3:] for line in repo.git("status", "-z", "--no-renames", "-uno").split("\0") if line}
        assert {path for path, change in files(source).items() if change != "untracked"} == expected
        assert source["dirty"] is bool(expected)
        repo.git("clean", "-qfd")
        repo.git("reset", "-q", "--hard")

@both
def test_submodules_at_any_depth(project, repo, system):
    leaf = init(project, project.base / "leaf", {"leaf.c": "one\n"})
    middle = init(project, project.base / "middle", {"middle.c": "one\n"})
    middle.git("submodule", "add", "-q", leaf.dir, "leaf")
    middle.commit()
    for name in "same", "moved", "absent", "optional":
        repo.git("submodule", "add", "-q", leaf.dir, f"third/{name}")
    repo.git("submodule", "add", "-q", middle.dir, "third/deep")
    repo.git("submodule", "update", "-q", "--init", "--recursive")
    repo.git("config", "-f", ".gitmodules", "submodule.third/optional.update", "none")
    repo.commit()
    repo.git("submodule", "deinit", "-q", "third/absent", "third/optional")
    source = pin(project)
    assert (source["dirty"], set(checks(project))) == (False, {"submodule-missing"})
    assert checks(project)["submodule-missing"]["evidence"] == "third/absent is not checked out"

    moved = repo.at("third/moved").commit(subject="mine")
    repo.write("third/deep/leaf/leaf.c", "two\n")
    source = pin(project)
    assert modules(source) == {"third/same": "matching", "third/moved": "moved", "third/absent": "not checked out",
                               "third/optional": "not checked out", "third/deep": "dirty", "third/deep/leaf": "dirty"}
    assert [(m["commit"], m["expected"]) for m in source["modules"] if m["state"] == "moved"] == [(moved, leaf.head())]
    assert (source["dirty"], files(source)) == (True, {"third/deep/leaf/leaf.c": "modified"})
    repo.git("apply", "--reverse", "--check", input=patch(project))

def test_the_fix_for_a_missing_submodule_works_even_during_the_build(project, repo):
    leaf = init(project, project.base / "leaf", {"leaf.c": "one\n"})
    repo.git("submodule", "add", "-q", leaf.dir, "it's here")
    repo.commit()
    repo.git("submodule", "deinit", "-q", "--all")
    start(project)
    missing = checks(project)["submodule-missing"]
    assert missing["level"] == "warning"
    project.bare("sh", "-c", missing["fix"], env={"PATH": "/usr/bin:/bin"})
    source = finish(project)
    assert (modules(source), source["changed_during_build"], checks(project)) == ({"it's here": "matching"}, False, {})

@both
def test_worktrees_shallow_clones_and_detached_heads(project, repo, system):
    repo.git("tag", "v1")
    first = repo.head()
    repo.commit({"a.c": "2\n"})
    repo.git("worktree", "add", "-q", "-b", "side/work", project.base / "tree", first)
    repo.git("pack-refs", "--all")
    source = pin(project, "--source", native(project, project.base / "tree"))
    assert (source["commit"], source["branch"], source["tag"], source["dirty"]) == (first, "side/work", "v1", False)

    repo.git("tag", "v2")
    repo.git("clone", "-q", "--depth=1", f"file://{repo.dir}", project.base / "shallow")
    shallow = Repo(project, project.base / "shallow")
    shallow.git("checkout", "-q", "--detach")
    third = shallow.commit(subject="third")
    source = pin(project, cwd=shallow.dir)
    assert (source["commit"], source["branch"], source["shallow"], source["dirty"]) == (third, None, True, False)
    assert source["tag"] == shallow.git("describe", "--tags")
    side = shallow.git("commit-tree", "-p", "v2", "-m", "side", "HEAD^{tree}")
    shallow.git("merge", "-q", "-m", "merge", side)
    assert pin(project, cwd=shallow.dir)["tag"] == shallow.git("describe", "--tags") == f"v2-3-g{shallow.head()[:7]}"
    shallow.git("remote", "rename", "origin", "some.other")
    assert pin(project, cwd=shallow.dir)["remote"] == f"file://{repo.dir}"

@both
def test_no_repository_and_no_commit(project, system):
    assert pin(project) == {"dir": native(project, project.dir), "commit": None, "dirty": None, "changed_during_build": None}
    assert b"is not in a git repository" in project.call("status").stdout
    repo = init(project, project.dir)
    source = pin(project)
    assert (source["commit"], source["branch"], source["dirty"]) == (None, "main", None)
    assert source["statement"] == "The branch main has no commit yet."
    repo.write("a.c", "new\n")
    repo.git("add", "a.c")
    source = pin(project)
    assert (source["dirty"], files(source)) == (True, {"a.c": "added"})

def unknown_extension(repo):
    repo.git("config", "core.repositoryformatversion", "1")
    repo.git("config", "extensions.fromthefuture", "true")

def sha256(repo):
    shutil.rmtree(repo.dir / ".git")
    init(repo.project, repo.dir, {}, "--object-format=sha256")

def reftable(repo):
    """As git 2.45 lays it out."""
    repo.git("config", "core.repositoryformatversion", "1")
    repo.git("config", "extensions.refstorage", "reftable")
    repo.write(".git/HEAD", "ref: refs/heads/.invalid\n")

def lost_worktree(repo):
    shutil.rmtree(repo.dir / ".git")
    repo.write(".git", "gitdir: ../gone\n")

def foreign_owner(repo):
    if os.geteuid() != 0:
        pytest.skip("only root can give a folder away")
    os.chown(repo.dir, 12345, 12345)

def damaged_head(repo):
    repo.write(".git/refs/heads/main", "nonsense\n")

def piped_branch(repo):
    (repo.dir / ".git/refs/heads/main").unlink()
    os.mkfifo(repo.dir / ".git/refs/heads/main")

def bare(repo):
    repo.git("config", "core.bare", "true")

@pytest.mark.parametrize("spoil", [unknown_extension, sha256, reftable, lost_worktree, foreign_owner, damaged_head, piped_branch, bare])
def test_a_repository_that_cannot_be_opened_is_unknown(project, repo, extensions, spoil):
    spoil(repo)
    source = pin(project)
    assert (source["commit"], source["dirty"], source["changed_during_build"]) == (None, None, None)
    assert "cannot be read: " in source["statement"]
    assert b"revision unknown" in project.call("status").stdout
    assert b"cannot be read: " in project.call("--pin", "HEAD", "--", "true", status=125).stderr

@both
def test_another_users_repository_is_named_as_such_and_the_advice_works(project, repo, system):
    repo.git("submodule", "add", "-q", init(project, project.base / "leaf", FILES).dir, "leaf")
    repo.commit()
    mine = repo.dir.rename(project.base / "it's mine")
    project.dir.mkdir()
    project.env["GIT_CONFIG_GLOBAL"] = native(project, project.base / "global")
    foreign_owner(Repo(project, mine / "leaf"))
    foreign_owner(Repo(project, mine))
    statement = pin(project, cwd=mine)["statement"]
    assert "belongs to another user" in statement and "damaged" not in statement
    project.bare("sh", "-c", statement.split("`")[1], env={"PATH": "/usr/bin:/bin", "GIT_CONFIG_GLOBAL": str(project.base / "global")})
    source = pin(project, "--pin", "HEAD", cwd=mine)
    assert (source["dirty"], modules(source)) == (False, {"leaf": "matching"})

def numbered(*values, key="safe.directory"):
    return {"GIT_CONFIG_COUNT": str(len(values)), **{f"GIT_CONFIG_KEY_{n}": key for n in range(len(values))},
            **{f"GIT_CONFIG_VALUE_{n}": value for n, value in enumerate(values)}}

def safe(*values):
    return "[safe]\n" + "".join(f"directory = {value}\n" for value in values)

SYSTEM = {"GIT_CONFIG_NOSYSTEM": "0", "GIT_CONFIG_SYSTEM": "@/system"}

# Files in the home folder, variables, and whether git then reads the repository. @ is the home folder.
TRUST = {
    "global": ({".gitconfig": safe("/other", "@/project", "/another")}, {}, True),
    "another folder": ({".gitconfig": safe("@/proj", "@", "@/project/src")}, {}, False),
    "star": ({".gitconfig": safe("*")}, {}, True),
    "tilde": ({".gitconfig": safe("~/project")}, {}, True),
    "xdg": ({"config/git/config": safe("@/project")}, {}, True),
    "include": ({".gitconfig": "[include]\npath = more\n", "more": safe("*")}, {}, True),
    "reset after an include": ({".gitconfig": "[include]\npath = more\n" + safe(""), "more": safe("*")}, {}, False),
    "reset with no value": ({".gitconfig": safe("*") + "directory\n"}, {}, False),
    "set after a reset": ({".gitconfig": safe("", "@/project")}, {}, True),
    "named global": ({"named": safe("*")}, {"GIT_CONFIG_GLOBAL": "@/named"}, True),
    "replaced global": ({".gitconfig": safe("@/project"), "config/git/config": safe("*")}, {"GIT_CONFIG_GLOBAL": "/dev/null"}, False),
    "system": ({"system": safe("*")}, SYSTEM, True),
    "no system": ({"system": safe("*")}, {**SYSTEM, "GIT_CONFIG_NOSYSTEM": "true"}, False),
    "global resets system": ({"system": safe("*"), ".gitconfig": safe("")}, SYSTEM, False),
    "numbered": ({}, numbered("/other", "@/project", key="Safe.Directory"), True),
    "numbered reset": ({".gitconfig": safe("@/project")}, numbered(""), False),
    "numbered include": ({"more": safe("*")}, numbered("@/more", key="include.path"), True),
    "parameters": ({}, {"GIT_CONFIG_PARAMETERS": "'alias.x'='it'\\''s a' 'safe.directory'='@/project'"}, True),
    "old parameters": ({}, {"GIT_CONFIG_PARAMETERS": "'safe.directory=*'"}, True),
    "parameters reset": ({}, {**numbered("*"), "GIT_CONFIG_PARAMETERS": "'safe.directory'=''"}, False),
    "own config": ({"project/.git/config": safe("*")}, {}, False),
    "sudo": ({}, {"SUDO_UID": "12345"}, True),
    "sudo by a third user": ({}, {"SUDO_UID": "12346"}, False),
    "new git: subfolders": ({".gitconfig": safe("@/*")}, {}, True),
    "new git: subfolders of the top": ({".gitconfig": safe("/*")}, {}, True),
    "new git: other subfolders": ({".gitconfig": safe("@/proj/*", "@/project/*")}, {}, False),
}

def test_safe_directory_is_read_as_git_reads_it(project, repo):
    foreign_owner(repo)
    project.env.pop("SUDO_UID", None)
    for case, (config, variables, is_trusted) in TRUST.items():
        written = [project.write(project.base / name, text.replace("@", str(project.base))) for name, text in config.items()]
        env = {name: value.replace("@", str(project.base)) for name, value in variables.items()}
        if not case.startswith("new git"):
            assert (project.bare(GIT, "status", env=env, status=None).returncode == 0) is is_trusted, case
        result = project.call("--pin", "HEAD", "--", "true", env=env, status=None)
        assert (result.returncode, b"belongs to another user" in result.stderr) == ((0, False) if is_trusted else (125, True)), case
        for path in written:
            path.unlink()

@pytest.fixture
def unprivileged(project):
    prefix = ["/usr/bin/unshare", "--map-user=1000"] if os.getuid() == 0 else []
    require(project.bare(*prefix, "true", status=None).returncode == 0, "user namespaces are not allowed")
    project.program = [*prefix, *project.program]

def test_folders_that_cannot_be_listed(project, repo, unprivileged):
    repo.git("submodule", "add", "-q", init(project, project.base / "leaf", FILES).dir, "leaf")
    repo.commit()
    (repo.dir / "src").chmod(0o111)
    assert pin(project)["dirty"] is False
    (repo.dir / "leaf").chmod(0)
    source = pin(project)
    assert (source["dirty"], source["changed_during_build"], modules(source)) == (None, None, {"leaf": "unknown"})
    for name in "src", "leaf":
        (repo.dir / name).chmod(0o755)

def test_folders_too_deep_for_libgit2_hide_no_earlier_change(project, repo):
    repo.write("x/" * 110 + "deep.c", "")
    source = pin(project)
    assert (source["dirty"], files(source)) == (False, {"x/": "untracked"})
    repo.commit()
    assert pin(project)["dirty"] is None
    repo.write("a.c", "int longer;\n")
    assert pin(project)["dirty"] is True

def test_a_submodule_that_is_removed_during_the_build(project, repo):
    repo.git("submodule", "add", "-q", init(project, project.base / "leaf", FILES).dir, "leaf")
    repo.commit()
    start(project)
    repo.git("submodule", "deinit", "-q", "leaf")
    assert finish(project)["changed_during_build"] is True
    assert checks(project)["head-moved"]["summary"].startswith("HEAD of leaf was deleted")

def test_an_unreadable_file_hides_no_other_change(project, repo, unprivileged):
    for name in "a.c", "src/b.h":
        (repo.dir / name).chmod(0)
    source = pin(project)
    assert (source["dirty"], files(source)) == (None, {"a.c": "unreadable", "src/b.h": "unreadable"})
    repo.write("src/b.c", "int c;\n")
    source = pin(project)
    assert (source["dirty"], files(source)["src/b.c"], source["changed_during_build"]) == (True, "modified", False)

@both
@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_hides_counts_before_and_during_the_build(project, repo, system, flag):
    repo.git("update-index", flag, "a.c", "src/b.c")
    assert start(project)["dirty"] is False
    repo.write("a.c", "int b;\n")
    assert finish(project)["changes"][0].startswith("a.c changed")
    source = pin(project)
    assert (repo.git("status", "-s"), source["dirty"], files(source)) == ("", True, {"a.c": "modified, hidden from git"})
    assert b"+int b;" in patch(project)

@pytest.mark.parametrize("command", ["update-index --split-index", "sparse-checkout set --sparse-index other", None])
def test_an_index_that_libgit2_cannot_read_is_never_clean_and_never_falsely_dirty(project, repo, extensions, command):
    commit = repo.head()
    repo.git(*command.split()) if command else repo.write(".git/index", "DIRC and then nonsense, of some length")
    source = pin(project)
    assert (source["commit"], source["dirty"], files(source)) == (commit, None, {})
    assert b"state unknown" in project.call("status").stdout
    assert b"cannot be shown to be clean" in project.call("--pin", "HEAD", "--", "true", status=125).stderr
    repo.write("a.c", "int other;\n")
    source = pin(project)
    assert (source["dirty"], files(source)) == (True, {"a.c": "modified"})
    assert b"+int other;" in patch(project)

def test_sparse_and_partial_clones_and_hidden_edits(project, repo, extensions):
    repo.git("config", "uploadpack.allowfilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", "--sparse", f"file://{repo.dir}", project.base / "partial")
    partial = Repo(project, project.base / "partial")
    partial.git("update-index", "--index-version=4")
    assert not (partial.dir / "src").exists()
    source = pin(project, cwd=partial.dir)
    assert (source["commit"], source["dirty"]) == (repo.head(), False)
    partial.git("update-index", "--assume-unchanged", "a.c")
    partial.write("a.c", "int hidden;\n")
    assert files(pin(project, cwd=partial.dir)) == {"a.c": "modified, hidden from git"}

def test_a_missing_object_leaves_the_state_unknown(project, repo):
    tree = repo.git("rev-parse", "HEAD:src")
    (repo.dir / ".git/objects" / tree[:2] / tree[2:]).unlink()
    source = pin(project)
    assert (source["commit"], source["dirty"], source["changed_during_build"]) == (repo.head(), None, None)
    assert "cannot be listed" in source["statement"]

@both
def test_a_filter_is_never_run_and_never_guessed_at(project, repo, system):
    repo.git("config", "filter.big.clean", "touch ../ran; tr a-z A-Z")
    data = repo.write("data.bin", "abc\n")
    make_stale(data)
    repo.commit({".gitattributes": "*.bin filter=big\n"})
    (project.base / "ran").unlink()
    assert pin(project)["dirty"] is False
    data.touch()
    source = pin(project)
    assert (source["dirty"], files(source)) == (None, {"data.bin": "cannot be compared"})
    data.write_text("longer\n")
    assert (pin(project)["dirty"], patch(project)) == (True, b"")
    assert not (project.base / "ran").exists()

@both
@pytest.mark.parametrize("where", ["repository", "unseen"])
def test_converted_line_ends_are_no_change(project, repo, system, where):
    if where == "repository":
        repo.git("config", "core.autocrlf", "true")
        repo.git("config", "core.safecrlf", "true")
    (repo.dir / "a.c").unlink()
    repo.git("-c", "core.autocrlf=true", "checkout", "-q", "a.c")
    assert (repo.dir / "a.c").read_bytes() == b"int a;\r\n"
    make_stale(repo.dir / "a.c")
    assert pin(project)["dirty"] is False
    repo.write("src/b.c", "int b;\r\n")
    assert pin(project)["dirty"] is (False if where == "repository" else None if system == "windows" else True)
    repo.write("a.c", "int c;\r\n")
    assert files(pin(project))["a.c"] == "modified"

def test_a_conflict_is_named(project, repo):
    repo.git("checkout", "-q", "-b", "side")
    repo.commit({"a.c": "side\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"a.c": "main\n"})
    repo.git("merge", "side", status=1)
    assert files(pin(project)) == {"a.c": "conflicted"}

@both
def test_changes_during_the_build(project, repo, system):
    first = repo.head()
    repo.write("src/b.c", "int dirty;\n")
    assert start(project)["changed_during_build"] is False
    repo.write("src/b.c", "int dirty;\n")
    repo.write("untracked.o", "")
    source = finish(project)
    assert (source["changed_during_build"], checks(project)) == (False, {})
    assert source["changes"][0].startswith("src/b.c was touched")

    start(project)
    repo.write("README.md", "more words\n")
    assert finish(project)["changed_during_build"] is True
    assert {name: check["level"] for name, check in checks(project).items()} == {"source-edited": "info"}

    start(project)
    repo.write("src/b.c", "int DIRTY;\n")
    (repo.dir / "src/b.h").unlink()
    second = repo.commit(subject="meanwhile")
    until(lambda: "head-moved" in checks(project))
    source = finish(project)
    assert (source["commit"], source["changed_during_build"]) == (first, True)
    assert files(source) == {"README.md": "modified", "src/b.c": "modified", "untracked.o": "untracked"}
    assert b"+int dirty;" in patch(project)
    found = checks(project)
    assert f"HEAD moved from {first[:7]} (main) to {second[:7]} (main)" in found["head-moved"]["summary"]
    assert [line.split(",")[0] for line in found["source-changed"]["evidence"].splitlines()] == ["src/b.c changed", "src/b.h was deleted"]
    assert found["head-moved"]["level"] == found["source-changed"]["level"] == "warning"

@both
@pytest.mark.parametrize("index", ["fresh", "stale", "split"])
def test_changes_are_seen_whatever_git_does_to_the_index_meanwhile(project, repo, extensions, system, index):
    repo.commit({name: "one\n" for name in ("restored.c", "staged.c", "removed.c", "touched.c", "uncached.c", "old_time.c")})
    repo.write("restored.c", "two\n")
    if index == "stale":
        make_stale(*repo.dir.glob("*.c"))
    elif index == "split":
        repo.git("update-index", "--split-index")
    assert files(start(project)) == {"restored.c": "modified"}
    repo.git("checkout", "restored.c")
    repo.write("staged.c", "two\n")
    repo.write("new.c", "")
    repo.git("add", "staged.c", "new.c")
    repo.git("rm", "-q", "removed.c")
    repo.git("rm", "-q", "--cached", "uncached.c")
    repo.write("touched.c", "one\n")
    os.utime(repo.write("old_time.c", "two\n"), (2e8, 2e8))
    repo.git("status")
    assert [change.split(",")[0] for change in finish(project)["changes"]] == [
        "old_time.c changed", "removed.c was deleted", "restored.c changed", "staged.c changed", "touched.c was touched"]

def test_the_graph_tells_inputs_from_other_files(project, repo):
    notes = {"src/LICENSE", "docs/a/b.png", ".github/ci.yml", "src/app.egg-info/SOURCES.txt"}
    scripts = {"docs/CMakeLists.txt", "src/notes.py", "src/docs/table.txt"}
    repo.commit(dict.fromkeys(notes | scripts, ""))
    repo.commit({"a.c": '#include "src/part.c"\n', "src/part.c": "\n", "docs/built.md": "\n", "out/keep": "",
                 "test/test_ops.py": "\n", "test/data.txt": "\n", "test/common.h": "\n"})
    wait = f"until [ -e {project.base}/go ]; do sleep 0.02; done"
    project.write("out/build.ninja", manifest(("a.o", "cc -MD -MF a.d -c ../a.c", "../a.c", "deps = gcc", "depfile = a.d"),
                                              ("page", wait, "../docs/built.md ../test/data.txt a.o")))
    project.detach("--", "ninja", "-C", "out")
    scanned(project)
    project.await_step("page")
    for name in "src/part.c", "src/b.c", "src/b.h", "docs/built.md", "README.md", "test/test_ops.py", "test/data.txt", "test/common.h", *notes, *scripts:
        repo.write(name, "/* edited */\n")
    finish(project)
    named = lambda check: {line.split()[0] for line in checks(project)[check]["evidence"].splitlines()}
    assert named("source-changed") == {"src/part.c", "src/b.h", "docs/built.md", "test/data.txt", "test/common.h", *scripts}
    assert named("source-edited") == {"src/b.c", "README.md", "test/test_ops.py", *notes}

@pytest.fixture
def large(project, repo):
    """Too large for the build to wait for."""
    repo.commit({f"many/{n // 100}/a-file-with-a-long-name-{n}.c": f"{n % 3}\n" for n in range(3000)})
    return repo

def test_a_build_that_outruns_the_scan_gets_a_true_statement(project, large):
    first = large.head()
    other = large.git("commit-tree", "-p", first, "-m", "other", "HEAD^{tree}")
    done = project.watch("sh", "-c", f"echo more >> a.c; echo {other} > .git/refs/heads/main; rm src/b.c")
    source = project.status()["source"]
    assert (source["commit"], source["changed_during_build"], patch(project)) == (first, True, b"")
    assert source["dirty"] is not True
    assert b"HEAD moved from" in done.stderr and "a.c changed" in checks(project)["source-changed"]["evidence"]

def test_a_large_tree_is_watched_to_the_end(project, large):
    assert start(project)["dirty"] is False
    for n in range(600):
        large.write(f"many/{n // 100}/a-file-with-a-long-name-{n}.c", "other\n")
    source = finish(project)
    assert (source["dirty"], source["changed_during_build"], source["changes"][-1]) == (False, True, "100 more files changed.")
    assert "(599 more like it)" in checks(project)["source-changed"]["summary"]

def test_a_source_folder_that_is_learnt_late(project):
    lists = {"CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(p NONE)\n", "a.c": "\n"}
    init(project, project.dir, {"unrelated": ""})
    other = init(project, project.base / "other", lists)
    project.bare("cmake", "-S", other.dir, "-B", "out", "-G", "Ninja")
    project.watch("ninja", "-C", "out")
    source = project.status()["source"]
    assert (source["root"], source["commit"], source["dirty"]) == (str(other.dir), other.head(), False)

    project.watch("sh", "-c", f"echo more >> {other.dir}/a.c; ninja -C out")
    source = project.status()["source"]
    assert (source["dirty"], source["changed_during_build"]) == (None, True)

    project.watch("sh", "-c", f"echo > {other.dir}/a.c; ninja -C out")
    source = project.status()["source"]
    assert (source["dirty"], files(source)) == (None, {"a.c": "touched as the build started"})

    shutil.rmtree(other.dir / ".git")
    project.watch("ninja", "-C", "out")
    assert project.status()["source"]["commit"] is None

@both
def test_a_source_folder_that_the_repository_does_not_track(project, repo, system):
    repo.write("out/unpacked/a.c", "")
    repo.commit({"src/inner/a.c": ""})
    assert pin(project, cwd=repo.dir / "out")["dirty"] is False
    assert pin(project, "--source", "src/inner")["dirty"] is False
    source = pin(project, "--source", "out/unpacked")
    assert (source["dirty"], source["statement"]) == (None, "The source is in out/unpacked, where the repository tracks nothing.")
    project.call("--pin", "HEAD", "--source", "out/unpacked", "--", *nothing(project), status=125)

XPU = "third_party/torch-xpu-ops"

@pytest.fixture
def torch(project, repo):
    """A project that gets torch-xpu-ops as PyTorch does. Returns the pinned commit."""
    ops = init(project, project.base / "ops", {"kernel.cpp": "one\n"})
    pinned = ops.head()
    ops.commit({"kernel.cpp": "two\n"})
    lists = f"""cmake_minimum_required(VERSION 3.20)
project(torch NONE)
execute_process(COMMAND sh -c "until [ -e {project.base}/configure ]; do sleep 0.02; done")
set(ops ${{CMAKE_SOURCE_DIR}}/{XPU})
file(STRINGS third_party/xpu.txt commit)
if(NOT EXISTS ${{ops}}/.git)
  execute_process(COMMAND {GIT} clone -q {ops.dir} ${{ops}})
endif()
execute_process(COMMAND {GIT} -C ${{ops}} checkout -q ${{commit}})
add_custom_target(step ALL COMMAND sh -c "until [ -e {project.base}/go ]; do sleep 0.02; done" VERBATIM)
"""
    repo.commit({"third_party/xpu.txt": pinned + "\n", ".gitignore": f"out/\n{XPU}\n", "CMakeLists.txt": lists})
    return pinned

@pytest.mark.parametrize("cloned", [False, True])
def test_the_clone_that_configure_makes_or_moves(project, repo, torch, cloned):
    if cloned:
        repo.git("clone", "-q", project.base / "ops", XPU)
    project.detach("--", "sh", "-c", "cmake -B out -G Ninja && ninja -C out")
    assert modules(scanned(project)) == {XPU: "moved" if cloned else "not checked out"}
    if cloned:
        mine = repo.at(XPU).head()
        assert f"configure will move {XPU} away from {mine[:7]} (main)" in checks(project)["pinned-clone"]["summary"]
    (project.base / "configure").touch()
    until(lambda: modules(project.status()["source"]) == {XPU: "matching"}, project.status)
    source = finish(project)
    assert (source["modules"][0]["commit"], source["dirty"], source["changed_during_build"]) == (torch, False, False)
    assert set(checks(project)) == ({"pinned-clone"} if cloned else set())
    assert not cloned or mine in checks(project)["pinned-clone"]["fix"]

@both
def test_nested_clones(project, repo, torch, system):
    repo.git("clone", "-q", project.base / "ops", XPU)
    fetched = init(project, repo.dir / "out/_deps/thing-src", {"thing.c": "\n"})
    fetched.write("thing.c", "patched\n")
    source = pin(project)
    assert (modules(source), source["dirty"]) == ({XPU: "moved", "out/_deps/thing-src": "dirty"}, True)
    assert f"but third_party/xpu.txt names {torch[:7]}" in checks(project)["pinned-clone"]["summary"]
    repo.at(XPU).git("checkout", "-q", torch)
    for text in torch.encode(), f"{torch}\r\n".encode("utf-16"), f"{torch[:12].upper()} \r\n".encode("utf-8-sig"):
        repo.commit({"third_party/xpu.txt": text})
        source = pin(project)
        assert (modules(source)[XPU], source["dirty"], checks(project)) == ("matching", False, {})
    repo.write(f"{XPU}/kernel.cpp", "mine\n")
    assert files(pin(project)) == {f"{XPU}/kernel.cpp": "modified"}

@both
def test_pin_refuses_any_other_tree(project, repo, system):
    repo.git("tag", "-a", "v1", "-m", "one")
    first, second = repo.head(), repo.commit({"a.c": "2\n"})

    def refusal(revision, **how):
        return project.call("--pin", revision, "--", *nothing(project), status=125, **how).stderr.decode()

    assert f"HEAD is at {second[:7]} (main), not at {first[:7]}" in refusal("v1")
    assert "names no commit" in refusal("v2") and "names no commit" in refusal("HEAD:a.c")
    assert "is not in a git repository" in refusal("HEAD", cwd=project.base)
    repo.write("src/b.c", "edited\n")
    assert "not clean: src/b.c (modified)" in refusal(second)
    assert project.json("runs") == []
    repo.git("checkout", "-qf", "v1")
    repo.write("untracked", "")
    for revision in "v1", first[:8], "main~1":
        assert pin(project, "--pin", revision, "--source", native(project, repo.dir), cwd=project.base)["commit"] == first

@pytest.mark.parametrize("depth", [(), ("--depth=1",)])
def test_diff_lists_the_commits_between_two_runs(project, depth):
    origin = init(project, project.base / "origin", FILES)
    origin.commit(subject="before")
    origin.git("clone", "-q", *depth, f"file://{origin.dir}", project.dir)
    repo = Repo(project, project.dir)
    pin(project)
    old = project.status()["id"]
    commits = [repo.commit(subject=f"step {n}") for n in range(2)]
    pin(project)
    text = project.call("diff", old, project.status()["id"]).stdout.decode()
    assert text.index(f"{commits[1][:7]} step 1") < text.index(f"{commits[0][:7]} step 0")

def test_doctor_names_a_missing_submodule(project, repo):
    repo.git("submodule", "add", "-q", init(project, project.base / "leaf", FILES).dir, "leaf")
    repo.commit()
    repo.git("submodule", "deinit", "-q", "leaf")
    found = json.loads(project.call("doctor", "--json", status=None).stdout)["checks"]
    assert [check["summary"] for check in found if check["id"] == "submodule-missing"] == ["submodule leaf is not checked out"]

def test_an_inspector_that_dies_leaves_no_claim_of_no_change(project, repo):
    start(project)
    run = project.status()["run_dir"].encode()
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cmdline").read_bytes().split(b"\0")[1:3] == [b"__inspector", run]:
                os.kill(int(process.name), 9)
        except OSError:
            pass
    source = finish(project)
    assert (source["dirty"], source["changed_during_build"]) == (False, None)

def test_the_header_and_the_view(project, repo, terminal):
    leaf = init(project, project.base / "leaf", {"leaf.c": "one\n"})
    repo.git("submodule", "add", "-q", leaf.dir, "leaf")
    commit = repo.commit(subject="a \x1b[2Jsubject")
    repo.git("submodule", "deinit", "-q", "leaf")
    repo.write("a.c", "int edited;\n")
    start(project)
    window = terminal("open", size=(100, 40))
    window.shows(f"{commit[:7]} (main, 1 modified)")
    window.press("8")
    window.shows(commit, "a subject", "modified   a.c", "not checked out", "--recursive", "+int edited;", "no change seen so far")
    repo.write("src/b.h", "edited\n")
    finish(project)
    window.shows("changed since", "During the build", "src/b.h changed")
