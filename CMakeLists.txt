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

if(MSVC)
    # C4200 and C4204 object to standard C: flexible array members, and initialisers that are not constant.
    add_compile_options(/W4 /utf-8 /wd4200 /wd4204 $<$<BOOL:${BUILDSITTER_WERROR}>:/WX>)
else()
    add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                        -Wformat=2 -Wno-format-nonliteral -Wundef -Wvla -Wwrite-strings
                        $<$<BOOL:${BUILDSITTER_WERROR}>:-Werror>)
endif()
if(WIN32)
    set(os windows)
    add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS __USE_MINGW_ANSI_STDIO=1)
else()
    set(os linux)
    add_compile_definitions(_GNU_SOURCE)
endif()
include_directories(${PROJECT_SOURCE_DIR})

include(scripts/libraries.cmake)
if(WIN32)
    # The program, its DLL and its manual share one folder.
    set(CMAKE_INSTALL_BINDIR .)
    set(CMAKE_INSTALL_DOCDIR .)
endif()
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
