# GNU ld, gold, lld, and errors that link.exe shares with them.
rules:
  - id: binary-too-large
    title: The binary is too large for its relocations
    match:
      - relocation truncated to|relocation R_\w+ out of range|relocation overflow|PC-relative offset overflow|failed to convert GOTPCREL relocation
      - 'error[: ].*output file too large'
    advice: |-
      Code and data are larger than 2 GB, the limit of 32-bit offsets. Make the library smaller: build for fewer GPU targets (TORCH_XPU_ARCH_LIST, TORCH_CUDA_ARCH_LIST), compress device code (--offload-compress, -Xfatbin -compress-all), leave out debug information, or split it (for PyTorch XPU, BUILD_SEPARATE_OPS=1). For large arrays, use -mcmodel=medium or large.
    matches:
      - "(.init+0xb): relocation truncated to fit: R_X86_64_PC32 against `.bss'"
      - 'ld.lld: error: output file too large: 4394967296 bytes'
    misses: Processing relocations
    cases:
      - id: branch-out-of-range
        title: The code is too large for the processor's branch instructions
        near: 'R_(?:AARCH64_(?:CALL|JUMP)26|ARM_(?:THM_)?(?:CALL|JUMP24)|PPC64_REL24)'
        advice: |-
          A call can jump only 128 MB on AArch64, and less on ARM and PowerPC. Make the code smaller (Release or -Os, with -ffunction-sections and -Wl,--gc-sections), split the library, or link with lld or a newer binutils, which insert stubs.
        matches: 'a.c:(.text+0x2c): relocation truncated to fit: R_AARCH64_CALL26 against symbol `f'''

  - id: needs-pic
    title: An object was compiled without -fPIC
    match: recompile with -fPI[CE]
    advice: |-
      Rebuild the object or static library in the message with -fPIC (-DCMAKE_POSITION_INDEPENDENT_CODE=ON; for Python, --enable-shared), or link its shared version.
    matches: "/usr/bin/ld: liba.a(a.o): relocation R_X86_64_32 against `.rodata' can not be used when making a shared object; recompile with -fPIC"
    misses: gcc -fPIC -c a.c

  - id: conda-linker
    title: conda's linker or sysroot does not match the system libraries
    rank: decisive
    match:
      - 'compiler_compat/ld: (?!warning|cannot find -l|.*in function|.*undefined reference to (?!.*@))'
      - '-conda[\w-]*-ld: .*(?:@GLIBC_|cannot find /lib|\.relr\.dyn)|conda-linux-gnu/bin/ld: .*(?:@GLIBC_|cannot find /lib|\.relr\.dyn)'
    advice: |-
      Use one toolchain for everything. To use the system's, rename the ld in the environment's compiler_compat folder, or remove conda's compiler and binutils packages. To use conda's, update binutils and install a newer sysroot_linux-64. Then do a clean build.
        mv "$CONDA_PREFIX/compiler_compat/ld" "$CONDA_PREFIX/compiler_compat/ld.old"
    matches: '/opt/conda/compiler_compat/ld: cannot find /lib64/libpthread.so.0'
    misses: gcc -B /opt/conda/compiler_compat -c a.c

  - id: libstdcxx-too-old
    title: libstdc++ is too old
    match: 'version .GLIBCXX_[\d.]+'' not found|version .CXXABI_[\d.]+'' not found|undefined reference to (?!symbol ).*@+(?:GLIBCXX|CXXABI)_|undefined reference to .std::__throw_bad_array_new_length'
    advice: |-
      Something was built with a newer GCC, but an older libstdc++.so.6 is found first. It is often conda's. Update that copy, or put the compiler's own copy first in LD_LIBRARY_PATH or LD_PRELOAD, or build everything with the same GCC. In a conda environment:
        conda install -c conda-forge libstdcxx-ng
    matches: "ImportError: /opt/conda/lib/libstdc++.so.6: version `GLIBCXX_3.4.30' not found (required by a.so)"
    misses: '-D_GLIBCXX_USE_CXX11_ABI=1'

  - id: glibc-too-old
    title: A binary needs a newer glibc
    match: version .GLIBC_[\d.]+' not found|undefined reference to (?!symbol ).*@+GLIBC_|undefined reference to .__isoc23_
    advice: |-
      The prebuilt file is for a newer distribution. Use a build for your distribution, build it from source here, or move to a newer system or container. With conda's compilers, install a newer sysroot_linux-64 or use the system's compiler.
    matches: "./a: /lib/libc.so.6: version `GLIBC_2.34' not found (required by ./a)"
    misses: Using GLIBC_2.34

  - id: library-version-mixed
    title: Two versions of a library are mixed
    match: undefined reference to .\w+@+(?!GLIBC|CXXABI)[A-Z]\w+|version .(?!GLIBC|CXXABI|LIBUR)[A-Z][\w.]+' not found
    advice: |-
      A library needs a newer version of another library than the one that is found first. Usually one is conda's and the other the system's. Get both from one place: deactivate conda, or remove its lib folder from LD_LIBRARY_PATH and CMAKE_PREFIX_PATH, or install both in conda. Then configure in a clean build folder.
    matches: "/usr/bin/ld: /usr/lib/libcurl.so: undefined reference to `ffi_call@LIBFFI_BASE_7.0'"
    misses: "/usr/bin/ld: a.o: undefined reference to `ffi_call'"

  - id: library-missing
    title: The linker did not find the library {name}
    general: true
    match:
      - 'cannot find -l:?(?<name>[\w.+-]+)|unable to find library -l(?<name>[\w.+-]+)|library not found for -l(?<name>\S+)|ld: library ''(?<name>[^'']+)'' not found'
      - 'ne peut (?:pas )?trouver -l(?<name>[\w.+-]+)|no se puede encontrar -l(?<name>[\w.+-]+)|impossibile trovare -l(?<name>[\w.+-]+)|possível localizar -l(?<name>[\w.+-]+)'
      - 'невозможно найти -l(?<name>[\w.+-]+)|找不到 -l(?<name>[\w.+-]+)|-l(?<name>[\w.+-]+) が見つかりません|-l(?<name>[\w.+-]+) kann nicht gefunden werden'
    lookup:
      z: zlib1g-dev
      ssl: libssl-dev
      crypto: libssl-dev
      GL: libgl-dev
      OpenCL: ocl-icd-opencl-dev
      blas: libblas-dev
      lapack: liblapack-dev
      openblas: libopenblas-dev
      omp: libomp-dev
      tinfo: libncurses-dev
      ncurses*: libncurses-dev
      aio: libaio-dev
      numa: libnuma-dev
      curl: libcurl4-openssl-dev
      zstd: libzstd-dev
      gfortran: gfortran
      python*: python3-dev
      boost*: libboost-all-dev
    advice: |-
      Install the development package of lib{name}, which has the unversioned .so or the .a, for this architecture. If it is installed, add its folder with -L or LIBRARY_PATH; LD_LIBRARY_PATH is not searched. If it is a CMake target, its find_package or add_subdirectory is missing.
      unix: On Debian and Ubuntu the package is {lookup}.
    matches:
      - '/usr/bin/ld: cannot find -lz: No such file or directory'
      - '/usr/bin/ld: 找不到 -lz: 没有那个文件或目录'
    misses: gcc a.o -lz

  - id: wrong-format
    title: An input file is for another architecture, or is damaged
    match:
      - 'file in wrong format|file format not recognized|is incompatible with (?:elf|i386|aarch)|architecture of input file .* is incompatible|: file truncated|file too short|invalid ELF header|wrong ELF class|error[: ].*\b(?:LNK1107|LNK1136)\b|: unknown file type|archive has no index|LTO version [\d.]+ instead of'
      - ': File truncated|malformed archive'
    advice: |-
      Check it with `file`. If the build made it, delete it and do a clean build with one compiler. If it is a dependency, get the one for this architecture. If it is a small text file, it is a Git LFS pointer (run git lfs pull), or a symbolic link that was copied as a file (clone or unpack again, and keep links). On Windows, link the .lib, not the .dll.
    matches:
      - '/usr/bin/ld: liba.so: error adding symbols: file in wrong format'
      - '/usr/bin/ar: liba.a: File truncated'
    misses: Checking file format

  - id: defined-twice
    title: A symbol is defined more than once
    general: true
    match:
      - 'multiple definition of |error[: ].*duplicate symbol|error[: ].*LNK2005|^duplicate symbol '
      - '[Mm]ehrfachdefinition von|définitions multiples de|definiciones múltiples de|definizione multipla di|múltiplas definições de|повторное определение «|が重複して定義されています|的多重定义|的多重定義'
    advice: |-
      Define it in one source file only: in a header, make it extern, inline or static, and do not link a source or a library twice.
      unix: Old C that relies on common symbols needs -fcommon in CFLAGS since GCC 10.
      windows: As a workaround, add /FORCE:MULTIPLE to the linker's flags.
    matches:
      - "/usr/bin/ld: b.o:(.bss+0x0): multiple definition of `x'; a.o:(.bss+0x0): first defined here"
      - '/usr/bin/ld: b.o:(.bss+0x0): definiciones múltiples de `x'''
    misses: Multiple definitions allowed

  - id: undefined-symbol
    title: Undefined symbol
    general: true
    match:
      - 'undefined reference to |error[: ].*undefined (?:hidden )?(?:symbol|reference)|error[: ].*\b(?:LNK2019|LNK2001)\b|^Undefined symbols for architecture'
      - '[Nn]icht definierter Verweis auf|undefinierter Verweis auf|référence indéfinie vers|referencia a .* sin definir|riferimento non definito a|referência (?:não definida|indefinida) '
      - 'неопредел(?:ё|е)нная ссылка на|に対する定義されていない参照です|未定义的引用|未定義的?參考到'
    advice: |-
      Add the source file or the library that defines the symbol to the link (target_link_libraries; with GNU ld, after the objects that use it). If it is already linked, its version differs from that of its headers, or a C function is missing extern "C". Then do a clean build with one version.
      windows: A DLL must export the symbol (__declspec(dllexport)), and a static library's headers must not declare it dllimport.
    matches:
      - "a.c:(.text+0x9): undefined reference to `f'"
      - 'a.c:(.text+0x9) : référence indéfinie vers « f »'
      - 'a.c:(.text+0x9)：对‘f’未定义的引用'
    misses: Checking for undefined behaviour
    cases:
      - id: standard-libraries-mixed
        title: libc++ and libstdc++ are mixed
        line: 'std::__1::'
        advice: |-
          Build the program and every C++ library with one standard library: pass the same -stdlib= to all compiles and to the link, or remove it, and do a clean build.
        matches: 'a.cpp:(.text+0x9): undefined reference to `std::__1::locale::~locale()'''
      - id: library-not-on-link-line
        title: The library that defines the symbol is not linked
        line: 'reference to symbol '''
        advice: |-
          The next line of the log names the library. Add it to the link, after the objects (-lNAME, or target_link_libraries). For libpthread use -pthread, and for libstdc++ link with the C++ driver.
        matches: '/usr/bin/ld: a.o: undefined reference to symbol ''inflate@@ZLIB_1.2'''
      - id: python-library-not-linked
        title: Python's library is not linked, or is for another architecture
        inferred: true
        line: (?:[Ss]ymbol|符号|符號|シンボル|résolu|символ|기호) "?_*(?:imp_)?_*Py[A-Z_]|reference to ._*(?:imp_)?_*Py[A-Z_]
        advice: |-
          Link with the library of the Python whose headers were used (Python::Python, or python3-config --embed --ldflags).
          windows: If it is already linked, the compiler and Python have different architectures (an inference): delete the build folder, and build from the "x64 Native Tools Command Prompt" with 64-bit Python.
        matches: 'a.obj : error LNK2001: unresolved external symbol __imp__PyLong_FromLong'
      - id: runtime-library-mixed
        title: A library was built for another C runtime
        inferred: true
        line: (?:[Ss]ymbol|符号|符號|シンボル|résolu|символ|기호) "?_*(?:imp_)?_*(?:CrtDbgReport|invalid_parameter|calloc_dbg|malloc_dbg|free_dbg|iob_func|acrt_iob_func|stdio_common|strncpy|realloc)
        advice: |-
          The missing symbol belongs to the C runtime, so /MT and /MD, or Debug and Release, are mixed (an inference). Build the program and all its libraries with the same runtime and configuration (CMAKE_MSVC_RUNTIME_LIBRARY), in a clean build.
        matches: 'a.lib(b.obj) : error LNK2001: unresolved external symbol __imp__CrtDbgReport'
      - id: cxx11-abi-mismatch
        title: The program and a library use different libstdc++ string ABIs
        inferred: true
        line: '(?:reference to |symbol: )(?![`'']?std::).*(?:std::__cxx11|\[abi:cxx11\]|(?:c10|torch|at)::.*std::string\b)'
        advice: |-
          The symbol takes a std::string, whose name differs between the two ABIs, so the library was probably built with the other ABI (an inference). Compile with the library's setting: -D_GLIBCXX_USE_CXX11_ABI=0 if the missing symbol has __cxx11 in it, else =1. Or use the library's build for your ABI. For PyTorch, torch.compiled_with_cxx11_abi() gives the setting. If the function is your own, its source or library is missing from the link.
        matches: "a.cpp:(.text+0x9): undefined reference to `c10::Error::Error(std::__cxx11::basic_string<char> const&)'"
      - id: system-library-not-linked
        title: A system library is not linked
        line: '(?:to |symbol:? )(?:symbol )?[`'']?(?:pthread_|dl(?:open|sym|close)|(?:sin|cos|pow|sqrt|log|exp|floor)f?\b|clock_gettime|shm_open|__atomic_|GOMP_|omp_|__kmpc_|std::|__gxx_personality|operator new|__asan_)'
        advice: |-
          Add it after the objects: -pthread for pthread_, -ldl for dlopen, -lm for mathematics, -lrt for shm_open, -latomic for __atomic_, -fopenmp for OpenMP, -fsanitize for __asan_, -lstdc++fs for std::filesystem before GCC 9. For other std:: symbols, link with the C++ driver that compiled the code.
        matches: "a.c:(.text+0x9): undefined reference to `pthread_create'"
      - id: blas-symbol-missing
        title: A BLAS or LAPACK routine is missing
        line: '(?:to |symbol:? )[`'']?(?:cblas_|LAPACKE_|[sdcz](?:ge|sy|po|tr|he)\w{2,4}_\b|vm[sd][A-Z]|Dfti)'
        advice: |-
          Link a BLAS and LAPACK that have it (-lopenblas, -lcblas, -llapacke). If one is linked, it is older than the headers: update MKL or OpenBLAS, remove the other copy from the library path, and configure in a clean build folder.
        matches: 'a.so: undefined reference to `cblas_sgemm_pack'''
      - id: windows-library-not-linked
        title: A Windows system library is not linked
        line: 'imp_+(?:WSA|socket|closesocket|[hn]to[nh][sl]|getaddrinfo|Reg[A-Z]|B?Crypt|Cert[A-Z]|Co(?:Init|Create|Task)|SH[A-Z]|Path[A-Z]|Sym[A-Z]|MessageBox|timeGetTime|OpenProcessToken)|symbol _?BCrypt'
        advice: |-
          Add the import library that the function's documentation names: ws2_32 for sockets, advapi32 for the registry and tokens, bcrypt, crypt32, ole32, shell32, shlwapi, dbghelp, user32 or winmm.
        matches: 'a.obj : error LNK2019: unresolved external symbol __imp_WSAStartup'
      - id: virtual-function-undefined
        title: Undefined virtual function
        line: '(?:vtable|typeinfo) for '
        advice: |-
          Define each virtual function of the class, including its destructor, and link the source file that defines them. With Qt's Q_OBJECT, turn CMAKE_AUTOMOC on. For typeinfo from a library, use its -fno-rtti setting.
        matches: 'a.cpp:(.text+0x9): undefined reference to `vtable for A'''

  - id: link-follow-up
    title: Linking failed
    rank: symptom
    match: 'final link failed: (?:[Bb]ad value|[Nn]onrepresentable)|DSO missing from command line|symbol\(s\) not found for architecture|too many errors emitted|failed to set dynamic section sizes'
    advice: |-
      The line before this one has the reason. For "DSO missing", add the library in the message to the link.
    matches: '/usr/bin/ld: final link failed: bad value'
    misses: Final link done

  - id: dependent-library-missing
    title: 'A library that another library needs was not found: {name}'
    rank: hint
    match: 'warning: (?<name>\S+), needed by (?<same>\S+), not found'
    explains: undefined reference
    advice: |-
      Install {name}, in that version, or give its folder to the linker with -Wl,-rpath-link or LD_LIBRARY_PATH. If it belongs to an SDK such as oneAPI or CUDA, load that environment. conda's compiler_compat/ld does not search the system's folders: rename it.
    matches: '/usr/bin/ld: warning: libb.so.1, needed by liba.so, not found (try using -rpath or -rpath-link)'
    misses: '/usr/bin/ld: warning: a.o: missing .note.GNU-stack section'

  - id: library-skipped
    title: The library is for another architecture
    rank: hint
    match:
      - skipping incompatible \S+ when searching for (?<same>\S+)
      - 'ignoré car incompatible lors de la recherche de (?<same>\S+)|incompatible mientras se busca (?<same>\S+)|incompatibile durante la ricerca di (?<same>\S+)|incompatível ao pesquisar para (?<same>\S+)'
      - 'пропускается несовместимый \S+ при поиске (?<same>\S+)|时跳过不兼容的|時跳過不相容的'
      - 'skipping incompatible \S+ while searching for (?<same>\S+)'
    explains: 'cannot find|trouver|encontrar|trovare|localizar|найти|找不到'
    advice: |-
      Install or build the library for the architecture that you are linking for, or correct -m32, -m64 or the cross compiler.
    matches:
      - '/usr/bin/ld: skipping incompatible /usr/lib/libz.so when searching for -lz'
      - '/usr/bin/ld: se salta el /usr/lib/libz.so incompatible mientras se busca -lz'
    misses: Skipping tests

  - id: entry-point-missing
    title: The program has no entry point
    match: 'undefined reference to .(?:main|WinMain(?:@16)?)''|error[: ].*(?:unresolved external|undefined) symbol:? _?w?(?:main|WinMain)\b|error[: ].*LNK1561'
    advice: |-
      Add the source that defines main to the link, or build a library instead (-shared, -c). On Windows, /SUBSYSTEM must match: CONSOLE for main, WINDOWS for WinMain.
    matches: "(.text+0x17): undefined reference to `main'"
    misses: "(.text+0x17): undefined reference to `main_loop'"

  - id: link-file-missing
    title: The linker cannot find {path}
    general: true
    facts: path
    match: 'ld(?:\.\w+)?: (?:error: )?cannot find (?<path>[^\s:-][^\s:]*)|ld(?:\.\w+)?: error: cannot open (?<path>[^\s:]+)'
    advice: |-
      Install the package that has it, or correct the path and configure in a clean build folder: CMake may remember a library that has moved. If the build makes the file, fix that step first.
    matches: '/usr/bin/ld: cannot find /usr/lib64/libm.so.6'
    misses: '/usr/bin/ld: cannot find -lm'

  - id: version-script-stale
    title: The version script lists an undefined symbol
    replaces: unknown
    match: 'version script assignment|version node not found'
    advice: |-
      lld 17 made this an error. Remove the symbol from the version script, or update the project, or add -Wl,--undefined-version to LDFLAGS.
    matches: 'ld.lld: error: version script assignment of ''A'' to symbol ''f'' failed: symbol not defined'
    misses: 'ld.lld: error: odd'

  - id: lto-mismatch
    title: Link-time optimisation uses tools that do not match
    replaces: [unknown, shared-library-missing]
    match: 'plugin needed to handle lto|LLVMgold\.so|Invalid (?:record|summary version)|Unknown attribute kind|Producer: .LLVM|lto-wrapper failed|lto1: |bytecode stream'
    advice: |-
      Use the archiver and linker of the compiler that made the objects (gcc-ar, or llvm-ar and -fuse-ld=lld), and do a clean build. Or turn LTO off (-fno-lto, CMAKE_INTERPROCEDURAL_OPTIMIZATION=OFF).
    matches: '/usr/bin/ld: a.o: plugin needed to handle lto object'
    misses: '/usr/bin/ld: odd'

  - id: linker-too-old
    title: The linker is too old for these objects
    replaces: unknown
    match: '(?i)unrecognized relocation|unsupported reloc|unknown relocation|unknown type \[0x13\]|decompress status|DWARF error|BFD .*(?:assertion|internal error)|unsupported compression'
    advice: |-
      Update binutils, or link with lld (-fuse-ld=lld). Check which ld is first on PATH: conda has its own.
    matches: '/usr/bin/ld: a.o: unrecognized relocation (0x2a) in section `.text'''
    misses: '/usr/bin/ld: odd'

  - id: region-overflow
    title: The program is too large for its memory region
    replaces: unknown
    match: 'will not fit in region|region .* overflowed'
    advice: |-
      Make the program smaller (-Os, -ffunction-sections with -Wl,--gc-sections, fewer features), or correct the region's size in the linker script.
    matches: '/usr/bin/ld: region `FLASH'' overflowed by 12 bytes'
    misses: '/usr/bin/ld: odd'

  - id: linker-missing
    title: The selected linker is not installed
    replaces: [unknown, option-unknown, program-missing]
    match: 'cannot find ''ld''|invalid linker name|Executable \"(?:ld|lld|link)[\w.-]*\" doesn''t exist'
    advice: |-
      Install it (binutils, lld or mold) and put it on PATH, or remove -fuse-ld from the flags.
      windows: For link.exe, build from the x64 Native Tools Command Prompt.
    matches: 'collect2: fatal error: cannot find ''ld'''
    misses: 'collect2: fatal error: odd'

  - id: link-kind-mismatch
    title: A symbol or library cannot be used in this kind of link
    replaces: unknown
    match: 'attempted static link of dynamic|hidden symbol .* (?:is referenced by DSO|isn.t defined)'
    advice: |-
      With -static, link the library's .a instead, or remove -static. For a hidden symbol, export it (visibility "default") or link its library into the shared object that uses it.
    matches: '/usr/bin/ld: attempted static link of dynamic object `a.so'''
    misses: '/usr/bin/ld: odd'

  - id: library-ignored
    title: The linker ignored a library that is damaged or for another architecture
    rank: hint
    match:
      - 'warning: ignoring file .*(?:architecture|built for|building for|file format|unknown file type)'
      - 'warning: .* has architecture \w+ which is incompatible|is neither ET_REL nor LLVM bitcode|warning LNK4003|warning LNK4048'
    explains: '[Uu]ndefined (?:symbol|reference)|symbol\(s\) not found|LNK20(?:01|19)|LNK1120'
    advice: |-
      That is why its symbols are undefined. Build or install that library for the architecture that you are linking for, or build for the library's architecture, which `file` shows. Then do a clean build.
      unix: On macOS, use either arm64 or x86_64 for everything (-arch, CMAKE_OSX_ARCHITECTURES; Homebrew is in /opt/homebrew for arm64 and /usr/local for x86_64), and Apple's ar and ranlib rather than GNU's.
    matches:
      - 'ld: warning: ignoring file liba.dylib, building for macOS-arm64 but attempting to link with file built for macOS-x86_64'
      - 'a.lib : warning LNK4003: invalid library format; library ignored'
    misses: 'ld: warning: ignoring duplicate libraries: -lc++'

  - id: linker-warning-stops
    title: A linker warning is treated as an error
    replaces: [unknown, warning-as-error]
    match: '\bld(?:\.\w+)?: (?:.*: )?warning: |\+0x\w+\): warning: |\bLNK4\d{3}\b'
    advice: |-
      Fix what the warning reports. Or allow linker warnings: remove --fatal-warnings, -fatal_warnings or /WX from the linker's flags.
      windows: To turn off only this warning, add /IGNORE and its number, as in /IGNORE:4099.
    matches: 'a.obj : warning LNK4217: locally defined symbol imported'
    misses: 'ld.lld: error: odd'
    cases:
      - id: linker-option-ignored
        title: link.exe does not know an option, and treats the warning as an error
        line: LNK4044
        advice: |-
          Remove the option from the linker's flags for MSVC. It is usually a gcc option: -lm and -lpthread are not needed, -lNAME is NAME.lib, and -L is /LIBPATH. Or remove /WX from the linker's flags.
        matches: 'LINK : warning LNK4044: unrecognized option /lm; ignored'
      - id: linker-stack-warning
        title: The linker's warning about executable memory is treated as an error
        line: executable stack|GNU-stack|RWX permissions
        advice: |-
          binutils warns about this since 2.39. Update the project, or add -Wl,-z,noexecstack (for the stack) or -Wl,--no-warn-rwx-segments to LDFLAGS, or remove --fatal-warnings.
        matches: '/usr/bin/ld: warning: a.o: missing .note.GNU-stack section implies executable stack'
