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

# The fuzz targets are always compiled, so that they keep up. Only clang can link them.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/fuzz_*.c)
if(NOT BUILDSITTER_FUZZ)
    add_library(fuzzers OBJECT fuzz/fuzz.c ${fuzzers})
    target_link_libraries(fuzzers PRIVATE core)
    return()
endif()
foreach(source IN LISTS fuzzers)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} fuzz/fuzz.c ${source})
    target_link_libraries(${name} PRIVATE core)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()

# These two parsers are the program's own.
file(GLOB themes ${PROJECT_SOURCE_DIR}/themes/*.yaml)
embed_files(fuzz_theme embedded_themes ${themes})
target_sources(fuzz_theme PRIVATE ../tui/theme.c)
target_sources(fuzz_command_line PRIVATE ../tui/arguments.c)
