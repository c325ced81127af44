file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB themes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/themes/*.yaml)

add_executable(buildsitter ${sources})
embed_files(buildsitter embedded_themes ${themes})
target_link_libraries(buildsitter PRIVATE core library::CURSES)
set_target_properties(buildsitter PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

install(TARGETS buildsitter)
install(FILES ${themes} DESTINATION ${CMAKE_INSTALL_DOCDIR}/themes)
if(MINGW)
    install(FILES ${WINDOWS_PREFIX}/bin/pdcurses.dll TYPE BIN)
    install(DIRECTORY ${WINDOWS_PREFIX}/licences TYPE DOC)
endif()
