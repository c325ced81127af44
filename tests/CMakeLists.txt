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
