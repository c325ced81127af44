"""What a cause says has changed since its step last passed."""
import json
import os
import time
import zipfile

import pytest

from harness import PLAIN_COMPILERS, both, manifest
from repositories import init

NINJA = """rule cc
  command = gcc -Iinc $flags -MD -MF $out.d -c $in -o $out
  depfile = $out.d
  deps = gcc
rule link
  command = gcc $in -o $out
build main.o: cc main.c
build size.o: cc size.c
build other.o: cc other.c
build app: link main.o size.o other.o
"""
MAKEFILE = "CPPFLAGS = -Iinc\napp: main.o size.o other.o\n\t$(CC) $^ -o $@\nmain.o: inc/size.h inc/deep.h\n"
CMAKE = """cmake_minimum_required(VERSION 3.16)
project(p C)
include(options.cmake)
add_executable(app main.c size.c other.c)
target_include_directories(app PRIVATE inc)
"""
FILES = {
    "build.ninja": NINJA, "Makefile": MAKEFILE, "CMakeLists.txt": CMAKE, "options.cmake": "set(A 1)\n", "unused.cmake": "",
    "meson.build": "project('p', 'c')\nexecutable('app', 'main.c', 'size.c', 'other.c', include_directories: 'inc')\n",
    ".gitignore": "*.o\n*.d\napp\n.ninja_*\n/b/\n", "README": "",
    "main.c": '#include "size.h"\n#ifdef NEVER\n#include "never.h"\n#endif\nint main(void) { return size() + LIMIT; }\n',
    "size.c": "int size(void) { return 0; }\n", "other.c": "int other;\n", "inc/never.h": "",
    "inc/size.h": '#ifndef SIZE_H\n#define SIZE_H\n#include "deep.h"\nint size(void);\n#endif\n',
    "inc/deep.h": "#define LIMIT 1\n",
}
RENAMED = {"inc/deep.h": "#define MOST 1\n"}
TOOLS = {
    "ninja": (None, ["ninja"]), "make": (None, ["make"]), "silent make": (None, ["make", "-s"]),
    "gcc": (None, ["gcc", "-Iinc", "main.c", "size.c", "other.c", "-o", "app"]),
    "cmake ninja": (["cmake", "-B", "b", "-G", "Ninja"], ["cmake", "--build", "b"]),
    "cmake make": (["cmake", "-B", "b"], ["cmake", "--build", "b"]),
    "meson": (["meson", "setup", "b"], ["meson", "compile", "-C", "b"]),
}


@pytest.fixture
def repo(project):
    return init(project, project.dir, FILES)


def passes(project, *command, env=None):
    project.call("--plain", "--", *command or ["ninja"], env=env)
    return project.status()["id"]


def advice_of(project, *command, env=None):
    assert project.call("--plain", "--", *command or ["ninja"], status=None, env=env).returncode != 0
    return project.json("explain")["causes"][0]["advice"] or ""


def changes(project, *command, env=None):
    lines = advice_of(project, *command, env=env).splitlines()
    return "\n".join(line for line in lines if line.startswith(("Since ", "Also, ")))


def facts(project):
    looks = json.loads((project.base / "home/runs" / project.status()["id"] / "looks.json").read_text())
    return {fact for look in looks["looks"] for fact in (look["facts"] or "").split()}


def prepare(project, tool):
    configure, build = TOOLS[tool]
    if tool == "meson":
        project.env.update(PLAIN_COMPILERS)
    if configure:
        project.bare(*configure)
    return build


@pytest.mark.parametrize("tool", TOOLS)
def test_the_commit_and_no_innocent_one(project, repo, tool):
    build = prepare(project, tool)
    passed = passes(project, *build)
    repo.commit({"other.c": "int other, LIMIT;\n", "inc/never.h": "#undef LIMIT\n"}, "Innocent")
    guilty = repo.commit(RENAMED, "Rename the limit")
    repo.commit({"README": "LIMIT\n", "unused.cmake": "# x\n"}, "Innocent too")
    os.utime(project.dir / "main.c")
    said = changes(project, *build)
    assert said.endswith(f'(run {passed}): commit {guilty[:7]} "Rename the limit" changed inc/deep.h.') and "\n" not in said
    assert "inputs-changed" in facts(project) and "file-edited" not in facts(project)


@pytest.mark.parametrize("tool", TOOLS)
def test_link_names_the_source_that_had_the_symbol(project, repo, tool):
    build = prepare(project, tool)
    passes(project, *build)
    repo.commit({"other.c": "int other, more;\n", "unbuilt.txt": "size\n"}, "Innocent")
    guilty = repo.commit({"size.c": "int length(void) { return 0; }\n"}, "Rename")
    said = changes(project, *build)
    assert said.endswith(f'commit {guilty[:7]} "Rename" changed size.c.') and "\n" not in said


def test_it_is_in_the_verdict_and_the_report(project, repo):
    passed = passes(project)
    repo.write("main.c", FILES["main.c"].replace("LIMIT", "LIMT"))
    verdict = project.call("--plain", "--", "ninja", status=1).stderr.decode()
    for text in verdict, project.call("explain").stdout.decode():
        assert f"(run {passed}): an uncommitted edit changed main.c." in " ".join(text.split())
    assert f"(run `{passed}`, at the same commit):\n\n  - an uncommitted edit changed main.c\n" in project.call("report").stdout.decode()
    assert "file-edited" in facts(project)


@pytest.mark.parametrize("is_committed", [False, True])
def test_an_edit_that_had_passed_is_innocent(project, repo, is_committed):
    repo.write("main.c", FILES["main.c"] + "int fine;\n")
    passes(project)
    repo.write("main.c", FILES["main.c"] + "int fine;\n")
    if is_committed:
        repo.commit({}, "Innocent")
    repo.write("inc/deep.h", "")
    assert changes(project).endswith("): an uncommitted edit changed inc/deep.h.")
    assert "file-edited" not in facts(project)


def test_an_emptied_file_is_in_the_patch(project, repo):
    repo.write("inc/deep.h", "")
    repo.write("new.h", "")
    repo.git("add", "new.h")
    advice_of(project)
    repo.git("reset", "-q", "--hard")
    repo.git("apply", project.base / "home/runs" / project.status()["id"] / "source.patch")
    assert project.read("inc/deep.h") == project.read("new.h") == ""


def test_an_edit_that_is_undone(project, repo):
    repo.commit(RENAMED)
    repo.write("inc/deep.h", FILES["inc/deep.h"])
    passes(project)
    repo.git("checkout", "inc/deep.h")
    assert changes(project).endswith("an uncommitted edit of inc/deep.h was undone.")


def test_of_two_commits_to_one_file_the_one_about_the_error(project, repo):
    passes(project)
    guilty = repo.commit(RENAMED, "Rename")
    repo.commit({"inc/deep.h": "#define LEAST 0\n#define MOST 1\n"}, "Innocent")
    said = changes(project)
    assert guilty[:7] in said and "Innocent" not in said and "other changes too" in said


def test_the_errors_own_file_comes_first(project, repo):
    passes(project)
    repo.commit({"inc/deep.h": "#define LIMIT 1\nint unused;\n"}, "Header")
    repo.write("main.c", FILES["main.c"] + "int (;\n")
    assert changes(project).endswith("): an uncommitted edit changed main.c. Its inputs had other changes too.")


def test_of_two_commits_the_one_that_wrote_the_errors_line(project, repo):
    passes(project)
    guilty = repo.commit({"other.c": "int other;\nint broken[-1 + ];\n"}, "Break")
    repo.commit({"other.c": "int first;\nint other;\nint broken[-1 + ];\n"}, "Innocent")
    said = changes(project)
    assert guilty[:7] in said and "Innocent" not in said


@pytest.mark.parametrize("comment", ["// LIMIT\n", "/* A\n * LIMIT */\n\n", "\r\n"])
def test_a_comment_is_innocent(project, repo, comment):
    passes(project)
    repo.commit({"inc/size.h": comment + FILES["inc/size.h"]}, "Innocent")
    guilty = repo.commit(RENAMED, "Rename")
    repo.commit({"inc/deep.h": comment + RENAMED["inc/deep.h"]}, "Innocent too")
    repo.write("main.c", comment + FILES["main.c"])
    assert changes(project).endswith(f'): commit {guilty[:7]} "Rename" changed inc/deep.h.')


@pytest.mark.parametrize("before, after", [
    ("int f(int a) { switch (a) {\ncase 0: a++;\n/* fall through */\ncase 1: a++; } return a; }\n",
     "int f(int a) { switch (a) {\ncase 0: a++;\ncase 1: a++; } return a; }\n"),
    ('#define S "//"\nchar a[2] =\nS;\n', '#define S "// longer"\nchar a[2] =\nS;\n'),
    ("int other;\n", "int other;\n/*\n"),
], ids=range(3))
def test_what_only_looks_like_a_harmless_comment(project, repo, before, after):
    repo.commit({"build.ninja": "flags = -Werror -Wimplicit-fallthrough\n" + NINJA, "other.c": before})
    passes(project)
    guilty = repo.commit({"other.c": after}, "Tidy")
    assert guilty[:7] in changes(project)


@pytest.mark.parametrize("kind", ["STATIC", "SHARED"])
def test_the_commit_that_dropped_a_source_from_a_library(project, repo, kind):
    lists = CMAKE.replace("size.c other.c)", f")\nadd_library(parts {kind} %s other.c)\ntarget_link_libraries(app parts)")
    repo.commit({"CMakeLists.txt": lists % "size.c"})
    build = prepare(project, "cmake ninja")
    passes(project, *build)
    guilty = repo.commit({"CMakeLists.txt": lists % ""}, "Tidy")
    repo.commit({"CMakeLists.txt": lists % "" + "set(B 1)\n", "options.cmake": "set(A 2)\n"}, "Innocent")
    said = changes(project, *build)
    assert f'commit {guilty[:7]} "Tidy" changed CMakeLists.txt.' in said and "Innocent" not in said


def follow(project, advice, build):
    commands = [line[2:] for line in advice.splitlines() if line.startswith("  ")]
    assert commands and "apt" not in advice, advice
    project.bare("sh", "-ec", "\n".join([*commands, build]))


def test_a_deleted_header_is_restored_and_not_installed(project, repo):
    repo.commit({"inc/lz4frame.h": "", "other.c": '#include "lz4frame.h"\n'})
    passes(project)
    (project.dir / "inc/lz4frame.h").unlink()
    advice = advice_of(project)
    assert "A search" not in advice
    follow(project, advice, "ninja")


@pytest.mark.parametrize("variable, value, line", [
    ("CPATH", "%s", "cc -c uses.c"), ("CFLAGS", "-I%s", "cc $(CFLAGS) -c uses.c"),
    ("LIBRARY_PATH", "%s", "cc -Iinc main.c size.c -lextra"), ("PATH", "%s:/usr/bin:/bin", "generate-it"),
], ids=range(4))
def test_it_is_in_the_folder_that_the_last_pass_had(project, repo, variable, value, line):
    kit = project.base / "kit"
    kit.mkdir()
    (kit / "lz4frame.h").write_text("")
    (kit / "libextra.a").write_text("!<arch>\n")
    (kit / "generate-it").symlink_to("/bin/true")
    repo.commit({"uses.c": "#include <lz4frame.h>\n", "Makefile": f"all:\n\t{line}\n"})
    passes(project, "make", env={variable: value % kit})
    advice = advice_of(project, "make")
    assert f"is in {kit}, which" in advice
    follow(project, advice, "make")


def test_a_package_that_the_last_configure_found_through_a_variable(project, repo):
    project.write("../kit/lib/cmake/Kit/KitConfig.cmake", "")
    repo.commit({"CMakeLists.txt": "cmake_minimum_required(VERSION 3.16)\nproject(p NONE)\nfind_package(Kit REQUIRED)\n"})
    passes(project, "cmake", "-B", "b", env={"CMAKE_PREFIX_PATH": str(project.base / "kit")})
    project.bare("rm", "-r", "b")
    advice = advice_of(project, "cmake", "-B", "b")
    follow(project, advice.partition("Install")[0], "cmake -B b")


def test_make_has_no_rule_for_the_object_of_a_deleted_source(project, repo):
    passes(project, "make")
    project.bare("rm", "size.c", "size.o")
    assert changes(project, "make").endswith("an uncommitted edit deleted size.c.")


def test_options_that_differ_in_case_are_not_confused(project, repo):
    passes(project, "gcc", "-Iinc", "-g", "-O2", "-c", "main.c")
    assert changes(project, "gcc", "-Iinc", "-g", "-DLIMIT", "-Dsize", "-c", "main.c").endswith(
        "now has -DLIMIT -Dsize in place of -O2.")


def test_a_reverted_commit_is_innocent(project, repo):
    passes(project)
    repo.commit({"inc/deep.h": "#define LIMIT 2\n", "main.c": FILES["main.c"] + "int x;\n"}, "Innocent")
    repo.git("revert", "--no-edit", "HEAD")
    guilty = repo.commit(RENAMED, "Rename")
    said = changes(project)
    assert said.endswith(f'{guilty[:7]} "Rename" changed inc/deep.h.') and "Innocent" not in said


@pytest.mark.parametrize("how", ["rebase", "merge"])
def test_own_commits_are_innocent_after_an_update(project, repo, how):
    padding = "\n" * 9
    repo.commit({"inc/deep.h": FILES["inc/deep.h"] + padding})
    repo.git("checkout", "-qb", "work")
    repo.commit({"inc/deep.h": FILES["inc/deep.h"] + padding + "#define TWICE (2 * LIMIT)\n"}, "Innocent")
    passes(project)
    repo.git("checkout", "-q", "main")
    guilty = repo.commit({"inc/deep.h": "#define MOST 1\n" + padding}, "Rename")
    repo.git("checkout", "-q", "work")
    repo.git(how, "main")
    said = changes(project)
    assert said.endswith(f'{guilty[:7]} "Rename" changed inc/deep.h.') and "\n" not in said


def test_a_switch_to_a_branch_without_the_fix(project, repo):
    repo.commit(RENAMED)
    repo.git("checkout", "-qb", "fixed")
    fix = repo.commit({"inc/deep.h": FILES["inc/deep.h"]}, "Fix")
    passes(project)
    repo.git("checkout", "-q", "main")
    first, second = changes(project).splitlines()
    assert first.endswith(f'commit {fix[:7]} "Fix", which changed inc/deep.h, is no longer checked out.')
    assert second == "Also, the branch is now main, and was fixed."


@pytest.mark.parametrize("tool", ["ninja", "gcc", "cmake make"])
def test_a_renamed_header(project, repo, tool):
    build = prepare(project, tool)
    passes(project, *build)
    repo.git("mv", "inc/deep.h", "inc/limits2.h")
    guilty = repo.commit({}, "Move")
    assert changes(project, *build).endswith(f'{guilty[:7]} "Move" deleted inc/deep.h, and inc/limits2.h is new.')


def test_a_deleted_source(project, repo):
    passes(project)
    (project.dir / "size.c").unlink()
    assert changes(project).endswith("an uncommitted edit deleted size.c.")


def test_a_run_that_failed_later_counts_and_so_does_an_idle_one(project, repo):
    repo.commit({"size.c": ""})
    advice_of(project)
    passed = project.status()["id"]
    advice_of(project)
    guilty = repo.commit(RENAMED, "Rename")
    advice_of(project)
    assert changes(project) == f'Since this step last passed (run {passed}): commit {guilty[:7]} "Rename" changed inc/deep.h.'


@pytest.mark.parametrize("tool", ["ninja", "make"])
def test_a_commit_that_passed_unwatched_is_innocent(project, repo, tool):
    passes(project, tool)
    repo.commit({"main.c": FILES["main.c"] + "int fine;\n"}, "Innocent")
    project.bare(tool)
    repo.commit(RENAMED, "Rename")
    said = changes(project, tool)
    assert "Rename" in said and "Innocent" not in said and "last passed" not in said


def test_with_no_earlier_run_the_build_folder_and_the_reflog_tell(project, repo):
    time.sleep(1.1)
    project.bare("ninja")
    time.sleep(1.1)
    guilty = repo.commit(RENAMED, "Rename")
    os.utime(project.dir / "main.c")
    said = changes(project)
    assert said.startswith("Since this step last passed (2") and said.endswith(f'{guilty[:7]} "Rename" changed inc/deep.h.')


def test_with_no_pass_an_edit_is_only_a_fact(project, repo):
    repo.write("main.c", "int (;\n")
    assert changes(project) == "" and {"file-edited", "no-empty-submodule"} <= facts(project)


def test_without_git_only_times_are_compared(project):
    for name, content in FILES.items():
        project.write(name, content)
    passes(project)
    project.write("other.c", "int more;\n")
    project.write("inc/deep.h", "")
    assert changes(project).endswith("): inc/deep.h was saved again (only the time was compared).")
    assert "inputs-changed" not in facts(project)


def test_nothing_relevant_changed(project, repo):
    repo.commit({"build.ninja": manifest(("x", "test ! -e stop*", "size.c"))})
    passes(project)
    repo.commit({"main.c": "", "README": "x"}, "Innocent")
    project.write("stop")
    assert changes(project, env={"EDITOR": "vi", "BUILD_USER": "somebody", "USE_API_TOKEN": "q8Zr4kPw9xLm2vNc"}) == ""


def test_another_projects_run_does_not_count(project, repo):
    other = init(project, project.base / "other", FILES)
    project.call("--plain", "--", "ninja", cwd=other.dir)
    repo.commit(RENAMED)
    assert changes(project) == ""


def test_a_flag_and_the_commit_behind_it(project, repo):
    build = prepare(project, "cmake ninja")
    passes(project, *build)
    repo.commit({"options.cmake": "add_compile_options(-Dmain=1)\n"}, "Define")
    repo.commit({"CMakeLists.txt": CMAKE + "# A comment.\n"}, "Innocent")
    repo.commit({"options.cmake": "add_compile_options(-Dmain=1 -DLIMIT=)\n"}, "More")
    said = changes(project, *build)
    assert "the step's command now has -Dmain=1 -DLIMIT=." in said and "Innocent" not in said and "More" in said
    assert "flag-changed" in facts(project)


def test_a_flag_from_the_cache_blames_no_commit(project, repo):
    build = prepare(project, "cmake ninja")
    passes(project, *build)
    repo.commit({"CMakeLists.txt": CMAKE + "# A comment.\n"}, "Innocent")
    project.bare("cmake", "-B", "b", "-DCMAKE_C_FLAGS=-Dsize=1")
    assert changes(project, *build).endswith("): the step's command now has -Dsize=1.")


@pytest.mark.parametrize("padding", [0, 86])
def test_secrets_of_the_earlier_run_stay_out(project, repo, padding):
    secret = "q8Zr4kPw9xLm2vNc"
    text = "a" * padding + "." + secret
    repo.commit({"build.ninja": f"flags = -DX={text}\n" + NINJA})
    passes(project, env={"API_TOKEN": secret, "CPATH": f"/{text}"})
    repo.commit({"build.ninja": "flags = -DY\n" + NINJA, **RENAMED})
    repo.commit({"main.c": FILES["main.c"] + "int LIMIT_2 = LIMIT;\n"}, f"Use {text}")
    repo.write("README", "edited")
    said = changes(project)
    assert "-DY" in said and "CPATH" in said and "Use " in said

    project.call("export", "-o", "../run.zip")
    with zipfile.ZipFile(project.base / "run.zip") as export:
        packed = {name: export.read(name) for name in export.namelist()}
    looks, = [content for name, content in packed.items() if name.endswith("looks.json")]
    assert b"CPATH" in looks and secret[:8].encode() not in looks and secret[:8] not in said
    assert not any(b"file_ids" in content for content in packed.values())


def test_no_secret_variable_and_no_edited_line_is_shown(project, repo):
    repo.commit({"build.ninja": manifest(("x", 'test -z "$USE_PASSWORD" && test -n "$CUDA_MIRROR"', "size.c"))})
    passes(project, env={"CUDA_MIRROR": "https://me:old-hunter2@example.invalid/"})
    repo.write("size.c", "// private words\n")
    said = changes(project, env={"USE_PASSWORD": "new-hunter2", "CUDA_MIRROR": "https://me:next-hunter2@example.invalid/"})
    assert "edit changed size.c" in said
    for text in said, project.call("report").stdout.decode():
        assert "hunter2" not in text and "private words" not in text


def test_a_variable_that_the_compiler_reads(project, repo):
    repo.commit({"build.ninja": NINJA.replace("-Iinc", "")})
    passes(project, env={"CPATH": "inc", "CFLAGS": "-O1"})
    passes(project)
    os.utime(project.dir / "main.c")
    assert changes(project).endswith('): CPATH is no longer set, and was "inc".')
    assert "variable-changed" in facts(project)


def test_a_variable_that_only_the_command_names(project, repo):
    repo.commit({"build.ninja": manifest(("x", 'test -n "$SDK_NAME"'))})
    passes(project, env={"SDK_NAME": "private"})
    assert changes(project).endswith("): SDK_NAME is no longer set.")


@pytest.mark.parametrize("command, name, content", [
    (["make", "-s"], "Makefile", 'all:\n\ttest -n "$(SDK_ROOT)"\n'),
    (["sh", "b.sh"], "b.sh", 'test -n "$SDK_ROOT" || { echo "error: cannot go on"; exit 1; }\n'),
    (["cmake", "-B", "b"], "CMakeLists.txt",
     "cmake_minimum_required(VERSION 3.16)\nproject(p NONE)\nif(NOT DEFINED ENV{SDK_ROOT})\nmessage(FATAL_ERROR no)\nendif()\n")])
def test_a_variable_that_a_build_file_reads(project, repo, command, name, content):
    repo.commit({name: content})
    passes(project, *command, env={"SDK_ROOT": "private", "UNREAD": "1"})
    assert changes(project, *command).endswith("): SDK_ROOT is no longer set.")


def test_another_compiler_on_the_path(project, repo):
    passes(project)
    project.write("bin/gcc", '#!/bin/sh\nexec /usr/bin/gcc -Dsize=1 "$@"\n', executable=True)
    os.utime(project.dir / "main.c")
    said = changes(project, env={"PATH": f"{project.dir}/bin:/usr/bin:/bin"})
    assert f"{project.dir}/bin/gcc" in said and " /usr/bin/gcc" in said and "tool-changed" in facts(project)


@pytest.mark.parametrize("delay", [0, 0.5], ids=["quick", "sampled"])
def test_a_compilers_version(project, repo, delay):
    slowed = project.write("../slowed", f'#!/bin/sh\nsleep {delay}; exec "$@"\n', executable=True)
    compiler = '#!/bin/sh\ncase $1 in --version) echo "gcc (GCC) {}"; exit;; esac\nexec /usr/bin/gcc {} "$@"\n'
    env = {"CC": str(project.base / "bin/gcc")}
    repo.commit({"size.c": ""})
    project.write("../bin/gcc", compiler.format("11.1.0", f"-wrapper {slowed}"), executable=True)
    advice_of(project, "make", env=env)
    project.write("../bin/gcc", compiler.format("14.2.0", "-Dsize=1"), executable=True)
    os.utime(project.dir / "main.c")
    assert "is now 14.2.0, and was 11.1.0" in changes(project, "make", env=env)


@pytest.mark.parametrize("command", [["cmake", "-B", "b", "-G", "Ninja"], ["cmake", "-B", "b"], ["ninja", "-C", "b"]])
def test_a_configure(project, repo, command):
    repo.commit({"CMakeLists.txt": CMAKE + "if(NOT A)\n  message(FATAL_ERROR no)\nendif()\n"})
    passed = passes(project, *(command if command[0] == "cmake" else TOOLS["cmake ninja"][0]))
    guilty = repo.commit({"options.cmake": ""}, "Drop A")
    repo.commit({"unused.cmake": "# x\n", "main.c": ""}, "Innocent")
    assert changes(project, *command) == f'Since configuring passed (run {passed}): commit {guilty[:7]} "Drop A" changed options.cmake.'


def test_an_option_of_the_configure(project, repo):
    repo.commit({"CMakeLists.txt": "cmake_minimum_required(VERSION 3.16)\nproject(p NONE)\nif(GPU)\n  message(FATAL_ERROR no)\nendif()\n"})
    passes(project, "cmake", "-B", "b")
    assert changes(project, "cmake", "-B", "b", "-DGPU=ON").endswith("): the command now has -DGPU=ON.")


@pytest.fixture
def library(project, repo):
    source = init(project, project.base / "library", {"deep.h": FILES["inc/deep.h"], "CMakeLists.txt": ""})
    repo.git("rm", "-q", "inc/deep.h")
    repo.git("submodule", "add", "-q", source.dir, "extern/deep")
    repo.commit({"build.ninja": "flags = -Iextern/deep\n" + NINJA})
    return repo.at("extern/deep")


def test_a_commit_in_a_submodule(project, repo, library):
    passes(project)
    guilty = library.commit({"deep.h": ""}, "Drop the limit")
    library.commit({"notes": ""}, "Innocent")
    bump = repo.commit({}, "Update deep")
    assert changes(project).endswith(f'the submodule\'s commit {guilty[:7]} "Drop the limit" changed extern/deep/deep.h; '
                                     f'commit {bump[:7]} "Update deep" moved that submodule.')


@pytest.mark.parametrize("command", [["ninja"], ["cmake", "-B", "b"]])
def test_an_empty_submodule(project, repo, library, command):
    repo.commit({"CMakeLists.txt": "cmake_minimum_required(VERSION 3.16)\nproject(p NONE)\nadd_subdirectory(extern/deep)\n"})
    repo.git("submodule", "deinit", "-f", "extern/deep")
    advice = advice_of(project, *command)
    assert advice.startswith("The submodule extern/deep is empty.") and "empty-submodule" in facts(project)
    assert advice.count("submodule update") == 1
    project.bare("sh", "-c", advice.splitlines()[1])
    passes(project, *command)


def test_an_unrelated_empty_submodule(project, repo, library):
    repo.commit({"build.ninja": NINJA, "main.c": "#include <zzz.h>\n"})
    repo.git("submodule", "deinit", "-f", "extern/deep")
    assert "is empty" not in advice_of(project) and not facts(project) & {"empty-submodule", "no-empty-submodule"}


def test_objects_of_other_flags_are_stale(project, repo):
    passed = passes(project, "make", "CFLAGS=--coverage", "main.o")
    advice = advice_of(project, "make")
    assert f'main.o dates from run {passed}, and this build did not make it again. Since then, CFLAGS is no longer set' in advice
    assert "build from clean" in advice and "stale-build" in facts(project)


def test_a_missing_link_flag_is_no_stale_build(project, repo):
    for flags in "--coverage", "--coverage", "--coverage -O1":
        assert "clean" not in advice_of(project, "make", f"CFLAGS={flags}")
        assert "stale-build" not in facts(project)


def test_an_object_for_another_machine_is_stale(project, repo):
    project.bare("gcc", "-m32", "-c", "size.c")
    assert "size.o is an older object for x86, and this build makes objects for x64." in advice_of(project, "make")


@both
def test_a_deleted_header_and_a_lost_folder_on_any_system(project, system):
    message = "a.c(1): fatal error C1083: Cannot open include file: 'lz4frame.h': No such file or directory"
    check = f"sys.exit(not os.path.exists('inc/lz4frame.h') and 'INCLUDE' not in os.environ and {message!r})"
    command = " ".join(project.script("check.py", "import os\n" + check))
    init(project, project.dir, {"a.c": "#include <lz4frame.h>\n", "inc/lz4frame.h": "", ".gitignore": ".ninja*",
                                "build.ninja": manifest(("x", command, "a.c"))})
    passes(project)
    (project.dir / "inc/lz4frame.h").unlink()
    assert "checkout HEAD -- inc/lz4frame.h" in advice_of(project)

    project.write("../kit/lz4frame.h", "")
    passes(project, env={"INCLUDE": "../kit"})
    assert "kit, which the compiler did not search" in advice_of(project)


@both
def test_a_generator_and_its_input(project, system):
    command = " ".join(project.script("check.py", "sys.exit(open('data/in.txt').read() != 'good' and 'error: bad data')"))
    repo = init(project, project.dir, {"data/in.txt": "good", "build.ninja": manifest(("x", command, "data/in.txt")), ".gitignore": ".ninja*"})
    passed = passes(project)
    guilty = repo.commit({"data/in.txt": "bad"}, "Spoil\x1b[2J it")
    repo.commit({"data/other.txt": ""}, "Innocent")
    repo.write("check.py", project.read("check.py") + "\npass\n")
    first, second = changes(project, env={"USE_GPU": "1"}).splitlines()[:2]
    assert first == f"Since this step last passed (run {passed}): an uncommitted edit changed check.py."
    assert second == f'Also, commit {guilty[:7]} "Spoil it" changed data/in.txt.'
    assert {"inputs-changed", "variable-changed"} <= facts(project)


@both
def test_a_header_that_ninja_recorded_from_msvc(project, system):
    compiler = project.script("cl.py", """print('Note: including file:', os.path.abspath('inc/deep.h'))
if 'LIMIT' not in open('inc/deep.h').read():
    print(os.path.abspath('main.c') + "(5): error C2065: 'LIMIT': undeclared identifier")
    sys.exit(2)
open('main.obj', 'w').close()""")
    repo = init(project, project.dir, {**FILES, "build.ninja": manifest(("main.obj", " ".join(compiler), "main.c", "deps = msvc"))})
    passed = passes(project)
    guilty = repo.commit(RENAMED, "Rename")
    repo.commit({"inc/never.h": "#undef LIMIT\n"}, "Innocent")
    assert changes(project) == f'Since this step last passed (run {passed}): commit {guilty[:7]} "Rename" changed inc/deep.h.'


@both
def test_a_failed_run_that_got_further(project, system):
    command = project.script("b.py", """for percent in range(10, 20 if 'USE_GPU' in os.environ else 90, 10):
    print(f'[ {percent}%] Built target t{percent}')
sys.exit('error: cannot go on')""")
    advice_of(project, *command)
    further = project.status()["id"]
    assert changes(project, *command, env={"USE_GPU": "1"}) == f'Since a build got further (run {further}): USE_GPU is now "1", and was not set.'
