# The tap loads into other people's programs, so it takes none of the packager's or the developer's
# flags: no sanitizer, no coverage, and nothing that needs a glibc newer than 2.12.
set(CMAKE_C_FLAGS "")
set(CMAKE_MODULE_LINKER_FLAGS "")
string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
set(CMAKE_C_FLAGS_${config} "")

add_compile_definitions(TAP_HEADER="core/tap/${os}/tap.h")
set(utilities ../base/buf.c ../base/fingerprint.c ../base/mem.c ../base/notes.c ../base/path.c ../base/slice.c
    ../tools/drivers.c ../tools/tool.c)

# TAP_SHARED_SOURCES, relative to core/, are compiled into the program too.
if(WIN32)
    set(shared windows/handover.c windows/inject.c windows/note_writer.c windows/text.c)
    list(TRANSFORM shared PREPEND tap/ OUTPUT_VARIABLE from_core)
    set(TAP_SHARED_SOURCES ${from_core} PARENT_SCOPE)

    add_library(tap MODULE ${shared} ${utilities} step_record.c
        windows/imports.c windows/ninja.c windows/python.c windows/silenced.c
        windows/spawn.c windows/spool_writer.c windows/tap.c)
    set_target_properties(tap PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF MSVC_RUNTIME_LIBRARY MultiThreaded)
    if(MSVC)
        target_compile_options(tap PRIVATE /O2)
    else()
        # No C runtime is loaded for it: ntdll, which every process has, has the few string functions.
        set(CMAKE_C_STANDARD_LIBRARIES "")
        target_compile_options(tap PRIVATE -O2 -U_FORTIFY_SOURCE -fno-stack-protector -ffunction-sections)
        target_link_options(tap PRIVATE -s -nostdlib
            LINKER:--entry,DllMain,--gc-sections,--exclude-all-symbols,--no-insert-timestamp)
        target_link_libraries(tap PRIVATE kernel32 ntdllcrt gcc)
        # Unwind tables would keep alive the utilities that it does not call, and those need more.
        set_source_files_properties(${utilities} PROPERTIES COMPILE_OPTIONS -fno-asynchronous-unwind-tables)
    endif()
    return()
endif()

set(shared linux/handover.c linux/loadable.c linux/note_writer.c)
list(TRANSFORM shared PREPEND tap/ OUTPUT_VARIABLE from_core)
set(TAP_SHARED_SOURCES ${from_core} PARENT_SCOPE)

add_library(tap MODULE ${shared} ${utilities} step_record.c
    linux/exec.c linux/ninja.c linux/old_glibc.c linux/silenced.c linux/spool_writer.c linux/stream_names.c
    linux/symbols.c linux/tap.c)
set_target_properties(tap PROPERTIES C_VISIBILITY_PRESET hidden INTERPROCEDURAL_OPTIMIZATION OFF)
target_compile_options(tap PRIVATE -O2 -U_FORTIFY_SOURCE -ffunction-sections)
# Binding at load keeps the loader's locks out of a vfork child.
target_link_options(tap PRIVATE -s LINKER:--gc-sections,-z,now,-z,defs)
set_source_files_properties(linux/old_glibc.c PROPERTIES COMPILE_OPTIONS -fno-builtin)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    target_link_options(tap PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/linux/versions.map)
endif()
