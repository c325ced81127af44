"""What a report and an export take from a build folder, its files and its repository has nothing private in it,
and stays text."""
import json
import random
import re
import zipfile

import pytest
from following import block, follow, report
from harness import PLAIN_COMPILERS
from test_report_steps import CMAKE, MESON, clone, cmake, failure_in

TOKEN = "q7Zk2Lm9Xw4Rt8Vb3Nc6Hy1P"


def shared(project):
    """All that a user may hand over with the default settings."""
    project.call("export", "-o", project.base / "run.zip")
    with zipfile.ZipFile(project.base / "run.zip") as archive:
        files = [archive.read(name).decode("latin-1") for name in archive.namelist()]
    return "\n".join([report(project), report(project, "--short"), report(project, "--format", "html"), *files])


def assert_hidden(project, words):
    assert not re.findall(f".{{0,40}}(?:{words})", shared(project))


def test_options_of_an_earlier_configure(project):
    clone(project, {"CMakeLists.txt": CMAKE + 'set(UPLOAD "$ENV{STORE_TOKEN}" CACHE STRING "")\n'})
    cmake(project, "-DSIDES=6", "-DTRIPLE=Clang17_x86_64-pc-windows-msvc", "-DFROM=git@example.org:a/b", "-DDB_PASSWORD=fig", "-DSIGN_KEY:STRING=plum jam", f"-DMAPS={TOKEN}",
          "-DMIRROR=https://bob:quince@example.org/x", "-DEXTRA=a;API_TOKEN=damson-cheese;b", env={"STORE_TOKEN": TOKEN[::-1]})
    project.watch("ninja", "-C", "build", status=1)
    assert_hidden(project, f"=fig|plum|jam|{TOKEN}|{TOKEN[::-1]}|quince|damson")
    assert all(word in report(project) for word in ("-DSIDES=6", "Clang17_x86_64-pc", "git@example.org:a/b"))


def test_a_finding_that_quotes_the_cache(project):
    clone(project, {"CMakeLists.txt": CMAKE + 'set(MAPS "" CACHE STRING "")\n'})
    cmake(project, f"-DMAPS={TOKEN}", "-DPACKAGER=ada@example.org", f"-DCMAKE_C_FLAGS=-DMAPS={TOKEN}")
    result = project.watch("ninja", "-C", "build", "missing", env={"CC": "clang", "CFLAGS": "-DA=\x1b]0;title\x07"}, status=1)
    assert b"asked for" in result.stderr and b"\x1b]0;title" not in result.stderr
    assert "asked for" in report(project)
    assert_hidden(project, f"ada@|{TOKEN[:10]}")


def test_a_cache_that_has_copied_who_you_are(project):
    clone(project, {"CMakeLists.txt": CMAKE + 'set(PACKAGER "$ENV{DEBFULLNAME} <$ENV{EMAIL}>" CACHE STRING "")\n'})
    env = {"EMAIL": "ada@example.org", "DEBFULLNAME": "Ada Quill"}
    cmake(project, "-DSIDES=6", env=env)
    project.watch("ninja", "-C", "build", env=env, status=1)
    assert_hidden(project, "ada@|Quill")


def test_pytorch_copies_the_variables_of_a_ci_service_to_its_cache(project):
    clone(project, {"CMakeLists.txt": CMAKE, "tools/build_pytorch_libs.py": "",
                    "setup.py": "import os, sys\nsys.exit(os.system('ninja -C build') != 0)\n"})
    cmake(project, "-DBUILD_REQUESTEDFOREMAIL=ada@example.org", "-DUSE_ROUND=1")
    project.watch("python3", "setup.py", status=1)
    assert_hidden(project, "ada@")
    assert "export USE_ROUND=1" in report(project)


@pytest.mark.parametrize("text", [f"set(MAPS {TOKEN})\n", "set(SIDES 6) # my login is ada, plum\n",
                                  'set(MIRROR "https://ada:plum@example.org/x")\n'])
def test_the_text_of_a_toolchain_file(project, text):
    clone(project, {"CMakeLists.txt": CMAKE})
    project.write("own.cmake", text)
    cmake(project, "--toolchain", "own.cmake")
    project.watch("ninja", "-C", "build", status=1)
    assert_hidden(project, f"{TOKEN}|plum")


def test_a_file_that_was_given_as_a_toolchain_file_by_mistake(project):
    clone(project, {"CMakeLists.txt": CMAKE})
    project.write(project.base / "notes.txt", "Dear diary\nthe door opens with plum\n")
    project.watch("cmake", "-B", "build", "--toolchain", project.base / "notes.txt", status=1)
    assert_hidden(project, "plum")


def test_only_the_presets_in_use_are_written(project):
    clone(project, {"CMakeLists.txt": CMAKE})
    project.write("CMakeUserPresets.json", json.dumps({"version": 3, "vendor": {"editor": {"machine": "plum"}}, "configurePresets": [
        {"name": "base", "hidden": True, "generator": "Ninja", "binaryDir": "build", "cacheVariables": {"SIDES": "6"}},
        {"name": "mine", "inherits": ["base"], "description": "Ask plum", "environment": {"EMAIL": "ada@example.org", "CFLAGS": "-DFLAG=1"}},
        {"name": "customer", "cacheVariables": {"CUSTOMER": "plum"}}],
        "buildPresets": [{"name": "quick", "configurePreset": "mine"}, {"name": "plum", "configurePreset": "customer"}]}))
    project.watch("sh", "-c", "cmake --preset mine >/dev/null && cmake --build --preset quick", status=1)
    assert_hidden(project, "plum|ada@")
    assert failure_in(follow(project, report(project))) == "got 0 6 1 NDEBUG __clang__ end"


def test_a_variable_that_held_a_token_in_the_last_good_run(project):
    clone(project, {"Makefile": "all:\n\t@test $(STORE) != local\n"})
    project.watch("make", env={"STORE": TOKEN})
    project.watch("make", env={"STORE": "local"}, status=2)
    assert_hidden(project, TOKEN)


def test_the_home_folder_and_its_user_in_files_links_and_options(project):
    clone(project, {"CMakeLists.txt": CMAKE})
    home = project.base / "people/marigold"
    env = {"HOME": str(home), "USER": "marigold"}
    project.write(home / "sdk/own.cmake", f'set(SDK "{home}/sdk")\nset(OWNER marigold)\n')
    (home / "out").mkdir()
    (home / "tree").symlink_to(project.dir)
    (project.dir / "build").symlink_to(home / "out")
    cmake(project, "--toolchain", home / "sdk/own.cmake", f"-DDATA={home}/tree/data", f"-DMORE=x:{home}/more", env=env)
    project.watch("ninja", "-C", "build", env=env, status=1)
    assert_hidden(project, "marigold")


def test_a_shortened_command_has_no_piece_of_a_secret(project):
    words = [f"--pad{at}={'x' * at}{TOKEN}{'y' * 700}{TOKEN}{'z' * (at - 100)}" for at in range(275, 300, 5)]
    project.write("build.ninja", f"rule cc\n  command = cc -c gone.c {' '.join(words)}\nbuild a.o: cc\n")
    project.watch("ninja", env={"STORE_TOKEN": TOKEN}, status=1)
    assert "characters cut" in report(project)
    assert_hidden(project, f"{TOKEN[:6]}|{TOKEN[-6:]}")


def test_a_fork_and_commits_that_were_never_pushed(project):
    clone(project, {})
    project.bare("git", "remote", "add", "fork", "https://ada:plum@example.org/demo?private=quince")
    project.bare("git", "commit", "--allow-empty", "-m", "Try")
    project.bare("git", "update-ref", "refs/remotes/fork/try", "HEAD")
    project.write("main.c", "damson\n")
    project.bare("git", "commit", "-am", "Use API_TOKEN=medlar-jelly ``` <img src=x> @ada #12 \x1b]0;x\x07")
    project.watch("false", status=1)
    assert_hidden(project, "plum|quince|damson|medlar")
    page = report(project, "--format", "html")
    assert "example.org/demo" in page and "<img" not in page and "\x1b" not in page
    assert not re.search("@ada|#12", re.sub("<code.*?</code>", "", page, flags=re.S))


def test_the_alias_of_a_remote_is_spelled_out_without_its_password(project):
    clone(project, {})
    project.bare("git", "config", "url.https://other.example.org/.insteadOf", "w")
    project.bare("git", "config", "url.https://ada:plum@example.org/Team/.insteadOf", "work:")
    project.bare("git", "remote", "set-url", "origin", "work:demo")
    project.watch("false", status=1)
    assert "git clone https://example.org/Team/demo " in report(project)
    assert_hidden(project, "plum")


def test_a_machine_file_keeps_its_indented_lines(project):
    clone(project, MESON)
    project.env.update(PLAIN_COMPILERS)
    project.write("own.ini", "[built-in options]\nc_args = ['-DNDEBUG=2',\n    '-DFLAG=$(touch>ran)']\n")
    project.bare("meson", "setup", "out", "--native-file", "own.ini")
    project.watch("ninja", "-C", "out", status=1)
    assert failure_in(follow(project, report(project))) == "got 0 4 $(touch>ran) 2 __clang__ end"
    assert not list(project.base.rglob("ran"))


def test_a_here_document_is_not_taken_for_assignments(project):
    clone(project, {"CMakeLists.txt": CMAKE})
    cmake(project, "-DNOTE=$(touch ran)")
    project.watch("sh", "-c", "cat >notes <<END\nNOTE=new\nEND\nNOTE=newer ninja -C build", status=1)
    text = report(project)
    follow(project, text)
    assert "\nNOTE=new\n" in block(text, "sh") and "newer" not in block(text, "sh")
    assert not list(project.base.rglob("ran"))


def test_a_folder_is_not_taken_for_an_option(project):
    clone(project, {})
    project.bare("git", "clone", "https://github.com/example/shapes", "./--bare")
    project.watch("sh", "-c", "cat ./--bare/shapes.h; false", status=1)
    assert "int area" in follow(project, report(project))


def damaged(value, chance):
    if chance.random() < 0.08:
        return chance.choice([None, "", "/", "..", "-x", "<img src=x>\n```\n@ada", -1, 2**62, True, [], [None, 1], {}, {"": []}])
    if isinstance(value, dict):
        return {key: damaged(item, chance) for key, item in value.items()}
    return [damaged(item, chance) for item in value] if isinstance(value, list) else value


def test_damaged_documents_still_give_a_report(project):
    clone(project, {"CMakeLists.txt": CMAKE})
    project.write("own.cmake", "set(ROUND ON)\n")
    (project.base / "link").symlink_to(project.dir)
    cmake(project, "--toolchain", "own.cmake", "-DSIDES=6")
    project.write("main.c", "int a;\n")
    project.watch("ninja", "-C", project.base / "link/build")
    project.write("main.c", "#error b\n")
    for folder in "third_party/shapes", ".":
        project.bare("git", "-C", folder, "commit", "--allow-empty", "-am", "Try")
    project.watch("ninja", "-C", project.base / "link/build", env={"CC": "clang"}, status=1)

    folder = next(project.base.glob("home/runs/*/report.md")).parent
    stored = {path: json.loads(path.read_text()) for path in folder.glob("*.json") if path.stem in ("report", "source", "looks")}
    for seed in range(20):
        for path, document in stored.items():
            path.write_text(json.dumps(damaged(document, random.Random(f"{seed}{path.name}"))))
        page = report(project, "--format", "html", "--include-patch" if seed % 4 else "--short")
        assert "Build fails" in page and "<img" not in page
