# Installs the man page and the completions, and describes the Debian package.

if(WIN32)
    install(FILES scripts/completions/buildsitter-completion.ps1 TYPE BIN)
    return()
endif()

# The man page's commands and options come from the tables that --help prints.
function(to_roff variable)
    string(REPLACE "-" "\\-" text "${${variable}}")
    set(${variable} "${text}" PARENT_SCOPE)
endfunction()

set(tables tui/commands/table.c tui/arguments.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tables})
set(field "\"([^\"]*)\",?[ \n]*")
foreach(table IN LISTS tables)
    file(READ ${table} text)
    string(REPLACE ";" "," text "${text}")
    string(REPLACE "NULL," "\"\"," text "${text}")
    string(REGEX MATCHALL "{${field}${field}${field}" rows "${text}")
    foreach(row IN LISTS rows)
        string(REGEX REPLACE "{${field}${field}${field}" ".TP\n\\\\fB\\1\\\\fR \\2\n\\3\n" row "${row}")
        string(APPEND MAN_COMMANDS "${row}")
    endforeach()
    string(REGEX MATCHALL "X\\([A-Z_]+, ${field}${field}${field}${field}" rows "${text}")
    foreach(row IN LISTS rows)
        string(REGEX REPLACE "X\\([A-Z_]+, ${field}${field}${field}${field}"
               ".TP\n\\\\fB\\1\\\\fR \\\\fI\\2\\\\fR\n(\\3) \\4\n" row "${row}")
        string(APPEND MAN_OPTIONS "${row}")
    endforeach()
endforeach()
to_roff(MAN_COMMANDS)
to_roff(MAN_OPTIONS)
string(STRIP "${MAN_COMMANDS}" MAN_COMMANDS)
string(STRIP "${MAN_OPTIONS}" MAN_OPTIONS)
configure_file(docs/buildsitter.1.in buildsitter.1 @ONLY)

# Debian looks for the licence under this name.
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES ${PROJECT_BINARY_DIR}/buildsitter.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES scripts/completions/buildsitter.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME buildsitter)
# Debian's zsh looks in one folder for packages' completions, and in another for everyone else's.
install(FILES scripts/completions/_buildsitter DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(FILES scripts/completions/_buildsitter DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES scripts/completions/buildsitter-completion.ps1 DESTINATION ${CMAKE_INSTALL_DATADIR}/buildsitter)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The buildsitter authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "text-mode dashboard for long native builds")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "It runs a build unchanged, shows its graph and each step's live output, checks\nthe toolchain, and names the cause of a failure in a report that is ready to submit.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS ncurses-base)
include(CPack)
