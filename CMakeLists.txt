cmake_minimum_required(VERSION 3.20)
project(buildsitter VERSION 0.1.0 LANGUAGES C)

option(BUILDSITTER_TESTS "Build the unit tests" OFF)
option(BUILDSITTER_WERROR "Treat compiler warnings as errors" OFF)
option(BUILDSITTER_SANITIZE "Build with ASan and UBSan, the tap aside" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -Wformat=2 -Wno-format-nonliteral -Wundef -Wvla -Wwrite-strings
                    $<$<BOOL:${BUILDSITTER_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR})

find_package(PkgConfig REQUIRED)
pkg_check_modules(UV REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(CURSES REQUIRED IMPORTED_TARGET ncursesw)

include(GNUInstallDirs)
include(scripts/embed.cmake)
add_subdirectory(core)
add_subdirectory(tui)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

if(BUILDSITTER_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
