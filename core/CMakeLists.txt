add_subdirectory(tap)

file(GLOB sources CONFIGURE_DEPENDS graph/*.c log/*.c platform/*.c platform/linux/*.c record/*.c run/*.c util/*.c)
add_library(core STATIC ${sources} tap/drivers.c tap/linux/handover.c tap/linux/loadable.c)
embed_files(core embedded_tap tap)
target_link_libraries(core PUBLIC PkgConfig::UV PkgConfig::PCRE2 PkgConfig::CJSON PkgConfig::UTF8PROC)

if(BUILDSITTER_SANITIZE)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_compile_options(core PUBLIC ${sanitizers})
    target_link_options(core PUBLIC ${sanitizers})
    # A shared ASan runtime refuses to start under a user's own LD_PRELOAD.
    target_link_options(core PUBLIC $<$<C_COMPILER_ID:GNU>:-static-libasan -static-libubsan>)
endif()
