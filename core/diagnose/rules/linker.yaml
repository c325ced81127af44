# GNU ld, gold, lld, and errors that link.exe shares with them.
rules:
  - id: binary-too-large
    title: The binary is too large for its relocations
    match: relocation truncated to fit|relocation R_\w+ out of range|relocation overflow|PC-relative offset overflow|failed to convert GOTPCREL relocation
    advice: |-
      Code and data have passed 2 GB, which 32-bit offsets cannot span. Make the library smaller: build for fewer GPU targets (TORCH_XPU_ARCH_LIST, TORCH_CUDA_ARCH_LIST), compress device code (--offload-compress, -Xfatbin -compress-all), leave out debug information, or split it (for PyTorch XPU, BUILD_SEPARATE_OPS=1). For large arrays, use -mcmodel=medium or large.
    matches: "(.init+0xb): relocation truncated to fit: R_X86_64_PC32 against `.bss'"
    misses: Processing relocations

  - id: needs-pic
    title: An object was compiled without -fPIC
    match: recompile with -fPI[CE]
    advice: |-
      Rebuild the object or static library that is named with -fPIC (-DCMAKE_POSITION_INDEPENDENT_CODE=ON; for Python, --enable-shared), or link its shared version.
    matches: "/usr/bin/ld: liba.a(a.o): relocation R_X86_64_32 against `.rodata' can not be used when making a shared object; recompile with -fPIC"
    misses: gcc -fPIC -c a.c

  - id: conda-linker
    title: conda's own linker or sysroot does not fit the system's libraries
    rank: decisive
    match:
      - 'compiler_compat/ld: (?!warning|cannot find -l|.*in function|.*undefined reference to (?!.*@))'
      - '-conda[\w-]*-ld: .*(?:@GLIBC_|cannot find /lib|\.relr\.dyn)|conda-linux-gnu/bin/ld: .*(?:@GLIBC_|cannot find /lib|\.relr\.dyn)'
    advice: |-
      Use one toolchain throughout. For the system's, rename the ld in the environment's compiler_compat folder, or remove conda's compiler and binutils packages. For conda's, update binutils and install a newer sysroot_linux-64. Then build from clean.
        mv "$CONDA_PREFIX/compiler_compat/ld" "$CONDA_PREFIX/compiler_compat/ld.old"
    matches: '/opt/conda/compiler_compat/ld: cannot find /lib64/libpthread.so.0'
    misses: gcc -B /opt/conda/compiler_compat -c a.c

  - id: libstdcxx-too-old
    title: The libstdc++ that is found is too old
    match: 'version .GLIBCXX_[\d.]+'' not found|version .CXXABI_[\d.]+'' not found|undefined reference to .*@+(?:GLIBCXX|CXXABI)_|undefined reference to .std::__throw_bad_array_new_length'
    advice: |-
      Something was built with a newer GCC than the libstdc++.so.6 that is found first, which is often conda's. Update that copy, or put the compiler's own first in LD_LIBRARY_PATH or LD_PRELOAD, or build everything with the same GCC. In a conda environment:
        conda install -c conda-forge libstdcxx-ng
    matches: "ImportError: /opt/conda/lib/libstdc++.so.6: version `GLIBCXX_3.4.30' not found (required by a.so)"
    misses: '-D_GLIBCXX_USE_CXX11_ABI=1'

  - id: glibc-too-old
    title: A binary needs a newer glibc than this one
    match: version .GLIBC_[\d.]+' not found|undefined reference to .*@+GLIBC_|undefined reference to .__isoc23_
    advice: |-
      The prebuilt file is for a newer distribution. Use a build of it for this one, build it from source here, or move to a newer system or container. With conda's compilers, install a newer sysroot_linux-64 or use the system's compiler.
    matches: "./a: /lib/libc.so.6: version `GLIBC_2.34' not found (required by ./a)"
    misses: Using GLIBC_2.34

  - id: library-version-mixed
    title: Two versions of a library are mixed
    match: undefined reference to .\w+@+(?!GLIBC|CXXABI)[A-Z]\w+|version .(?!GLIBC|CXXABI|LIBUR)[A-Z][\w.]+' not found
    advice: |-
      A library needs a newer copy of another than the one that is found first, typically conda's against the system's. Take both from one place: deactivate conda or take its lib folder off LD_LIBRARY_PATH and CMAKE_PREFIX_PATH, or install both in it. Configure from clean.
    matches: "/usr/bin/ld: /usr/lib/libcurl.so: undefined reference to `ffi_call@LIBFFI_BASE_7.0'"
    misses: "/usr/bin/ld: a.o: undefined reference to `ffi_call'"

  - id: library-missing
    title: The linker did not find the library {name}
    general: true
    match: 'cannot find -l:?(?<name>[\w.+-]+)|unable to find library -l(?<name>[\w.+-]+)|library not found for -l(?<name>\S+)|ld: library ''(?<name>[^'']+)'' not found'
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
    matches: '/usr/bin/ld: cannot find -lz: No such file or directory'
    misses: gcc a.o -lz

  - id: wrong-format
    title: An input is for another architecture, or is damaged
    match: 'file in wrong format|file format not recognized|is incompatible with (?:elf|i386|aarch)|architecture of input file .* is incompatible|: file truncated|file too short|invalid ELF header|wrong ELF class|error[: ].*\b(?:LNK1107|LNK1136)\b|: unknown file type|archive has no index|LTO version [\d.]+ instead of'
    advice: |-
      Look at it with `file`. If the build made it, delete it and build from clean with one compiler. If it is a dependency, get the one for this architecture; a small text file is a Git LFS pointer (git lfs pull). On Windows, link the .lib, not the .dll.
    matches: '/usr/bin/ld: liba.so: error adding symbols: file in wrong format'
    misses: Checking file format

  - id: defined-twice
    title: A symbol is defined more than once
    match: 'multiple definition of |error[: ].*duplicate symbol|error[: ].*LNK2005|^duplicate symbol '
    advice: |-
      Define it in one source file only: in a header, make it extern, inline or static, and do not link a source or a library twice.
      unix: Old C that relies on common symbols needs -fcommon in CFLAGS since GCC 10.
      windows: /FORCE:MULTIPLE in the linker's flags lets the link pass meanwhile.
    matches: "/usr/bin/ld: b.o:(.bss+0x0): multiple definition of `x'; a.o:(.bss+0x0): first defined here"
    misses: Multiple definitions allowed

  - id: undefined-symbol
    title: The linker found no definition of a symbol
    general: true
    match: 'undefined reference to |error[: ].*undefined (?:hidden )?(?:symbol|reference)|error[: ].*\b(?:LNK2019|LNK2001)\b|^Undefined symbols for architecture'
    advice: |-
      Add the source file or the library that defines the symbol to the link (target_link_libraries; with GNU ld, after the objects that use it). If it is linked already, it is another version than its headers, or a C function lacks extern "C": build from clean against one version.
      windows: A DLL must export the symbol (__declspec(dllexport)), and a static library's headers must not declare it dllimport.
    matches: "a.c:(.text+0x9): undefined reference to `f'"
    misses: Checking for undefined behaviour
    cases:
      - id: python-library-not-linked
        title: Python's library is missing from the link, or is for another architecture
        inferred: true
        line: symbol _*(?:imp_)?_*Py[A-Z_]|reference to ._*(?:imp_)?_*Py[A-Z_]
        advice: |-
          Link with the library of the Python whose headers were used (Python::Python, or python3-config --embed --ldflags).
          windows: If it is linked, the compiler and Python differ in architecture (an inference): delete the build folder, and build from the "x64 Native Tools Command Prompt" with 64-bit Python.
        matches: 'a.obj : error LNK2001: unresolved external symbol __imp__PyLong_FromLong'
      - id: runtime-library-mixed
        title: A library was built for another C runtime
        inferred: true
        line: symbol _*(?:imp_)?_*(?:CrtDbgReport|invalid_parameter|calloc_dbg|malloc_dbg|free_dbg|iob_func|acrt_iob_func|stdio_common|strncpy|realloc)
        advice: |-
          The missing symbol is the C runtime's, so /MT and /MD, or Debug and Release, are mixed (an inference). Build the program and all its libraries with the same runtime and configuration (CMAKE_MSVC_RUNTIME_LIBRARY), from clean.
        matches: 'a.lib(b.obj) : error LNK2001: unresolved external symbol __imp__CrtDbgReport'
      - id: cxx11-abi-mismatch
        title: The program and a library use different libstdc++ string ABIs
        inferred: true
        line: '(?:reference to |symbol: )(?![`'']?std::).*(?:std::__cxx11|\[abi:cxx11\]|(?:c10|torch|at)::.*std::string\b)'
        advice: |-
          The symbol takes a std::string, whose name differs between the two ABIs, so the library was probably built with the other one (an inference). Compile with the library's setting: -D_GLIBCXX_USE_CXX11_ABI=0 if the missing symbol has __cxx11 in it, else =1. Or use the library's build for your ABI. For PyTorch, torch.compiled_with_cxx11_abi() tells. If the function is your own, its source or library is missing from the link.
        matches: "a.cpp:(.text+0x9): undefined reference to `c10::Error::Error(std::__cxx11::basic_string<char> const&)'"
      - id: system-library-not-linked
        title: A system library is missing from the link
        line: '(?:to |symbol:? )(?:symbol )?[`'']?(?:pthread_|dl(?:open|sym|close)|(?:sin|cos|pow|sqrt|log|exp|floor)f?\b|clock_gettime|shm_open|__atomic_|GOMP_|omp_|__kmpc_|std::|__gxx_personality|operator new|__asan_)'
        advice: |-
          Add it after the objects: -pthread for pthread_, -ldl for dlopen, -lm for mathematics, -lrt for shm_open, -latomic for __atomic_, -fopenmp for OpenMP, -fsanitize for __asan_, -lstdc++fs for std::filesystem before GCC 9. For other std:: symbols, link with the C++ driver that compiled the code.
        matches: "a.c:(.text+0x9): undefined reference to `pthread_create'"

  - id: link-follow-up
    title: The link failed
    rank: symptom
    match: 'final link failed: (?:[Bb]ad value|[Nn]onrepresentable)|DSO missing from command line|symbol\(s\) not found for architecture|too many errors emitted|failed to set dynamic section sizes'
    advice: |-
      The line before this one has the reason. For "DSO missing", add the library that is named to the link.
    matches: '/usr/bin/ld: final link failed: bad value'
    misses: Final link done

  - id: dependent-library-missing
    title: 'A library that another one needs was not found: {name}'
    rank: hint
    match: 'warning: (?<name>\S+), needed by (?<same>\S+), not found'
    explains: undefined reference
    advice: |-
      Install {name}, in that version, or show the linker its folder with -Wl,-rpath-link or LD_LIBRARY_PATH. If it belongs to an SDK such as oneAPI or CUDA, load that environment. conda's compiler_compat/ld does not search the system's folders: rename it.
    matches: '/usr/bin/ld: warning: libb.so.1, needed by liba.so, not found (try using -rpath or -rpath-link)'
    misses: '/usr/bin/ld: warning: a.o: missing .note.GNU-stack section'

  - id: library-skipped
    title: The library is for another architecture
    rank: hint
    match: skipping incompatible \S+ when searching for (?<same>\S+)
    explains: cannot find
    advice: |-
      Install or build the library for the architecture that you are linking for, or correct -m32, -m64 or the cross compiler.
    matches: '/usr/bin/ld: skipping incompatible /usr/lib/libz.so when searching for -lz'
    misses: Skipping tests

  - id: entry-point-missing
    title: The program has no entry point
    match: 'undefined reference to .(?:main|WinMain(?:@16)?)''|error[: ].*(?:unresolved external|undefined) symbol:? _?w?(?:main|WinMain)\b|error[: ].*LNK1561'
    advice: |-
      Add the source that defines main to the link, or build a library instead (-shared, -c). On Windows, /SUBSYSTEM must fit: CONSOLE for main, WINDOWS for WinMain.
    matches: "(.text+0x17): undefined reference to `main'"
    misses: "(.text+0x17): undefined reference to `main_loop'"

  - id: link-file-missing
    title: The linker cannot find {path}
    general: true
    facts: path
    match: 'ld(?:\.\w+)?: (?:error: )?cannot find (?<path>[^\s:-][^\s:]*)|ld(?:\.\w+)?: error: cannot open (?<path>[^\s:]+)'
    advice: |-
      Install the package that has it, or correct the path and configure from clean: CMake may remember a library that has moved. If the build makes the file, fix that step first.
    matches: '/usr/bin/ld: cannot find /usr/lib64/libm.so.6'
    misses: '/usr/bin/ld: cannot find -lm'
