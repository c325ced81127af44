"""The looks for a missing header, library or symbol, on real builds."""
import zipfile

import pytest

from harness import PLAIN_COMPILERS, PYTHON

CALLER = "int area(int);\nint main(void) { return area(2) - 4; }\n"
AREA = "int area(int side) { return side * side; }\n"
CL = "clang --driver-mode=cl /nologo /GS- /Zl /c"
LINK = "lld-link /entry:main /subsystem:console /nodefaultlib /out:app.exe"


def write(project, **files):
    """In a name, __ stands for a slash and the last _ for a dot."""
    for name, text in files.items():
        project.write(".".join(name.replace("__", "/").rsplit("_", 1)), text)


def sh(project, line, **options):
    return project.bare("sh", "-ec", line, **options)


def cause(project, *command, env=None):
    assert project.watch(*command, status=None, env=env).returncode != 0
    return project.json("explain")["causes"][0]


def advice(project, line, env=None):
    """For one command of a makefile."""
    project.write("Makefile", f"all:\n\t{line}\n")
    return cause(project, "make", env=env)["advice"]


def follow(project, text, build, env=None):
    commands = [line[2:] for line in text.splitlines() if line.startswith("  ")]
    assert commands, text
    sh(project, "\n".join([*commands, build]), env=env)


def cmake(project, lines, generator="Ninja"):
    project.write("CMakeLists.txt", f"cmake_minimum_required(VERSION 3.16)\nproject(demo C)\n{lines}\n")
    project.bare("cmake", "-B", "build", "-G", generator, "-DCMAKE_C_COMPILER_WORKS=1")
    return cause(project, "cmake", "--build", "build", "--target", "app", "-j1")["advice"]


def including(name):
    return f"#include {name}\nint main(void) {{ return 0; }}\n"


# Headers


@pytest.mark.parametrize("compiler", ["gcc", "clang", "@gcc"])
def test_a_header_of_the_tree_is_found_and_the_command_works(project, compiler):
    write(project, main_c=including('"geo/shape.h"'), **{"my lib__include__geo__shape_h": ""})
    text = advice(project, f"{compiler} -c main.c")
    assert "geo/shape.h is in my lib/include" in text and "-I'my lib/include'" in text
    assert "apt" not in text
    follow(project, text, "make")


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_cmake_is_told_the_real_target(project, generator):
    write(project, sub__main_c=including('"shape.h"'), lib__shape_h="", sub__CMakeLists_txt="add_executable(app main.c)")
    text = cmake(project, "add_subdirectory(sub)", generator)
    assert "is not on this command's include path" in text
    assert "target_include_directories(app PRIVATE ${CMAKE_SOURCE_DIR}/lib)" in text


def test_meson_is_told_in_its_own_words(project):
    project.env.update(PLAIN_COMPILERS)
    write(project, main_c=including('"shape.h"'), lib__shape_h="", meson_build="project('demo', 'c')\nexecutable('app', 'main.c')")
    project.bare("meson", "setup", "build")
    assert "include_directories('lib')" in cause(project, "ninja", "-C", "build")["advice"]


def test_pip_is_told_in_its_own_words(project):
    write(project, main_c=including('"shape.h"'), lib__shape_h="",
          setup_py="from setuptools import *\nsetup(name='demo', packages=[], ext_modules=[Extension('demo', ['main.c'])])")
    text = cause(project, PYTHON, "-m", "pip", "wheel", "--no-build-isolation", "--no-index", "--no-deps", ".")["advice"]
    assert "Add 'lib' to the extension's include_dirs" in text


@pytest.mark.parametrize("variable, value, folder", [
    ("GEO_ROOT", "", "include"),
    ("PATH", "/bin:/usr/bin:/bin", "include"),
    ("VIRTUAL_ENV", "", "lib/python3.11/site-packages/geo/include"),
])
def test_a_header_is_found_through_the_environment(project, variable, value, folder):
    prefix = project.base / "sdk"
    (prefix / "bin").mkdir(parents=True)
    project.write(prefix / folder / "geo/shape.h")
    write(project, main_c=including("<geo/shape.h>"))
    env = {variable: f"{prefix}{value}", "CPATH": str(project.dir)}
    text = advice(project, "cc -c main.c", env)
    assert f"geo/shape.h is in {prefix / folder}," in text and '":$CPATH"' in text
    follow(project, text, "make", env)


@pytest.mark.parametrize("name, expected", [
    ('"Shape.h"', "Write shape.h in the #include at main.c:1"),
    ('"shpae.h"', "write shape.h in the #include"),
    ('"shape.hpp"', "write shape.h in the #include"),
    ('"geo/shape.h"', "in another folder: inc/shape.h"),
    ("<stdoi.h>", "write stdio.h"),
    ("<beside.h>", '#include "beside.h", with quotes'),
    ('"config.h"', "has not been made from its template, config.h.in"),
    ('"absent_from_all.h"', "did not find absent_from_all.h"),
])
def test_what_a_header_name_may_mean(project, name, expected):
    write(project, main_c=including(name), inc__shape_h="", beside_h="", options_rsp="-I inc", third_party__other__config_h="")
    project.write("config.h.in")
    assert expected in advice(project, "gcc @options.rsp -c main.c")


@pytest.mark.parametrize("name", ["config.h", "version.h", "windows.h", "io.h", "port_layer.h", "netfilter_ipv4.h"])
def test_another_package_or_platform_is_not_offered(project, name):
    write(project, main_c=including(f"<{name}>"), third_party__other__config_h="", win32__port_layer_h="", compat__io_h="")
    text = advice(project, "cc -c main.c")
    assert "CPATH" not in text and " is in " not in text and "Several" not in text


def test_mingw_gets_its_own_headers_only(project):
    write(project, main_c=including("<Windows.h>"), other_c=including("<uv.h>"))
    project.env.pop("WINDOWS_PREFIX", None)
    assert "Write windows.h" in advice(project, "x86_64-w64-mingw32-gcc -c main.c")
    text = advice(project, "x86_64-w64-mingw32-gcc -c other.c")
    assert "/usr/include" not in text and "apt-get" not in text and "cross build" in text


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_a_header_that_a_later_step_makes(project, generator):
    write(project, main_c=including('"table.h"'))
    text = cmake(project, "add_custom_command(OUTPUT table.h COMMAND touch table.h)\nadd_custom_target(gen DEPENDS table.h)\n"
                          "add_executable(app main.c)\ntarget_include_directories(app PRIVATE ${CMAKE_BINARY_DIR})", generator)
    assert "build/table.h is the output of a step that had not run yet" in text and "add_dependencies(app " in text
    assert "include path" not in text
    if generator == "Ninja":
        follow(project, text, "ninja -C build app")


def test_a_header_that_came_too_late(project):
    write(project, main_c=including('"table.h"'))
    text = advice(project, "cc -c main.c || { touch table.h; false; }")
    assert "too late for this step" in text and "If a step of the build makes it" in text


def test_the_real_definition_comes_before_an_examples(project):
    write(project, main_c=CALLER, lib__area_c=AREA, examples__stub_c=AREA)
    assert "add lib/area.c" in advice(project, "cc main.c")


def test_a_mock_header_does_not_hide_the_real_package(project):
    write(project, main_c=including("<lz4frame.h>"), tests__main_c=including("<lz4frame.h>"), tests__mocks__lz4frame_h="")
    text = advice(project, "cc -c main.c")
    assert "If that is the header you mean" in text and "lz4" in text.split("CPATH")[-1].replace(str(project.dir), "")
    assert "Add -Itests/mocks" in advice(project, "cc -c tests/main.c")


def test_a_mock_object_does_not_hide_the_real_library(project):
    write(project, main_c="double cbrt(double);\nint main(int n, char **v) { return cbrt(n); }\n",
          tests__mock_c="double cbrt(double x) { return x; }\n")
    sh(project, "cc -c tests/mock.c -o tests/mock.o")
    text = advice(project, "cc main.c")
    assert "-lm" in text and "mock" not in text.replace(str(project.dir), "")


def test_no_relative_path_is_advised_from_a_folder_that_is_not_known(project):
    write(project, sub__main_c=including("<shape.h>"), inc__shape_h="")
    project.write("sub/Makefile", "all:\n\tcc -c main.c\n")
    text = advice(project, "cd sub && make --no-print-directory")
    assert f"Add -I{project.dir}/inc " in text or "Add -I../inc " in text


def test_an_old_ending_of_a_cxx_header(project, tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix")
    (prefix / "include/binder").mkdir(parents=True)
    (prefix / "include/binder/iostream.h").touch()
    write(project, main_cpp=including("<iostream.h>"))
    assert "write iostream in" in advice(project, "c++ -c main.cpp", env={"BINDER_ROOT": str(prefix)})


@pytest.mark.parametrize("spelling", ["$$CXX", "$${CXX}"])
def test_a_compiler_that_the_shell_takes_from_a_variable(project, spelling):
    write(project, main_cpp=CALLER, area_c=AREA)
    sh(project, "cc -c area.c main.cpp")
    project.write("build.ninja", f"rule link\n  command = {spelling} $in -o $out\nbuild app: link main.o area.o\n")
    assert "area.o defines area with C linkage" in cause(project, "ninja", env={"CXX": "g++ -O1"})["advice"]


def test_a_folder_above_is_spelled_plainly(project):
    write(project, sub__main_c=including("<shape.h>"), shape_h="")
    assert "Add -I.. to" in advice(project, "cd sub && cc -c main.c")


def test_a_hidden_copy_of_a_source_is_not_offered(project):
    write(project, main_c=CALLER, lib__area_c=AREA, **{".pc__patch__area_c": AREA})
    text = advice(project, "cc main.c")
    assert "Add lib/area.c" in text and ".pc" not in text


def test_a_command_that_was_stored_after_its_error(project):
    write(project, main_c=including('"shpae.h"'), inc__shape_h="", build_sh="cc -Iinc -c main.c 2>&1; echo cc -Iinc -c main.c; false")
    assert "write shape.h in the #include" in cause(project, "sh", "build.sh")["advice"]
    write(project, sub__main_c=including("<area.h>"), area_h="", build_sh="line='cd sub && cc -c main.c'; sh -c \"$line\" 2>&1; echo \"$line\"; false")
    assert "Add -I.. to" in cause(project, "sh", "build.sh")["advice"]


def test_a_deleted_header_in_a_depfile_is_no_output(project):
    write(project, main_c=including('"gone.h"'), gone_h="", Makefile="main.o: main.c\n\tcc -MMD -MP -c main.c\n-include main.d\n")
    project.bare("make")
    (project.dir / "gone.h").unlink()
    assert "output of a step" not in cause(project, "make")["advice"]


def test_loops_pipes_and_odd_names_do_no_harm(project):
    write(project, main_c=including('"shape.h"'), good__shape_h="", **{"line\n  break__shape_h": ""})
    sh(project, "mkdir pipe loop; mkfifo pipe/shape.h; ln -s .. loop/up; ln -s shape.h loop/shape.h; ln -s self self")
    text = advice(project, "cc -c main.c", {"LOOP_ROOT": str(project.dir / "self")})
    assert "shape.h is in good," in text and "break" not in text


def test_an_export_hides_the_home_in_what_was_seen(project):
    home = project.base / "people/annika"
    project.write(home / "sdk/include/shape.h")
    write(project, main_c=including("<shape.h>"))
    env = {"HOME": str(home), "GEO_ROOT": str(home / "sdk")}
    assert "annika" in advice(project, "cc -c main.c", env)
    project.call("export", "-o", "run.zip", env=env)
    with zipfile.ZipFile(project.dir / "run.zip") as export:
        looks = export.read(next(name for name in export.namelist() if name.endswith("looks.json")))
    report = project.call("report", env=env).stdout
    assert all(b"sdk/include" in text and b"annika" not in text for text in (looks, report))


@pytest.mark.parametrize("source, options", [(including("<absent.h>"), ""), (CALLER, "-labsent"), (CALLER.replace("area", "absent_one"), "")])
def test_a_search_that_ran_out_of_time_does_not_say_nowhere(project, source, options):
    write(project, main_c=source)
    assert "A search of the project" in advice(project, f"cc main.c {options}")
    assert "A search" not in advice(project, f"cc main.c {options}", {"BUILDSITTER_LOOK_MS": "0"})


def test_a_build_that_succeeds_takes_no_look(project):
    project.watch("sh", "-c", "echo 'a.c:1:10: fatal error: a.h: No such file or directory'")
    project.call("wait")
    assert not list(project.base.glob("home/**/looks.json"))


# Libraries


@pytest.mark.parametrize("linker", ["bfd", "gold", "lld"])
def test_a_library_is_found_and_the_command_works(project, linker):
    write(project, main_c=CALLER, area_c=AREA)
    sh(project, "mkdir out; cc -c area.c; ar rc out/libgeo.a area.o")
    text = advice(project, f"cc -fuse-ld={linker} main.c -lgeo")
    assert "libgeo.a is in out, which is not among this link's library folders" in text and "-Lout" in text
    follow(project, text, "make")


@pytest.mark.parametrize("made, options, expected", [
    ("cc -shared area.o -o libgeo.so.1", "-lgeo", "but not the link libgeo.so"),
    ("cc -shared area.o -o libgeo.so", "-static -lgeo", "this link is static and needs libgeo.a"),
    ("cc -m32 -c area.c; ar rc libgeo.a area.o", "-lgeo", "libgeo.a is for x86"),
    ("ar rc libgeo.a area.o", "-llibgeo", "link -lgeo instead of -llibgeo"),
    ("ar rc libgeo.a area.o", "-lgoe", "link -lgeo instead of -lgoe"),
    ("ar rc geo.a area.o", "-lgeo", "link -l:geo.a instead"),
    ("ln -s gone libgeo.so", "-lgeo", "link to a file that does not exist"),
    ("true", "-lpthraed", "link -lpthread instead"),
    ("true", "-lnot_anywhere", "found no usable library for -lnot_anywhere"),
])
def test_what_there_is_in_place_of_a_library(project, made, options, expected):
    write(project, main_c=CALLER, area_c=AREA)
    sh(project, f"cc -c area.c; {made}")
    text = advice(project, f"cc main.c -L. {options}")
    assert expected in text
    if "ln -s" in text:
        follow(project, text, "make")


def test_a_dll_without_its_import_library(project):
    write(project, main_c=CALLER, area_c=AREA)
    sh(project, f"{CL} main.c area.c; lld-link /dll /noentry /out:geo.dll area.obj; rm -f geo.lib")
    assert "There is geo.dll, but its import library" in advice(project, f"{LINK} main.obj area.obj geo.lib")


# Symbols


@pytest.mark.parametrize("linker", ["bfd", "gold", "lld"])
def test_a_system_library_defines_it(project, linker):
    write(project, main_c="#include <math.h>\nint main(int n, char **v) { return cos(n); }")
    found = cause(project, "cc", f"-fuse-ld={linker}", "main.c")
    assert (found["id"], found["inferred"], found["title"]) == ("system-library-not-linked", False, "cos needs -lm")
    assert found["advice"].endswith("libm.so defines cos, and it is not in the link command.\nAdd -lm to the end of the link command.")


@pytest.mark.parametrize("line, is_known", [
    ("cc -c main.c && cc main.o -o app", True), ("cc main.c `true` -o app", False), ("cc main.c -o app; cc main.c -lz; false", False)])
def test_only_a_command_that_is_known_whole_is_said_to_lack_something(project, line, is_known):
    write(project, main_c=CALLER, area_c=AREA)
    sh(project, "cc -c area.c")
    text = cause(project, "sh", "-c", line)["advice"]
    assert "area.o defines area" in text and ("not in the link command" in text) == is_known


@pytest.mark.parametrize("source, link, expected", [
    ("namespace geo { int Shape::area() { return 1; } }", "", "shape.cpp:2 has a definition of geo::Shape::area, and no object"),
    ("using namespace geo; int Shape::area() { return 1; }", "", "shape.cpp:2 has a definition of geo::Shape::area, and no object"),
    ("namespace geo { int area() { return 1; } }", "", "found no definition of geo::Shape::area"),
    ("namespace geo { int area() { return 1; } }", "shape.cpp", "shape.cpp:2 defines area in another scope"),
    ("namespace geo { int area() { return 1; } }", "shape.o", "shape.o defines geo::area, but not geo::Shape::area"),
])
def test_a_definition_counts_only_in_its_scope(project, source, link, expected):
    declaration = "namespace geo { struct Shape { int area(); }; }\n"
    write(project, main_cpp=declaration + "int main() { return geo::Shape().area(); }", shape_cpp=declaration + source)
    if link == "shape.o":
        sh(project, "c++ -c shape.cpp")
    assert expected in advice(project, f"c++ main.cpp {link}")


def test_cmake_skips_a_language_that_is_not_enabled(project):
    write(project, main_c=CALLER, area_cpp=f'extern "C" {AREA}')
    text = cmake(project, "add_executable(app main.c area.cpp)")
    assert "only if CXX is among the languages" in text and "to the sources" not in text


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_cmake_is_told_which_target_to_link(project, generator):
    write(project, main_c=CALLER, area_c=AREA)
    text = cmake(project, "add_library(geo area.c)\nadd_executable(app main.c)\nadd_dependencies(app geo)", generator)
    assert "target_link_libraries(app PRIVATE geo)" in text


@pytest.mark.parametrize("made, link, expected", [
    ("ar rc libgeo.a area.o", "main.o -L.", "Add -lgeo "),
    ("ar rcT libgeo.a area.o", "main.o", "libgeo.a defines area"),
    ("cc -shared -s area.o -o libgeo.so", "main.o", "libgeo.so defines area"),
    ("true", "main.o", "Add area.o to the link command"),
    ("rm area.o", "main.o", "area.c:1 has a definition of area, and no object of that file is in this link"),
    ("ar rc libgeo.a area.o", "-L. -lgeo main.o", "Move -lgeo after main.o"),
    ("ar rc libgeo.a area.o", "libgeo.a main.c", "Move libgeo.a after main.c"),
    ("cc -shared -fvisibility=hidden area.c -o libgeo.so", "main.o -L. -lgeo", "libgeo.so defines area, but only for its own use"),
    ("sed -i 's/^/static /' area.c; cc -c area.c", "main.o area.o", "remove `static`"),
    ("sed -i 's/^/static /' area.c; rm area.o", "main.c area.c", "area.c:1 defines area as static"),
    ("c++ -c area.c", "main.o area.o", "area.o defines area with C++ linkage"),
    ("c++ -c main.c", "main.o area.o", "area.o defines area with C linkage"),
    ("sed -i s/int.side/long\\ side/ area.c; c++ -c main.c area.c", "main.o area.o", "but with other parameters"),
    ("cc -m32 -c area.c; ar rc libgeo.a area.o; rm area.[co]", "main.o", "libgeo.a defines area, but for x86"),
    ("cc -mx32 -c area.c; ar rc libgeo.a area.o; rm area.[co]", "main.o", "libgeo.a defines area, but for another processor"),
    ("sed -i s/area/area_of_none/ main.c", "main.c area.o", "found no definition of area_of_none"),
])
def test_why_a_symbol_was_not_taken(project, made, link, expected):
    write(project, main_c=CALLER, area_c=AREA)
    sh(project, f"cc -c main.c area.c; {made}")
    text = advice(project, f"cc {link}")
    assert expected in text


@pytest.mark.parametrize("declaration, body, call", [
    ("int size(const std::string &s)", "return 1;", 'size("")'), ("std::string name()", 'return "x";', "name().size()")])
@pytest.mark.parametrize("library_abi", [0, 1])
def test_the_string_abi_of_the_library_is_named(project, declaration, body, call, library_abi):
    write(project, main_cpp=f"#include <string>\nnamespace geo {{ {declaration}; }}\nint main() {{ return geo::{call}; }}",
          geo_cpp=f"#include <string>\nnamespace geo {{ {declaration} {{ {body} }} }}")
    sh(project, f"c++ -D_GLIBCXX_USE_CXX11_ABI={library_abi} -fPIC -shared geo.cpp -o libgeo.so;"
                f"c++ -D_GLIBCXX_USE_CXX11_ABI={1 - library_abi} -c main.cpp")
    found = cause(project, "c++", "main.o", "-L.", "-lgeo")
    assert f"Compile that code with -D_GLIBCXX_USE_CXX11_ABI={library_abi}" in found["advice"]
    assert (found["id"], found["inferred"]) == ("cxx11-abi-mismatch", False)


@pytest.mark.parametrize("made, link, expected", [
    (f"{CL} main.c area.c; llvm-lib /out:geo.lib area.obj", "main.obj", "Add geo.lib to the end"),
    (f"{CL} main.c area.c; lld-link /dll /noentry /export:area /out:geo.dll area.obj; rm area.obj", "main.obj", "Add geo.lib"),
    (f"{CL} main.c area.c; lld-link /dll /noentry /export:area /out:geo.dll area.obj; rm area.obj geo.lib", "main.obj", "geo.dll defines area"),
    (f"{CL} main.c; x86_64-w64-mingw32-gcc -Wa,-mbig-obj -c area.c -o area.obj", "main.obj", "area.obj defines area"),
    (f"{CL} main.c /TP area.c; {CL} main.c", "main.obj area.obj", "with C++ linkage"),
    (f"{CL} area.c; {CL} /TP main.c", "main.obj area.obj", "with C linkage"),
    (f"sed -i 's/int area/int __stdcall area/' main.c; {CL} -m32 main.c; {CL} area.c; llvm-lib /out:geo.lib area.obj",
     "main.obj geo.lib", "geo.lib defines area, but for x64, and this link is for x86"),
    (f"sed -i 's/int area/int __stdcall area/' main.c; {CL} -m32 main.c area.c", "main.obj area.obj", "another calling convention"),
    (f"sed -i 's/^int area/__declspec(dllimport) &/' main.c; {CL} main.c area.c; llvm-lib /out:geo.lib area.obj",
     "main.obj geo.lib", "for static linking"),
])
def test_windows_objects_and_libraries_are_read(project, made, link, expected):
    write(project, main_c=CALLER, area_c=AREA)
    sh(project, made)
    assert expected in advice(project, f"{LINK} {link}")


def test_mingw_is_told_the_import_library(project):
    write(project, main_c="#include <winsock2.h>\nint main(void) { return WSAGetLastError(); }")
    assert "Add -lws2_32 " in advice(project, "x86_64-w64-mingw32-gcc main.c")


@pytest.mark.windows
def test_the_looks_work_on_windows(project):
    """A script prints what MSVC would. The objects and the library are real."""
    write(project, main_c=CALLER, area_c=AREA, **{"my sdk__include__geo__Shape_h": ""})
    sh(project, f"mkdir out; {CL} main.c area.c; llvm-lib /out:out/geo.lib area.obj")

    def fail(command, message, env=None):
        return cause(project, *project.script("build.py", f"print({command!r}); print({message!r}); sys.exit(2)"), env=env)["advice"]

    text = fail("cl /nologo /c main.c", "main.c(1): fatal error C1083: Cannot open include file: 'geo/shape.h': No such file or directory",
                {"INCLUDE": "C:\\windows"})
    assert "is in my sdk\\include, which is not on this command's include path" in text and '/I"my sdk\\include"' in text
    assert '\\my sdk\\include;%INCLUDE%"' in text

    text = fail("link /nologo main.obj GEO.lib", "LINK : fatal error LNK1181: cannot open input file 'GEO.lib'")
    assert "/LIBPATH:out" in text and 'set "LIB=Z:\\' in text

    text = fail("link /nologo main.obj", "main.obj : error LNK2019: unresolved external symbol area referenced in function main")
    assert "out\\geo.lib defines area, and it is not in the link command" in text
