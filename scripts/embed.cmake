# Compiles files into a target. Included, this defines the function; run with -P, it writes the C.

# Adds `const embedded_file NAME[]`, listing the files or library targets that follow, to a target.
function(embed_files target name)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
    set(paths)
    foreach(input IN LISTS ARGN)
        if(TARGET ${input})
            set(input $<TARGET_FILE:${input}>)
        endif()
        list(APPEND paths ${input})
    endforeach()
    list(JOIN paths "$<SEMICOLON>" paths)
    add_custom_command(
        OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DOUTPUT=${output} -DFILES=${paths}
                -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        VERBATIM)
    target_sources(${target} PRIVATE ${output})
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
    set(arrays "")
    set(entries "")
    foreach(path IN LISTS FILES)
        get_filename_component(stem "${path}" NAME_WE)
        string(MAKE_C_IDENTIFIER "file_${stem}" array)
        file(READ "${path}" hex HEX)
        string(REGEX REPLACE "(................................)" "\\1\n" hex "${hex}")
        string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," hex "${hex}")
        string(APPEND arrays "static const unsigned char ${array}[] = {\n${hex}};\n")
        string(APPEND entries "    {\"${stem}\", {(const char *)${array}, sizeof ${array}}},\n")
    endforeach()
    file(WRITE "${OUTPUT}" "#include \"core/base/embedded.h\"\n${arrays}"
                           "const embedded_file ${NAME}[] = {\n${entries}    {NULL, {NULL, 0}},\n};\n")
endif()
