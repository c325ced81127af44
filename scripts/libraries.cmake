# Finds each library as the target library::NAME: through pkg-config on Linux, and by its files on
# Windows, where the libraries are static and come from vcpkg or from scripts/windows-libraries.

# use_library(NAME PKG_CONFIG_NAME HEADER LIBRARY_NAME...)
function(use_library name module header)
    add_library(library::${name} INTERFACE IMPORTED GLOBAL)
    if(NOT WIN32)
        find_package(PkgConfig REQUIRED)
        pkg_check_modules(${name} REQUIRED IMPORTED_TARGET GLOBAL ${module})
        target_link_libraries(library::${name} INTERFACE PkgConfig::${name})
        return()
    endif()
    find_path(${name}_HEADERS ${header} PATH_SUFFIXES cjson uchardet REQUIRED)
    find_library(${name}_LIBRARY NAMES ${ARGN} REQUIRED)
    target_include_directories(library::${name} INTERFACE ${${name}_HEADERS})
    target_link_libraries(library::${name} INTERFACE ${${name}_LIBRARY})
endfunction()

use_library(UV libuv uv.h uv libuv uv_a)
use_library(PCRE2 libpcre2-8 pcre2.h pcre2-8 pcre2-8-static)
use_library(CJSON libcjson cJSON.h cjson)
use_library(UTF8PROC libutf8proc utf8proc.h utf8proc utf8proc_static)
use_library(YAML yaml-0.1 yaml.h yaml)
use_library(GIT2 libgit2 git2.h git2)
use_library(CMARK libcmark cmark.h cmark cmark_static)
use_library(ARCHIVE libarchive archive.h archive archive_static)
use_library(ZLIB zlib zlib.h z zlib zs)
use_library(UCHARDET uchardet uchardet.h uchardet)
use_library(CURSES ncursesw curses.h pdcurses)

if(WIN32)
    target_link_libraries(library::UV INTERFACE psapi user32 advapi32 iphlpapi userenv ws2_32 dbghelp ole32 shell32)
    target_compile_definitions(library::PCRE2 INTERFACE PCRE2_STATIC)
    target_compile_definitions(library::CJSON INTERFACE CJSON_HIDE_SYMBOLS)
    target_compile_definitions(library::UTF8PROC INTERFACE UTF8PROC_STATIC)
    target_compile_definitions(library::YAML INTERFACE YAML_DECLARE_STATIC)
    target_compile_definitions(library::CMARK INTERFACE CMARK_STATIC_DEFINE)
    use_library(LZMA liblzma lzma.h lzma liblzma)
    use_library(ZSTD libzstd zstd.h zstd zstd_static)
    target_compile_definitions(library::ARCHIVE INTERFACE LIBARCHIVE_STATIC)
    # zlib is named by its file, since CMake would name the target only once, and before one of its users.
    target_link_libraries(library::ARCHIVE INTERFACE ${LZMA_LIBRARY} ${ZSTD_LIBRARY} ${ZLIB_LIBRARY} advapi32 bcrypt
                          $<$<BOOL:${MSVC}>:xmllite ole32>)
    # glibc has iconv built in. uchardet is written in C++, whose runtime must not be one more DLL.
    use_library(ICONV iconv iconv.h iconv)
    target_link_libraries(library::UCHARDET INTERFACE library::ICONV $<$<BOOL:${MINGW}>:-l:libstdc++.a>)
    target_link_options(library::UCHARDET INTERFACE $<$<BOOL:${MINGW}>:-static-libgcc>)
    target_link_libraries(library::GIT2 INTERFACE ${ZLIB_LIBRARY} ${PCRE2_LIBRARY} ws2_32 secur32)
    # Before 1.8, libgit2 takes its HTTP parser from outside, and vcpkg's speaks HTTPS.
    find_library(HTTP_PARSER_LIBRARY http_parser)
    target_link_libraries(library::GIT2 INTERFACE $<$<BOOL:${HTTP_PARSER_LIBRARY}>:${HTTP_PARSER_LIBRARY}>
                          $<$<BOOL:${MSVC}>:winhttp rpcrt4 crypt32>)
    target_compile_definitions(library::CURSES INTERFACE $<$<BOOL:${MINGW}>:PDC_DLL_BUILD>)
endif()
