# MSVC, link.exe and MSBuild. The codes are the same in every language.
rules:
  - id: machine-mismatch
    title: Objects for different processors are linked together
    rank: decisive
    checks: [architecture, msvc-environment]
    match:
      - 'error[: ].*LNK1112|machine type \w+ conflicts with|error[: ].*C1905\b'
      - 'error[: ].*LNK1113'
    advice: |-
      The compiler, the libraries and the link step do not target the same architecture. The Developer Command Prompt and Developer PowerShell target x86 by default. Delete the build folder, and build from the "x64 Native Tools Command Prompt" (with a Visual Studio generator, pass -A x64), with 64-bit Python and libraries. In PowerShell:
        Launch-VsDevShell.ps1 -Arch amd64 -HostArch amd64 -SkipAutomaticLocation
    matches:
      - "a.obj : fatal error LNK1112: module machine type 'x86' conflicts with target machine type 'x64'"
      - 'lld-link: error: a.obj: machine type x86 conflicts with x64'
      - 'a.lib(b.obj) : fatal error LNK1113: invalid machine type 0xAA64'
    misses: '-- Target machine type x64'

  - id: library-machine-mismatch
    title: A library is for another processor
    rank: decisive
    checks: [architecture, python]
    match: warning LNK4272
    advice: |-
      The linker ignored the library, so its symbols are unresolved. The library and the build must match. For x64, delete the build folder, build from the "x64 Native Tools Command Prompt" (or with -A x64), and use the 64-bit Python and libraries. Check LIB for x86 folders, and rebuild or replace the library if it is the x86 one.
    matches: "python311.lib : warning LNK4272: library machine type 'x64' conflicts with target machine type 'x86'"
    misses: 'a.lib : warning LNK4099: PDB not found'

  - id: msvc-out-of-heap
    title: MSVC ran out of memory
    rank: decisive
    facts: memory
    checks: [compiler-host, memory]
    match: 'error[: ].*\b(?:C1060|C1002)\b'
    advice: |-
      Build with fewer jobs (MAX_JOBS, -j, /m, /MP), and enlarge the page file. Make sure that the 64-bit hosted compiler is used (Hostx64: -T host=x64, or PreferredToolArchitecture=x64). If one file alone needs too much memory, split it or turn /GL off.
    matches: 'a.cpp(4): fatal error C1060: compiler is out of heap space'
    misses: "a.cpp(4): error C2065: 'heap': undeclared identifier"
    cases:
      - id: msvc-32-bit-host
        title: The 32-bit MSVC compiler ran out of address space
        log: '(?i)Hostx86[\\/]|x86_amd64'
        advice: |-
          The build uses the 32-bit hosted compiler (HostX86), which can use only about 3 GB, however much memory the machine has. Use the 64-bit hosted tools: the x64 Native Tools Command Prompt, or -T host=x64 with CMake in a new build folder. For MSBuild:
            set PreferredToolArchitecture=x64
        matches: |-
          C:\VC\bin\HostX86\x64\CL.exe /c a.cpp
          a.cpp(4): fatal error C1060: compiler is out of heap space

  - id: too-many-sections
    title: An object file has too many sections
    match:
      - 'error[: ].*C1128\b|too many sections \(\d+\)|Fatal error: can''t (?:write|close) .*[Ff]ile too big'
      - 'string table overflow at offset'
    advice: |-
      Add /bigobj to the target's compile options (with MinGW, -Wa,-mbig-obj), or split the source file. For a whole CMake build:
        set CXXFLAGS=/bigobj
    matches:
      - 'a.cc : fatal error C1128: number of sections exceeded object file format limit: compile with /bigobj'
      - 'as: a.obj: section .text: string table overflow at offset 10000029'
    misses: cl /bigobj a.cc

  - id: library-too-large
    title: A library or a PDB is too large for Microsoft's format
    match: 'error[: ].*\b(?:LNK1248|LNK1140)\b|error[: ].*LNK1318.*LIMIT'
    advice: |-
      A static library or an image cannot be larger than 4 GB. Build Release rather than Debug, use /Zi instead of /Z7 (for PyTorch, MSVC_Z7_OVERRIDE=OFF), turn /GL off, build for fewer GPU targets (TORCH_XPU_ARCH_LIST, TORCH_CUDA_ARCH_LIST), or split the library. For a PDB, link with /PDBPAGESIZE:8192.
    matches: 'a.lib : fatal error LNK1248: image size (10022CF5A) exceeds maximum allowable size (FFFFFFFF)'
    misses: 'Image size: 12'

  - id: too-many-exports
    title: A DLL exports more than 65,535 symbols
    match: 'error[: ].*LNK1189|too many exported symbols|export ordinal too large'
    advice: |-
      Turn CMAKE_WINDOWS_EXPORT_ALL_SYMBOLS off and export only the interface, build Release rather than Debug, split the library, or build it as a static library.
    matches: 'LINK : fatal error LNK1189: library limit of 65535 objects exceeded'
    misses: '65535 objects'

  - id: runtime-mismatch
    title: Objects were built with different C runtimes or settings
    match:
      - 'error[: ].*LNK2038|/failifmismatch: mismatch detected'
      - 'error[: ].*LNK2005.*(?i:libcmtd?|msvcrtd?|libcpmtd?|msvcprtd?|libucrtd?)\.lib|(?i:libcmtd?|msvcrtd?|libcpmtd?|msvcprtd?|libucrtd?)\.lib\S* : error LNK2005'
      - 'error[: ].*LNK2005.*(?i:msvcp\d+d?|vcruntime\d+d?|ucrtbased?)\.dll'
    advice: |-
      Build everything, dependencies included, with one runtime (/MD or /MT) and one configuration (Debug or Release). With CMake set CMAKE_MSVC_RUNTIME_LIBRARY (MultiThreadedDLL for /MD), choose the matching vcpkg triplet or prebuilt library, and do a clean build.
    matches:
      - "a.obj : error LNK2038: mismatch detected for 'RuntimeLibrary': value 'MT_StaticRelease' doesn't match value 'MD_DynamicRelease'"
      - 'a.obj : error LNK2005: f already defined in b.lib(MSVCP140.dll)'
      - 'libcmt.lib(a.obj) : error LNK2005: f already defined in b.obj'
    misses: 'a.obj : error LNK2005: f already defined in b.obj'

  - id: source-code-page
    title: MSVC read a UTF-8 source in the system's code page
    rank: hint
    match: ' C4819 ?:'
    explains: '\bC(?:2001|1057|2143|2146|2059|1075|1004|1071|3688|2220|2447|1019|1020|1070)\b'
    advice: |-
      The file has characters that are not in the code page, so MSVC misreads the quote or line end after them. Compile with /utf-8, or save the file as UTF-8 with a BOM. For the whole build:
        set CL=/utf-8
    matches: 'a.cpp : warning C4819: The file contains a character that cannot be represented in the current code page (936).'
    misses: 'a.cpp : warning C4244: conversion'

  - id: newline-in-constant
    title: Unterminated string literal
    match: 'error[: ].*\b(?:C2001|C3688)\b|Unicode support requires compiling with /utf-8'
    advice: |-
      If the source has non-ASCII text, MSVC is reading UTF-8 in the system's code page: compile with /utf-8, or save the file with a BOM. Otherwise a closing quote is missing.
        set CL=/utf-8
    matches: 'a.cpp(151): error C2001: newline in constant'
    misses: 'a.obj : error LNK2001: unresolved external symbol f'

  - id: msvc-environment-missing
    title: MSVC's own headers or libraries were not found
    checks: [msvc-environment, windows-sdk]
    match:
      - 'error[: ].*\bC1034\b'
      - 'error[: ].*C1083.*[''"](?:stddef\.h|stdarg\.h|stdint\.h|vcruntime\.h|excpt\.h|limits\.h|stdbool\.h|iostream|string|vector|cstddef|cstdint|cassert|algorithm|memory|atomic|array|type_traits|utility|cmath|cstdlib|cstdio|functional)[''"]'
      - 'error[: ].*(?:LNK1104|LNK1181|could not open).*\b(?i:msvcrtd?|libcmtd?|msvcprtd?|libcpmtd?|oldnames)\.lib'
      - 'error[: ].*C1083.*[''"](?:c(?:string|time|errno|float|limits|ctype|stdarg)|map|set|unordered_map|mutex|thread|chrono|tuple|limits|exception|stdexcept|sstream|fstream|iosfwd|new|complex|initializer_list|omp\.h|intrin\.h|immintrin\.h|yvals_core\.h)[''"]'
    advice: |-
      INCLUDE and LIB are not set: cl.exe is being run outside a developer shell. Build from the "x64 Native Tools Command Prompt", or call vcvars64.bat in cmd first. If you already do, install the Windows SDK (and the Spectre-mitigated libraries, if the project asks for them) in the Visual Studio Installer.
    matches:
      - "a.cpp(1): fatal error C1083: Cannot open include file: 'iostream': No such file or directory"
      - 'a.h(1): fatal error C1083: Cannot open include file: ''chrono'': No such file or directory'
    misses: "a.cpp(1): fatal error C1083: Cannot open include file: 'zlib.h': No such file or directory"

  - id: windows-sdk-missing
    title: The Windows SDK is missing, or not set up in this shell
    checks: [windows-sdk, msvc-environment]
    match:
      - 'error[: ].*C1083.*[''"](?i:windows|corecrt|crtdbg|io|basetsd|stdio|stdlib|winsock2|sdkddkver|winapifamily|assert|math|ctype|string|malloc|float|errno|time|winres)\.h[''"]'
      - 'error[: ].*(?:LNK1104|LNK1181|could not open).*\b(?i:kernel32|ucrtd?|libucrtd?|user32|uuid|advapi32|ws2_32)\.lib'
      - 'error[: ].*\b(?:MSB8036|MSB8037|LNK1158)\b|RC Pass 1: command .* failed|MT: command "CMAKE_MT-NOTFOUND|No CMAKE_RC_COMPILER could|Could not find an appropriate version of the Windows 10 SDK'
      - 'error[: ].*\b(?:MSB8003|TRK0005)\b|Windows SDK (?:was )?not found'
    advice: |-
      Build from a new "x64 Native Tools Command Prompt" (or call vcvars64.bat), which sets INCLUDE and LIB and puts rc.exe and mt.exe on PATH, in a clean build folder. If you already do, add a Windows 10 or 11 SDK in the Visual Studio Installer. If the message names a version, install that one, or retarget the project to the installed SDK.
    matches:
      - "LINK : fatal error LNK1104: cannot open file 'kernel32.lib'"
      - "pyconfig.h(59): fatal error C1083: Cannot open include file: 'io.h': No such file or directory"
      - 'TRACKER : error TRK0005: Failed to locate: "rc.exe".'
    misses: "LINK : fatal error LNK1104: cannot open file 'zlib.lib'"

  - id: visual-studio-component-missing
    title: A Visual Studio toolset or component is not installed
    match: 'error[: ].*\b(?:MSB8020|MSB8040|MSB8041|MSB8070|MSB4019|MSB3428)\b|error[: ].*C1083.*[''"](?:atl|afx)\w+\.h'
    advice: |-
      Add what the message names in the Visual Studio Installer, under Individual components (the platform toolset, the Spectre-mitigated libraries, ATL or MFC), or retarget the project to the toolset that is installed (-T, or /p:PlatformToolset=v143).
    matches: "a.targets(456,5): error MSB8020: The build tools for v142 (Platform Toolset = 'v142') cannot be found."
    misses: 'a.targets(1,5): error MSB3073: The command exited with code 1.'

  - id: visual-studio-not-found
    title: No Visual Studio with C++ tools was found
    checks: [msvc-environment]
    match:
      - could not find any instance of Visual Studio|Could not find any Visual Studio installation|Unable to find a valid Visual Studio instance|could not find specified instance of Visual
      - 'Failed to run MSBuild command|You need to install the latest version of Visual Studio|Unable to find suitable Visual Studio toolchain|Could not find vswhere|ERROR: Cannot determine the location of the VS'
    advice: |-
      Install Visual Studio or its Build Tools with the "Desktop development with C++" workload, or choose the generator for the installed version (-G "Visual Studio 17 2022", which needs a CMake that knows it). Then configure in a clean build folder.
    matches:
      - 'CMake Error at CMakeLists.txt:2 (project): Generator Visual Studio 16 2019 could not find any instance of Visual Studio.'
      - 'CMake Error at CMakeLists.txt:2 (project): Failed to run MSBuild command: MSBuild.exe'
    misses: '-- Building for: Visual Studio 17 2022'

  - id: cl-not-on-path
    title: cl.exe is not on PATH
    checks: [msvc-environment]
    match: 'Command ''\[''where'', ''cl''\]'' returned non-zero|Compiler: cl is not found|Cannot find compiler ''cl\.exe'' in PATH|Could not find MSVC/GCC/CLANG'
    advice: |-
      Build from the "x64 Native Tools Command Prompt for VS", or call vcvars64.bat in cmd first, so that cl.exe is found. If there is none, install Visual Studio's "Desktop development with C++" workload.
    matches: "subprocess.CalledProcessError: Command '['where', 'cl']' returned non-zero exit status 1."
    misses: Command '['where', 'git']' returned non-zero exit status 1.

  - id: msvc-not-found
    title: Python's build tools found no MSVC
    checks: [msvc-environment, path-variable]
    match: Microsoft Visual C\+\+ [\d.]+ (?:or greater )?is required|Unable to find vcvarsall\.bat|Unable to find a compatible Visual Studio installation
    advice: |-
      Install the Microsoft C++ Build Tools with the "Desktop development with C++" workload and a Windows SDK. The redistributable does not include a compiler. Or avoid compiling: use a Python version for which the package has wheels.
      If MSVC is installed, vcvarsall.bat is failing, often because PATH is too long: shorten it, or build from the x64 Native Tools Command Prompt with DISTUTILS_USE_SDK=1.
    matches: 'error: Microsoft Visual C++ 14.0 or greater is required. Get it with "Microsoft C++ Build Tools"'
    misses: Microsoft Visual C++ 14.3 found
    cases:
      - id: vcvars-failed
        title: MSVC is installed, but Python could not set up its environment
        inferred: true
        log: compiler identification is MSVC|[\\/]MSVC[\\/]14\.|Developer (?:Command Prompt|PowerShell)|input line is too long
        advice: |-
          The log shows a working MSVC, so the message is misleading: setuptools says this whenever vcvarsall.bat fails. The usual reason is a PATH near cmd.exe's limit of 8191 characters (an inference). Shorten PATH by removing repeated entries, and call vcvars only once. In a developer prompt you can also tell setuptools to use the current environment:
            set DISTUTILS_USE_SDK=1
        matches: |-
          -- The C compiler identification is MSVC 19.29
          error: Microsoft Visual C++ 14.0 or greater is required.

  - id: distutils-use-sdk
    title: The developer shell is active, but DISTUTILS_USE_SDK is not set
    rank: suspect
    match: 'Warning: It seems that the VC environment is activated but DISTUTILS_USE_SDK is not set'
    advice: |-
      Tell setuptools to use this shell's compiler, and build again:
        set DISTUTILS_USE_SDK=1
    matches: 'UserWarning: It seems that the VC environment is activated but DISTUTILS_USE_SDK is not set.'
    misses: set DISTUTILS_USE_SDK=1

  - id: pdb-contention
    title: Several compilers write to one PDB file, or the file is damaged
    match: 'error[: ].*\b(?:C1041|C1090|C1033|C1051|C2471|LNK1318|LNK1285)\b'
    advice: |-
      Compile with /FS, or with /Z7, which needs no shared PDB (sccache needs that too: CMAKE_MSVC_DEBUG_INFORMATION_FORMAT=Embedded). Delete the PDB, stop any old mspdbsrv.exe, and exclude the build folder from antivirus scans and file synchronisation.
    matches: "a.cpp: fatal error C1041: cannot open program database 'vc140.pdb'; if multiple CL.EXE write to the same .PDB file, please use /FS"
    misses: cl /FS a.cpp

  - id: stl-version-mismatch
    title: MSVC's standard library rejects this compiler version
    rank: decisive
    match: 'error[: ].*\bSTL100[012]\b'
    advice: |-
      The installed MSVC is newer than the compiler that uses its headers (nvcc, clang or icx). Update that compiler to the version in the message, or select an older toolset (vcvarsall.bat x64 -vcvars_ver=14.38). Defining _ALLOW_COMPILER_AND_STL_VERSION_MISMATCH skips the check, at your own risk.
    matches: 'yvals_core.h(888): error: static assertion failed with "error STL1002: Unexpected compiler version, expected CUDA 12.4 or newer."'
    misses: 'a.h(1): warning STL4038: The contents of <variant> need C++17'

  - id: toolset-too-old
    title: A library was built with another MSVC version
    match: 'error[: ].*LNK20(?:01|19).*?(?:[Ss]ymbol|符号|符號|シンボル|résolu|символ|기호) "?_*(?:imp_)?_*(?:std_\w+|Thrd_sleep_for|Cnd_timedwait_for|CxxFrameHandler4)|error[: ].*\b(?:C1047|C1900)\b'
    advice: |-
      The linker must be at least as new as the newest compiler used, and with /GL it must be exactly the same version. Update Visual Studio, make sure that the newest toolset is selected, or rebuild the library with this one. Then do a clean build.
    matches:
      - 'a.lib(b.obj) : error LNK2019: unresolved external symbol __std_find_trivial_1 referenced in function f'
      - 'a.obj : error LNK2019: 无法解析的外部符号 __std_find_trivial_1'
    misses: 'b.obj : error LNK2019: unresolved external symbol f'

  - id: min-max-macros
    title: "windows.h's min and max macros break std::min or std::max"
    inferred: true
    match: 'error[: ].*C2589: .\(.'
    advice: |-
      This error nearly always comes from those macros (an inference). Define NOMINMAX before windows.h is included (/DNOMINMAX), or write (std::max)(a, b).
    matches: "a.cpp(9): error C2589: '(': illegal token on right side of '::'"
    misses: "a.cpp(9): error C2059: syntax error: '('"

  - id: winsock-order
    title: winsock.h and winsock2.h are both included
    match: 'error[: ].*C2011: ''(?:sockaddr|fd_set|timeval)''|WinSock\.h has already been included'
    advice: |-
      Include winsock2.h before windows.h, or define WIN32_LEAN_AND_MEAN.
    matches: "ws2def.h(240): error C2011: 'sockaddr': 'struct' type redefinition"
    misses: "a.h(2): error C2011: 'thing': 'struct' type redefinition"

  - id: msvc-bad-option
    title: MSVC does not accept an option
    match: 'error[: ].*\b(?:D8021|D8016|D8003|D8004|D8036|D8038|LNK1117|LNK1146)\b'
    advice: |-
      The command has an option meant for GCC, or two that conflict. Remove it from CFLAGS, CXXFLAGS or the project's flags, or guard it with if(NOT MSVC), and configure in a clean build folder. If the project does not support MSVC, use the compiler that it requires.
    matches: "cl : Command line error D8021 : invalid numeric argument '/Wextra'"
    misses: "cl : Command line warning D9025 : overriding '/W3' with '/W4'"

  - id: precompiled-header
    title: A precompiled header is out of date or missing
    match: 'error[: ].*\b(?:C1010|C1853|C1852|C2859)\b|has been modified since the precompiled header|PCH file (?:built from|uses)'
    advice: |-
      Do a clean build, so that the header is compiled again by this compiler. For C1010, include the precompiled header first in the file, or turn it off for that file.
    matches: "a.cpp(1): fatal error C1853: 'a.pch' precompiled header file is from a previous version of the compiler"
    misses: Building a.pch

  - id: msvc-limit
    title: The source exceeds an MSVC limit
    match: 'error[: ].*\b(?:C2026|C1091|C1061|C1054|C1202|C1026)\b'
    advice: |-
      Split the long literal, chain or nesting that the message names, or update Visual Studio, whose newer versions have higher limits.
    matches: 'a.cpp(1): error C2026: string too big, trailing characters truncated'
    misses: 'a.cpp(1): error C2027: use of undefined type'

  - id: msbuild-write-failed
    title: MSBuild could not write one of its own files
    match: 'error[: ].*\b(?:MSB3491|MSB6003|MSB3191)\b'
    advice: |-
      Most often the path is over 260 characters: build in a folder near the drive's root (C:\b), shorten TMP for pip, or turn long paths on. Otherwise the file is locked or read-only. If a tool "could not be run", its command is too long (shorten the include paths), or it is not installed (add the Windows SDK).
    matches: 'a.targets(3,5): error MSB3491: Could not write lines to file "a.lastbuildstate".'
    misses: 'a.targets(3,5): warning MSB8029: The Intermediate directory cannot reside under the Temporary directory'

  - id: msbuild-no-project
    title: MSBuild has no project to build
    rank: symptom
    match:
      - 'error[: ].*\b(?:MSB1009|MSB1003|MSB4126)\b'
      - 'error[: ].*\bMSB8013\b'
    advice: |-
      The project or configuration does not exist, usually because CMake's configure step failed earlier. Run that step again and fix its error. Also check the target's name and the platform.
    matches:
      - 'MSBUILD : error MSB1009: Project file does not exist.'
      - 'a.targets(1,1): error MSB8013: This project doesn''t contain the Configuration and Platform combination'
    misses: Project "a.vcxproj" on node 1

  - id: python-library-missing
    title: Python's import library was not found
    checks: [python]
    match: 'error[: ].*(?:LNK1104|LNK1181|could not open).*\bpython\d+t?(?:_d)?\.lib'
    advice: |-
      Add the base Python's "libs" folder to LIB (a virtual environment and the embeddable package have none), with the same architecture as the build. A name that ends in _d belongs to a debug Python: build Release or RelWithDebInfo, or install Python's debug binaries.
    matches: "LINK : fatal error LNK1104: cannot open file 'python311_d.lib'"
    misses: 'Found Python: python311.lib'

  - id: link-input-missing
    title: The linker cannot open {path}
    general: true
    facts: path
    match:
      - 'error[: ].*LNK(?:1104|1181)\b.*?[''"](?<path>[^''"]+)[''"]'
      - 'error[: ].*LNK(?:1104|1181)\b.* (?<path>\S+)'
      - "lld-link: error: could not open '(?<path>[^']+)'"
    advice: |-
      If it is a dependency, install it for this architecture and add its folder to LIB, /LIBPATH or CMAKE_PREFIX_PATH. If this build makes it, fix that project's error first; a DLL that exports nothing has no .lib. Quote a path with spaces, and keep paths under 260 characters.
    matches: "LINK : fatal error LNK1181: cannot open input file 'zlib.lib'"
    misses: "LINK : warning LNK4098: defaultlib 'LIBCMT' conflicts"
    cases:
      - id: openmp-library-missing
        title: LLVM's OpenMP library was not found
        line: 'libompd?\.lib'
        advice: |-
          Add the lib folder of the clang that compiled the code to LIB (for Intel's compiler, call setvars.bat), or turn the project's OpenMP option off.
        matches: 'LINK : fatal error LNK1181: cannot open input file ''libomp.lib'''
      - id: unix-library-on-windows
        title: The build links a Unix library that Windows does not have
        line: '[''" ](?:m|pthread|dl|rt|util)\.lib'
        advice: |-
          MSVC's runtime has these functions. Link m, pthread, dl and rt only under if(NOT WIN32), or use a version of the project that supports MSVC.
        matches: 'LINK : fatal error LNK1181: cannot open input file ''m.lib'''

  - id: link-summary
    title: Linking failed because of symbol errors
    rank: symptom
    match: 'error[: ].*\b(?:LNK1120|LNK1169|LNK1319|C1003|C1903)\b'
    advice: |-
      This line only counts the errors before it. Save the whole output, and fix the first of those errors.
    matches: 'a.exe : fatal error LNK1120: 3 unresolved externals'
    misses: '3 externals'

  - id: msvc-32-bit-target
    title: '64-bit code is being compiled for x86'
    inferred: true
    checks: [architecture, compiler]
    match:
      - 'error[: ].*(?:''(?:_BitScan(?:Forward|Reverse)64|__popcnt64|_umul128|_mm_popcnt_u64|_mm_cvtsi128_si64|_mm256_extract_epi64|_mm_crc32_u64|__shiftright128)''|symbol __(?:BitScan\w+64|_popcnt64|umul128)|\bC2719\b|"No Target Architecture")'
      - '(?i)error[: ].*(?:32[- ]bit .*not supported|only (?:supports? )?64[- ]bit|requires a 64[- ]bit)'
    advice: |-
      The shell or the generator targets x86, as the Developer Command Prompt and Developer PowerShell do by default (an inference). Delete the build folder, and build from the "x64 Native Tools Command Prompt" or with -A x64, with 64-bit Python.
    matches: "a.h(9): error C3861: '_BitScanForward64': identifier not found"
    misses: "a.h(9): error C3861: 'f': identifier not found"

  - id: msvc-cannot-run-pass
    title: MSVC cannot run one of its own components
    checks: [msvc-environment]
    match: 'error[: ].*\b(?:D8027|C1356|C1510|D8040|LNK1171)\b'
    advice: |-
      The installation is damaged, or two installations are mixed on PATH. Open a new x64 Native Tools Command Prompt, and repair Visual Studio if the error stays.
    matches: "cl : Command line error D8027 : cannot execute 'c2.dll'"
    misses: "cl : Command line warning D9025 : overriding '/W3'"

  - id: resource-compiler-failed
    title: The resource compiler failed
    match: 'error[: ].*\b(?:RC1015|RC1107|RC1109|RC2135|LNK1123|CVT1100|LNK1327)\b'
    advice: |-
      Build from the x64 Native Tools Command Prompt with a Windows SDK (for afxres.h, MFC) installed, remove the compiler's own options from the resource flags, and check that no other rc.exe, mt.exe or cvtres.exe is first on PATH.
    matches: "a.rc(10) : fatal error RC1015: cannot open include file 'afxres.h'."
    misses: Building RC object a.res

  - id: gnu-extension-in-msvc
    title: The code uses a GCC or POSIX feature that MSVC does not have
    replaces: [unknown, name-unknown, syntax-error]
    match: '\bC(?:1021|2057|2466|2133|2131|2036|4576|4235)\b|\bC\d{4}\b.*''(?:__attribute__|__builtin_\w+|__asm__|__restrict__|__int128\w*|__uint128_t|ssize_t|pid_t|uint|not|and|or|M_PI\w*|__PRETTY_FUNCTION__|_Complex)'''
    advice: |-
      Update the project, or compile it with clang-cl or under WSL. To port the line: use a vector or alloca for an array of variable length, #pragma message for #warning, /D_USE_MATH_DEFINES for M_PI, /permissive- for "and" and "not", and guard attributes and builtins with #ifdef __GNUC__. If the line is in a deprecated header, include the one that replaces it.
    matches: 'a.h(7): fatal error C1021: invalid preprocessor command ''warning'''
    misses: 'a.h(7): error C2065: ''thing'': undeclared identifier'

  - id: msvc-standard-too-old
    title: The code needs a newer language standard than the one selected for MSVC
    replaces: [unknown, requirement-asserted]
    match: '\bC(?:7555|7525|7582|2429|7660)\b|/std:c|/Zc:preprocessor|/Zc:__cplusplus'
    advice: |-
      Add the option that the message names to the compile flags, or set CMAKE_CXX_STANDARD (17 or 20), and configure in a clean build folder. If MSVC does not know it, update Visual Studio.
    matches: 'a.cpp(7): error C7555: use of designated initializers requires ''/std:c++20'''
    misses: 'a.cpp(7): error C2999: odd'

  - id: dll-linkage
    title: dllimport and dllexport are used inconsistently
    replaces: [unknown, defined-again]
    match: '\bC(?:2491|2375|2487|2492|4273)\b|dllimport|dllexport'
    advice: |-
      Define the library's export macro (NAME_EXPORTS) only while that DLL is compiled, and its static macro for all users of a static build. Declaration and definition must have the same attribute.
    matches: 'a.cpp(7): error C2491: ''f'': definition of dllimport function not allowed'
    misses: 'a.cpp(7): error C2999: odd'

  - id: msvc-openmp
    title: MSVC's OpenMP is too old for the code
    replaces: unknown
    match: '\bC30[0-5]\d\b|\bC7660\b|-openmp:'
    advice: |-
      MSVC's default is OpenMP 2.0. Compile with /openmp:llvm (/openmp:experimental for simd), use a signed loop index, or build with clang-cl or without OpenMP.
    matches: 'a.cpp(7): error C3016: ''i'': index variable in OpenMP ''for'' statement must have signed integral type'
    misses: 'a.cpp(7): error C2999: odd'

  - id: object-damaged
    title: An object or library is damaged or out of date
    replaces: unknown
    match: '\bLNK(?:1103|1127|1163|1183|1190|1207|1235|1236|1257|1143|1223)\b|\bC1(?:093|301|307)\b'
    advice: |-
      Delete the file in the message, or the build folder and the compiler cache, and build again with one toolset. If it happens again, turn /GL and incremental linking off, or update Visual Studio.
    matches: 'a.obj : fatal error LNK1236: corrupt or invalid COFF sections'
    misses: 'a.obj : fatal error LNK1999: odd'

  - id: safeseh-missing
    title: An x86 object has no safe exception table
    replaces: unknown
    match: '\bLNK(?:2026|1281)\b'
    advice: |-
      Link with /SAFESEH:NO, or assemble the object with /safeseh. This applies only to x86. If you meant to build for x64, build from the x64 Native Tools Command Prompt.
    matches: 'a.obj : error LNK2026: module unsafe for SAFESEH image.'
    misses: 'a.obj : error LNK2999: odd'

  - id: vcvars-error
    title: Visual Studio's environment script failed
    rank: suspect
    checks: [msvc-environment, path-variable]
    match: '^\[ERROR:\w[\w.]*\.bat\]'
    advice: |-
      Install the toolset or Windows SDK version that the message names in the Visual Studio Installer, or correct the script's arguments (x64, -vcvars_ver). Call it once, in a new cmd window whose PATH has System32 and no quotes; VSCMD_DEBUG=2 shows where it fails.
    matches: '[ERROR:vcvars.bat] Toolset directory for version ''14.29'' was not found.'
    misses: '[DEBUG:vcvars.bat] Found the toolset'

  - id: linker-warning-fatal
    title: A linker warning about the C runtime is treated as an error
    rank: hint
    explains: 'LNK1218'
    match: 'warning LNK4098'
    advice: |-
      Objects were built with different runtimes. Use either /MD or /MT, and either Debug or Release, for everything (CMAKE_MSVC_RUNTIME_LIBRARY), and do a clean build.
    matches: 'LINK : warning LNK4098: defaultlib ''LIBCMT'' conflicts with use of other libs'
    misses: 'LINK : warning LNK4099: PDB not found'

  - id: windows-sdk-too-new
    title: The Windows SDK is too new for this compiler
    replaces: [unknown, name-unknown]
    inferred: true
    match: 'Windows Kits[\\/]10[\\/].*error.*(?:_mm_\w+|_CountOneBits64|__builtin_\w+)'
    advice: |-
      Update Visual Studio, or select an older SDK (vcvarsall.bat x64 10.0.22621.0, or -DCMAKE_SYSTEM_VERSION), and do a clean build.
    matches: 'C:\Windows Kits\10\Include\ucrt\wchar.h(316): error C3861: ''_mm_loadu_si64'': identifier not found'
    misses: 'a.h(316): error C3861: ''_mm_loadu_si64'': identifier not found'

  - id: cl-not-seen-by-torch
    title: PyTorch did not find cl.exe on PATH
    rank: hint
    explains: '^\S*(?:Error|error): \[WinError 2\]'
    checks: [msvc-environment]
    match: 'Warning: Error checking compiler version for cl: \[WinError 2\]'
    advice: |-
      Build from the "x64 Native Tools Command Prompt for VS", with DISTUTILS_USE_SDK=1. If there is none, install Visual Studio's "Desktop development with C++" workload.
    matches: 'cpp_extension.py:382: UserWarning: Error checking compiler version for cl: [WinError 2] The system cannot find the file specified'
    misses: 'cpp_extension.py:382: UserWarning: Error checking compiler version for g++'

  - id: spectre-libraries-missing
    title: The Spectre-mitigated libraries are not installed
    rank: hint
    match: ' MSB8038 ?:'
    explains: '(?i)LNK1(?:104|181).*\b(?:lib)?(?:msvc|cmt|cpmt|vcruntime|oldnames|atl|mfc|nafx|uafx|comsupp|delayimp|concrt|vcomp)\w*\.lib'
    advice: |-
      Add "MSVC Spectre-mitigated libs" for this toolset and architecture in the Visual Studio Installer, under Individual components (and those of ATL or MFC, if used). Or build with /p:SpectreMitigation=false.
    matches: 'a.targets(402,5): warning MSB8038: Spectre mitigation is enabled but Spectre mitigated libraries are not found.'
    misses: 'a.targets(402,5): warning MSB8029: The Intermediate directory cannot reside under the Temporary directory'

  - id: windows-sdk-not-located
    title: MSBuild found no Windows SDK
    rank: hint
    match: 'warning MSB8003|warning MSB8036'
    explains: 'C1083|LNK1(?:104|158|181)|TRK0005|RC1015|MSB6006'
    advice: |-
      Add a Windows 10 or 11 SDK in the Visual Studio Installer, or retarget the project to the one installed (/p:WindowsTargetPlatformVersion=10.0), and do a clean build.
    matches: 'a.targets(3,5): warning MSB8003: The WindowsSDKDir property is not defined. Some build tools may not be found.'
    misses: 'a.targets(3,5): warning MSB8004: Output Directory does not end with a trailing slash.'
