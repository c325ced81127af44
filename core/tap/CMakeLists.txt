# The tap loads into other people's programs, so it takes none of the packager's or the developer's
# flags: no sanitizer, no coverage, and nothing that needs a glibc newer than 2.17.
set(CMAKE_C_FLAGS "")
set(CMAKE_MODULE_LINKER_FLAGS "")
string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
set(CMAKE_C_FLAGS_${config} "")

add_library(tap MODULE
    drivers.c linux/exec.c linux/handover.c linux/loadable.c linux/ninja.c linux/spool_writer.c linux/tap.c
    ../util/buf.c ../util/mem.c ../util/path.c ../util/slice.c)
set_target_properties(tap PROPERTIES C_VISIBILITY_PRESET hidden INTERPROCEDURAL_OPTIMIZATION OFF)
target_compile_options(tap PRIVATE -O2 -U_FORTIFY_SOURCE -ffunction-sections)
# Binding at load keeps the loader's locks out of a vfork child.
target_link_options(tap PRIVATE -s LINKER:--gc-sections,-z,now,-z,defs)
# Before glibc 2.34, dlsym is in this part of it.
target_link_libraries(tap PRIVATE -Wl,--no-as-needed -l:libdl.so.2)
