# Cross-compiles for 64-bit Windows with MinGW-w64:
#
#     cmake -B build-windows --toolchain scripts/mingw.cmake -DWINDOWS_PREFIX="$(scripts/windows-libraries)"
#
# WINDOWS_PREFIX, a CMake variable or else an environment variable, is the folder that holds the
# cross-built libraries. find_library, find_path and find_package look there and in MinGW's own folder,
# never among the host's libraries.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

set(WINDOWS_PREFIX "$ENV{WINDOWS_PREFIX}" CACHE PATH "The folder that scripts/windows-libraries prints")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES WINDOWS_PREFIX)

set(CMAKE_FIND_ROOT_PATH ${WINDOWS_PREFIX} /usr/x86_64-w64-mingw32)
list(APPEND CMAKE_PREFIX_PATH ${WINDOWS_PREFIX})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

# pkg-config takes no notice of the settings above.
set(ENV{PKG_CONFIG_LIBDIR} "${WINDOWS_PREFIX}/lib/pkgconfig")
set(ENV{PKG_CONFIG_PATH} "")
