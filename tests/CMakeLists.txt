use_library(CMOCKA cmocka cmocka.h cmocka)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c unit/${os}/test_*.c)
foreach(source IN LISTS unit_tests)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE core library::CMOCKA)
    add_test(NAME ${name} COMMAND ${name})
endforeach()

# Small programs that let the end-to-end tests hold a part of core against the real tool.
file(GLOB tools CONFIGURE_DEPENDS tools/*.c tools/${os}/*.c)
foreach(source IN LISTS tools)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE core)
endforeach()

if(WIN32)
    return()
endif()

# With libFuzzer, a fuzz target searches for faults. Without it, it is a test that runs the target's seeds.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/fuzz_*.c)
add_library(fuzz_support OBJECT fuzz/fuzz.c $<$<NOT:$<BOOL:${BUILDSITTER_FUZZ}>>:fuzz/replay.c>)
target_link_libraries(fuzz_support PUBLIC core)
foreach(source IN LISTS fuzzers)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE fuzz_support)
    if(BUILDSITTER_FUZZ)
        target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    else()
        string(REGEX REPLACE "^fuzz_" "fuzz/seeds/" folder ${name})
        file(GLOB seeds CONFIGURE_DEPENDS ${folder}/*)
        add_test(NAME ${name} COMMAND ${name} ${seeds})
    endif()
endforeach()

# These two parsers are the program's own.
file(GLOB themes ${PROJECT_SOURCE_DIR}/themes/*.yaml)
embed_files(fuzz_theme embedded_themes ${themes})
target_sources(fuzz_theme PRIVATE ../tui/theme.c)
target_sources(fuzz_command_line PRIVATE ../tui/arguments.c)
