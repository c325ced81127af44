"""Small real projects."""


def write_cmake(project, extra=""):
    project.write("src/CMakeLists.txt", """cmake_minimum_required(VERSION 3.20)
project(demo C)
add_custom_command(OUTPUT table.c COMMAND sh ${CMAKE_SOURCE_DIR}/table.sh DEPENDS table.sh)
add_library(base STATIC base.c table.c)
add_executable(app main.c)
target_link_libraries(app base)
install(TARGETS app)
""" + extra)
    project.write("src/table.sh", "echo making the table\necho 'int table = 1;' > table.c\n")
    project.write("src/base.h", "int base(void);\n")
    project.write("src/base.c", '#include "base.h"\nint base(void) { return 0; }\n')
    project.write("src/main.c", '#include "base.h"\nint main(void) { return base(); }\n')


def configure(project, *options, generator="Ninja"):
    project.bare("cmake", "-S", "src", "-B", "build", "-G", generator, *options)


CMAKE_STEPS = {
    "table.c",
    "CMakeFiles/base.dir/base.c.o",
    "CMakeFiles/base.dir/table.c.o",
    "libbase.a",
    "CMakeFiles/app.dir/main.c.o",
    "app",
}

# Invalid UTF-8, NULs, a progress bar, sequences that would drive the terminal, and a 10 MB line.
HOSTILE_SCRIPT = r"""
import sys
out = sys.stdout.buffer
out.write(b"first line\nbad \xff\xfe bytes\nnul \x00\x00 bytes\n")
out.write(b"".join(b"\rprogress %d%%" % n for n in range(101)) + b"\n")
out.write(b"\x1b]0;owned\x07\x1b[2J\x1b[H\x1b[?1049l\x1b[6n\x1bc\x1b(0after escapes\xc2\x9b2J\n")
out.write(b"giant " + b"x" * 10_000_000 + b" needle at its end\n")
out.write("wide 日本語 and e\u0301 end\nlast line".encode())
"""
