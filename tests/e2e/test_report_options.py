"""A report tells of options that were changed in the build folder since the step last passed."""
import zipfile

import pytest
from following import report
from harness import PLAIN_COMPILERS

MAIN = "int x(void);\nint main(void) { return ROUND ? x() : 0; }\n"
CMAKE = """cmake_minimum_required(VERSION 3.21)
project(demo C)
option(ROUND "" OFF)
set(COLOUR "light blue" CACHE STRING "")
add_executable(app main.c)
target_compile_definitions(app PRIVATE ROUND=$<OR:$<BOOL:${ROUND}>,$<BOOL:${SHAPE}>,$<BOOL:$ENV{DEMO_ROUND}>>)
if(STRICT)
  message(FATAL_ERROR "no")
endif()
"""
MESON = "project('demo', 'c')\nexecutable('app', 'main.c', c_args: '-DROUND=@0@'.format(get_option('round').to_int()))\n"


def changes(project, *arguments):
    return report(project, *arguments).split("## Error")[0].replace("`", "")


def passes_with_cmake(project, *options):
    project.write("main.c", MAIN)
    project.write("CMakeLists.txt", CMAKE)
    project.watch("cmake", "-B", "build", *options)
    project.watch("cmake", "--build", "build")


@pytest.mark.parametrize("generator, option, before", [("Ninja", "ROUND", "OFF"), ("Unix Makefiles", "SHAPE", "none")])
def test_an_option_that_cmake_was_given_in_between(project, generator, option, before):
    passes_with_cmake(project, "-G", generator)
    project.bare("cmake", "build", f"-D{option}=ON")
    project.watch("cmake", "--build", "build", status=None)
    text = changes(project)
    assert f"the build folder's {option}: was {before}, now ON" in text and text.count("the build folder's") == 1
    assert f'{option} is now "ON"' in changes(project, "--short")

    project.call("export", "-o", "run.zip")
    assert changes(project, "run.zip") == text
    with zipfile.ZipFile(project.dir / "run.zip") as exported:
        assert not any(b"light blue" in exported.read(name) for name in exported.namelist() if name.endswith(".json"))


def test_an_option_that_meson_was_given_in_between(project):
    project.write("main.c", MAIN)
    project.write("meson.build", MESON)
    project.write("meson_options.txt", "option('round', type: 'boolean', value: false)\n")
    project.bare("meson", "setup", "build", env=PLAIN_COMPILERS)
    project.env.pop("CFLAGS", None)
    project.watch("ninja", "-C", "build")
    project.bare("meson", "configure", "build", "-Dround=true")
    project.watch("ninja", "-C", "build", env={"CFLAGS": "-O1"}, status=1)
    assert "the build folder's round: was false, now true" in changes(project)
    assert "CFLAGS: was none, now -O1 (the build folder did not take it)" in changes(project)


def test_paths_of_a_temporary_folder_are_no_change(project):
    passes_with_cmake(project, "-G", "Ninja", "-DTOOL=/tmp/pip-build-env-abcd1234/bin/t", "-DDATA=/opt/a")
    project.bare("cmake", "build", "-DROUND=ON", "-DTOOL=/tmp/pip-build-env-efgh5678/bin/t", "-DDATA=/opt/b")
    project.watch("cmake", "--build", "build", status=1)
    assert "DATA: was /opt/a, now /opt/b" in changes(project) and "TOOL" not in changes(project)


def test_a_configure_in_between_that_changed_no_option(project):
    passes_with_cmake(project, "-G", "Ninja")
    project.bare("cmake", "build", "-DROUND=0", env={"DEMO_ROUND": "1"})
    project.watch("cmake", "--build", "build", status=1)
    assert all("the build folder was configured again" in changes(project, *more) for more in ([], ["--short"]))


def test_a_build_command_is_not_like_a_configure_command(project):
    passes_with_cmake(project, "-G", "Ninja")
    project.watch("cmake", "--build", "build")
    project.watch("cmake", "-B", "build", "-DSTRICT=1", status=1)
    since = changes(project).split("**Since")[1]
    assert "STRICT" in since and "in place of --build" not in since


def test_an_option_of_the_command_is_told_once(project):
    project.write("main.c", MAIN)
    project.write("CMakeLists.txt", CMAKE)
    project.watch("cmake", "-B", "build")
    project.watch("cmake", "-B", "build", "-DSTRICT=1", status=1)
    since = changes(project).split("**Since")[1]
    assert "the command now has -DSTRICT=1\n" in since and since.count("STRICT") == 1


def test_a_secret_of_the_earlier_folder_stays_out(project):
    passes_with_cmake(project, "-G", "Ninja", "-DAPI_TOKEN=s3cr3t-Value-19", "-DCOLOUR=red s3cr3t-Value-19")
    project.bare("cmake", "build", "-DROUND=ON", "-UAPI_TOKEN", "-DCOLOUR=green")
    project.watch("cmake", "--build", "build", status=1)
    assert "now green" in changes(project) and "s3cr3t" not in report(project)


def test_a_variable_that_the_folder_ignored_is_not_blamed(project):
    passes_with_cmake(project, "-G", "Ninja")
    project.bare("cmake", "build", "-DROUND=ON", "-DCMAKE_C_FLAGS=-O1")
    project.watch("cmake", "--build", "build", env={"CFLAGS": "-O3"}, status=1)
    line, = (line for line in changes(project).splitlines() if "- CFLAGS" in line)
    assert line.endswith("(the build folder did not take it)")
