add_subdirectory(tap)

file(GLOB sources CONFIGURE_DEPENDS */*.c checks/*/*.c diagnose/*/*.c report/*/*.c platform/${os}/*.c)
list(FILTER sources EXCLUDE REGEX "/tap/[^/]*$")
file(GLOB rules CONFIGURE_DEPENDS diagnose/rules/*.yaml)
file(GLOB knowledge CONFIGURE_DEPENDS diagnose/knowledge/*.yaml)
add_library(core STATIC ${sources} ${TAP_SHARED_SOURCES})
embed_files(core embedded_tap tap)
embed_files(core embedded_rules ${rules})
embed_files(core embedded_knowledge ${knowledge})
target_compile_definitions(core PUBLIC BUILDSITTER_VERSION="${PROJECT_VERSION}")
target_link_libraries(core PUBLIC library::UV library::PCRE2 library::CJSON library::UTF8PROC library::YAML
                                  library::GIT2 library::CMARK library::ARCHIVE library::ZLIB library::UCHARDET)

if(WIN32)
    target_link_libraries(core PUBLIC ntdll)
endif()

if(BUILDSITTER_SANITIZE)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_compile_options(core PUBLIC ${sanitizers} -UNDEBUG)
    target_link_options(core PUBLIC ${sanitizers})
    # A shared ASan runtime refuses to start under a user's own LD_PRELOAD.
    target_link_options(core PUBLIC $<$<C_COMPILER_ID:GNU>:-static-libasan -static-libubsan>)
endif()
if(BUILDSITTER_FUZZ)
    target_compile_options(core PUBLIC -fsanitize=fuzzer-no-link)
endif()
