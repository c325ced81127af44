# gcc, clang and icx, and errors that MSVC shares with them.
rules:
  - id: compiler-crashed
    title: The compiler crashed
    facts: memory
    checks: [temp, disk]
    match:
      - 'internal compiler error|Internal Compiler Error|Internal compiler error|error[: ].*\b(?:C1001|LNK1000)\b|frontend command failed (?:due to signal|with exit code (?:139|134|70))|PLEASE submit a bug report|PLEASE append the compiler options|unable to execute command: (?:Segmentation fault|Abort|Bus error)|error in backend: '
      - 'error[: ].*\b(?:gen compiler|llvm-link|llvm-spirv|sycl-post-link) command failed due to signal'
    advice: |-
      Check that the temporary folder has free space (or set TMPDIR to one that has), and build again with fewer jobs. A crash in a different place each time comes from a full disk, too little memory or faulty hardware. A crash on the same file each time is a compiler bug: use another compiler version, or compile that file with less optimisation (-O1, /Od), and report the bug.
    matches:
      - 'a.cpp:9:1: internal compiler error: in tsubst, at cp/pt.cc:1'
      - 'icpx: error: llvm-link command failed due to signal (use -v to see invocation)'
    misses: Checking the internal compiler

  - id: warning-as-error
    title: A warning is treated as an error
    match:
      - 'error[: ].*\[-Werror[=,\]]|error[: ].*\b(?:C2220|LNK1218)\b|error C[45]\d{3}\b'
      - ': warnings being treated as errors|treating warnings as errors|fatal warning\(s\) induced|Fatal warnings enabled|warnings found and -Werror'
      - '(?:Fehler|erreur|errore?|erro|ошибка|错误|錯誤|エラー|오류) ?(?::|：).*\[-Werror[=\]]'
      - ' C2220 ?:| LNK1218 ?:'
    advice: |-
      The build treats warnings as errors, and this compiler gives a warning that the project's usual compiler does not. Fix the code, or update the project. To allow warnings, use the project's own option (such as WERROR=0 or --compile_no_warning_as_error), use cmake --compile-no-warning-as-error, or remove -Werror or /WX.
      unix: To allow only this warning, add -Wno-error= and the warning's name to CFLAGS and CXXFLAGS.
      windows: To turn off only this warning, add /wd and the warning's number.
    matches:
      - 'a.h(9): error C2220: the following warning is treated as an error'
      - 'ld: fatal warning(s) induced error (-fatal_warnings)'
      - 'a.c:1:5: Fehler: Variable »a« wird nicht verwendet [-Werror]'
      - 'a.c(3): Fehler C2220: Warnung wird als Fehler interpretiert'
    misses: "a.h:204:19: warning: 'step' may be used uninitialized [-Wmaybe-uninitialized]"
    cases:
      - id: warning-as-error
        title: The warning -W{flag} is treated as an error
        line: '\[-Werror(?:=|,-W)(?<flag>[\w+-]+)'
        advice: |-
          The build treats warnings as errors, and this compiler gives a warning that the project's usual compiler does not. Fix the code, or update the project. To allow only this warning, add -Wno-error={flag} to CFLAGS and CXXFLAGS (or CMAKE_CXX_FLAGS), and configure in a clean build folder.
          To allow all warnings, use the project's own option (such as WERROR=0 or --compile_no_warning_as_error), cmake --compile-no-warning-as-error, or remove -Werror.
        matches: 'a.h:204:19: error: ''step'' may be used uninitialized [-Werror=maybe-uninitialized]'
      - id: warning-as-error
        title: The warning C{number} is treated as an error
        line: '\bC(?<number>[45]\d{3}) ?:'
        advice: |-
          The build treats warnings as errors (/WX), and this compiler gives a warning that the project's usual compiler does not. Fix the code, or update the project. To turn off only this warning, add /wd{number} to the compiler's flags.
          To allow all warnings, use the project's own option (such as WERROR=0 or --compile_no_warning_as_error), cmake --compile-no-warning-as-error, or remove /WX.
        matches: 'a.cpp(3): error C4244: conversion from double to int'

  - id: stricter-c
    title: A newer compiler rejects old C code
    match: 'error[: ].*\[-W(?:implicit-function-declaration|implicit-int|incompatible-(?:function-)?pointer-types|int-conversion|return-mismatch)\]|error[: ].*''(?:bool|false|true)''.*(?:cannot be defined via|as enumeration constant)'
    advice: |-
      GCC 14 and clang 16 turned these warnings into errors, and GCC 15 uses C23 by default. Include the header that declares the function, or correct the types, or update the project. Or make the compiler less strict:
        set CFLAGS=-std=gnu17 -Wno-error=implicit-function-declaration -Wno-error=incompatible-pointer-types -Wno-error=int-conversion
    matches: "a.c:3:5: error: implicit declaration of function 'f' [-Wimplicit-function-declaration]"
    misses: "a.c:3:5: warning: implicit declaration of function 'f' [-Wimplicit-function-declaration]"

  - id: include-forgotten
    title: 'Missing `#include <{lookup}>`'
    match: "error[: ].*(?:'(?:std::)?u?int(?:8|16|32|64|ptr|max)_t'|'(?<name>numeric_limits)'|'(?<name>size_t)' (?:does not name|has not been))"
    lookup: {numeric_limits: limits, size_t: cstddef, "*": cstdint}
    advice: |-
      Newer standard libraries (GCC 11, 13 and 15) include fewer other headers. Add #include <{lookup}> to {file}, or update the project. To build without editing the code, add "-include {lookup}" to CXXFLAGS, or use an older compiler.
    matches: "a.h:9:5: error: 'uint32_t' does not name a type"
    misses: "a.h:9:5: error: 'thing' does not name a type"

  - id: language-standard-too-old
    title: The code needs a newer C++ standard or compiler
    checks: [compiler]
    match:
      - 'error[: ].*(?:''(?:optional|variant|string_view|filesystem|span|byte|any|format|ranges|clamp|make_unique|bit_cast|invoke_result\w*|is_\w+_v|\w+_t)''(?: in namespace| is not a member of|: is not a member of| in) (?:namespace )?''std''|''std::(?:filesystem|optional|string_view|ranges)'' has not been)'
      - 'error[: ].*(?:C\+\+ ?\d\d (?:or later|or newer|is required|compatible|standard)|C\+\+ versions less than|requires (?:at least )?C\+\+ ?\d\d|only available with .-std=|requires (?:at least|compiler flag) ./std:|library support for the ISO C\+\+|need C\+\+\d\d)'
      - 'error[: ].*\b(?:filesystem|optional|variant|string_view|span|format|charconv|concepts|ranges|bit|version|source_location|expected)(?<![./]\w{3})(?=[''":]).{0,4}(?:No such file|file not found)'
      - 'error[: ].*(?:unrecognized command[- ]line option|invalid value) .(?:-std=)?(?:c|gnu)\+\+\d\w'
    advice: |-
      Compile with the standard that the code needs (-std=c++17 or c++20, /std:c++17 with /Zc:__cplusplus, -DCMAKE_CXX_STANDARD=17), and remove an older -std from the flags. If the compiler is too old for it, install a newer one, set CC and CXX, and configure in a clean build folder. Check that the header is included, too.
    matches:
      - "a.h:9:6: error: 'optional' in namespace 'std' does not name a template type"
      - 'a.cpp:1:10: fatal error: filesystem: No such file or directory'
    misses: "a.h:9:6: error: 'optional' was not declared in this scope"

  - id: standard-library-missing
    title: The compiler cannot find the standard library
    general: true
    checks: [compiler]
    match:
      - 'error[: ].*(?<![\w/.])(?:iostream|cstddef|cstdint|cstdlib|cstdio|cmath|vector|string|algorithm|type_traits|memory|atomic|cassert|array|utility|limits|stdio\.h|stdlib\.h|stddef\.h|math\.h|bits/[\w+-]+\.h).{0,4}(?:No such file|file not found)'
      - cannot find -l(?:stdc\+\+|gcc|c\+\+|c\b)|unable to find library -l(?:stdc\+\+|gcc|c\+\+|c\b)|cannot find S?crt\w+\.o|cannot execute 'cc1\w*'.*No such|error trying to exec 'cc1
    advice: |-
      unix: Install the C and C++ development files (build-essential). clang and icpx use the newest GCC that they find, so install g++ or libstdc++-N-dev for exactly that version, or select another with --gcc-toolchain. -m32 needs g++-multilib. Remove /usr/include from -isystem and CPLUS_INCLUDE_PATH, and compile C++ with the C++ driver.
      windows: Build from the x64 Native Tools Command Prompt, with Visual Studio's C++ tools and a Windows SDK installed.
    matches: "a.cpp:1:10: fatal error: 'iostream' file not found"
    misses: "a.cpp:1:10: fatal error: 'my/string' file not found"

  - id: header-missing
    title: The header {name} was not found
    general: true
    facts: path
    match:
      - 'fatal error: (?<path>(?<name>[^\s:]+\.(?:h|hh|hpp|hxx|cuh|inc|inl|def)|[\w/]+)): No such file or directory'
      - "error[: ].*'(?<path>(?<name>[^']+))' file not found"
      - 'error[: ].*C1083.*?[''"](?<path>(?<name>[^''"]+\.(?:h|hh|hpp|hxx|cuh|inc|inl)|[\w/]+))[''"]'
      - 'error[: ].*cannot open source file "(?<path>(?<name>[^"]+))"'
      - 'error[: ].*include file ''(?<path>(?<name>[^'']+))'' not found'
      - '(?<path>(?<name>[\w./+-]+\.(?:h|hpp|hxx|cuh))) ?(?::|：) ?Datei oder Verzeichnis nicht gefunden'
      - '(?<path>(?<name>[\w./+-]+\.(?:h|hpp|hxx|cuh))) ?(?::|：) ?Aucun fichier ou dossier de ce type'
      - '(?<path>(?<name>[\w./+-]+\.(?:h|hpp|hxx|cuh))) ?(?::|：) ?No existe el (?:fichero|archivo) o el directorio'
      - '(?<path>(?<name>[\w./+-]+\.(?:h|hpp|hxx|cuh))) ?(?::|：) ?File o directory non esistente'
      - '(?<path>(?<name>[\w./+-]+\.(?:h|hpp|hxx|cuh))) ?(?::|：) ?Arquivo ou diretório (?:inexistente|não encontrado)'
      - '(?<path>(?<name>[\w./+-]+\.(?:h|hpp|hxx|cuh))) ?(?::|：) ?Нет такого файла или каталога'
      - '(?<path>(?<name>[\w./+-]+\.(?:h|hpp|hxx|cuh))) ?(?::|：) ?そのようなファイルやディレクトリはありません'
      - '(?<path>(?<name>[\w./+-]+\.(?:h|hpp|hxx|cuh))) ?(?::|：) ?그런 파일이나 디렉터리가 없습니다'
      - '(?<path>(?<name>[\w./+-]+\.(?:h|hpp|hxx|cuh))) ?(?::|：) ?没有那个文件或目录'
      - '(?<path>(?<name>[\w./+-]+\.(?:h|hpp|hxx|cuh))) ?(?::|：) ?沒有此一檔案或目錄'
    lookup:
      openssl/*: libssl-dev
      zlib.h: zlib1g-dev
      ffi.h: libffi-dev
      curl/*: libcurl4-openssl-dev
      boost/*: libboost-all-dev
      Eigen/*: libeigen3-dev
      omp.h: libomp-dev
      mpi.h: libopenmpi-dev
      numa.h: libnuma-dev
      X11/*: xorg-dev
      GL/*: libgl-dev libglu1-mesa-dev
      CL/*: opencl-headers
      libpq-fe.h: libpq-dev
      sqlite3.h: libsqlite3-dev
      png.h: libpng-dev
      jpeglib.h: libjpeg-dev
      libxml/*: libxml2-dev
      bzlib.h: libbz2-dev
      lzma.h: liblzma-dev
      curses.h: libncurses-dev
      ncurses.h: libncurses-dev
      readline/*: libreadline-dev
      portaudio.h: portaudio19-dev
      hdf5.h: libhdf5-dev
      gmp.h: libgmp-dev
      cblas.h: libopenblas-dev
      sql.h: unixodbc-dev
      google/protobuf/*: libprotobuf-dev
      libaio.h: libaio-dev
      uv.h: libuv1-dev
      linux/*: linux-libc-dev
      tbb/*: libtbb-dev
    advice: |-
      Install the development package of the library that has {name}, or add its folder to the include path (-I, target_include_directories, CMAKE_PREFIX_PATH). If the header belongs to the project, fetch the submodules (git submodule update --init --recursive), or make the target depend on the step that generates it. If the library is installed, its version may no longer have this header.
      unix: On Debian and Ubuntu the package is {lookup}.
    matches:
      - 'a.c:1:10: fatal error: zlib.h: No such file or directory'
      - 'a.c:1: error: include file ''zlib.h'' not found'
    misses: 'a.c:1:10: warning: zlib.h is old'
    cases:
      - id: posix-header-on-windows
        title: The code needs {name}, which MSVC does not have
        line: C1083.*['"](?:unistd\.h|pthread\.h|dlfcn\.h|dirent\.h|getopt\.h|strings\.h|sys/(?:time|socket|mman|wait|resource|ioctl)\.h|arpa/|netinet/)
        advice: |-
          This code is written for POSIX. Use a version or a prebuilt package that supports Windows, guard the include with #ifndef _WIN32 and use the Windows equivalent, or build under WSL or MinGW.
        matches: "a.c(1): fatal error C1083: Cannot open include file: 'unistd.h': No such file or directory"
      - id: torch-header-removed
        title: This PyTorch version no longer has {name}
        line: error.*['" ]THC?/TH
        advice: |-
          The TH and THC headers were removed in PyTorch 1.11. Update the extension or port it to ATen and c10, or build it against PyTorch 1.10 or older.
        matches: 'a.cu:1:10: fatal error: THC/THC.h: No such file or directory'
      - id: vendored-header-missing
        title: The header {name} of a bundled library was not found
        inferred: true
        line: error.*\b(?:cutlass|cute|glm|pybind11|ideep|fbgemm|cpuinfo|third_party|fmt|nlohmann)[/.]
        advice: |-
          Projects usually include this library as a submodule, so the submodule is probably not checked out (an inference). Fetch the submodules and build again; if the project has none, install the library and add it to the include path.
            git submodule update --init --recursive
        matches: 'a.cu:1:10: fatal error: cutlass/cutlass.h: No such file or directory'
      - id: oneapi-header-missing
        title: The oneAPI header {name} was not found
        line: error.*['" ](?:oneapi/|dpct/|sycl/|dnnl|ccl\.h|pti/)
        advice: |-
          Install the oneAPI component that has it, and load its environment (setvars) before configuring in a clean build folder. If it is installed, this release does not have the header: use the release that the project requires.
        matches: "a.cpp:1:10: fatal error: 'oneapi/dpl/algorithm' file not found"
      - id: cuda-library-header-missing
        title: The CUDA library header {name} was not found
        line: error.*['" ](?:cudnn|nccl|cublas|cusparse|cusolver|curand|cufft|nvToolsExt|nvrtc|NvInfer|thrust/|cub/|nv/target|crt/host)
        advice: |-
          Install that library's development package for this CUDA version (a full toolkit has most; cuDNN, NCCL and TensorRT are separate), and set CUDA_HOME, or the library's own variable such as CUDNN_INCLUDE_DIR, to its folder.
        matches: 'a.cu:1:10: fatal error: cudnn.h: No such file or directory'
      - id: numpy-header-missing
        title: NumPy's headers are not on the include path
        line: error.*['" ]numpy/
        advice: |-
          Install NumPy before the build, and add numpy.get_include() to the extension's include_dirs.
        matches: 'a.c:1:10: fatal error: numpy/arrayobject.h: No such file or directory'
      - id: x86-header-on-other-processor
        title: The code needs {name}, which exists only for x86
        line: '(?:mmintrin|x86intrin|cpuid)\.h'
        advice: |-
          Turn the project's SSE and AVX code off, or use a version that supports this processor. If you meant to build for x86, correct the target.
        matches: 'a.c:1:10: fatal error: immintrin.h: No such file or directory'
      - id: generated-header-missing
        title: The generated header {name} was not found
        inferred: true
        line: '(?:\.pb\.h|_generated\.h|\.inc|\.tab\.h|\bui_\w+\.h)\b'
        advice: |-
          The build generates this header, and has not done that yet (an inference). If the generator failed, fix that first. Otherwise make the target depend on it (add_dependencies), or do a clean build with one job.
        matches: 'a.cc:1:10: fatal error: a.pb.h: No such file or directory'

  - id: source-missing
    title: The compiler cannot open a file
    general: true
    facts: path
    match: 'error[: ].*C1083.*?[''"](?<path>[^''"]*)[''"]'
    advice: |-
      Check that the file and its folder exist: fetch the submodules, or run the step that generates it. If the path is near 260 characters, that is the reason: build in a short folder near the drive's root (C:\src).
    matches: "c1xx: fatal error C1083: Cannot open source file: 'a.cpp': No such file or directory"
    misses: "a.cpp(1): error C2065: 'x': undeclared identifier"

  - id: option-unknown
    title: Unknown compiler or linker option
    general: true
    checks: [compiler]
    match: 'unrecognized command[- ]line option|error[: ].*(?:unknown argument|unsupported option|unknown warning option|unknown target CPU|unsupported argument)|bad value .* for .-m(?:arch|tune)|: unrecognized option |nvcc fatal +: Unknown option|: unknown option:? -|invalid linker name in argument'
    advice: |-
      The option is for another compiler, a newer version or another processor. Use the compiler that the project expects (set CC and CXX, and configure in a clean build folder), or remove the option from CFLAGS, CXXFLAGS, LDFLAGS or the project. Activating conda also sets such flags.
    matches: "gcc: error: unrecognized command-line option '-mavx512bf16'"
    misses: "cc1: warning: command-line option '-std=c++17' is valid for C++ but not for C"
    cases:
      - id: msvc-option-for-gnu
        title: An MSVC option was given to a GNU-style compiler
        line: '''-(?:EHsc|MDd?|MTd?|bigobj|Zc:\S+|wd\d+|nologo)'''
        advice: |-
          The flags were chosen for MSVC, but another compiler was found. Build from the x64 Native Tools Command Prompt with CC and CXX set to cl (or clang-cl, or icx), in a new build folder; or pass the flag only under if(MSVC).
        matches: 'g++: error: unrecognized command-line option ''-EHsc'''

  - id: assembler-too-old
    title: The assembler does not know an instruction
    match: 'Error: no such instruction|Error: unsupported instruction|Error: unknown pseudo-op|Error: unknown \.loc sub-directive|Error: selected processor does not support'
    advice: |-
      binutils is older than the compiler. Install a newer one and put it first on PATH, or build without those instructions (a lower -march, or the project's option for AVX-512, VNNI or AMX).
    matches: "/tmp/cc.s:99: Error: no such instruction: `vpdpbusd %ymm1,%ymm2,%ymm3'"
    misses: Checking for instruction

  - id: instruction-set-off
    title: An intrinsic needs an instruction set that is not enabled
    match: 'error[: ].*(?:target specific option mismatch|requires target feature|needs target feature)'
    advice: |-
      Compile the file with the option for it (-mavx2, -mfma, -msse4.1 or -march=native), or turn off the project's SIMD code.
    matches: "a.h:9:1: error: inlining failed in call to 'always_inline' '_mm256_add_ps': target specific option mismatch"
    misses: 'a.h:9:1: warning: inlining failed'

  - id: protobuf-version
    title: Generated protobuf code does not match the protobuf headers
    match: This file was generated by an? (?:newer|older) version of protoc|Protobuf C\+\+ gencode is built with an incompatible
    advice: |-
      protoc, the headers and the library must have the same version. Remove the other copy (often conda's) from PATH and CMAKE_PREFIX_PATH, and generate the files again in a clean build.
    matches: 'a.pb.h:12:2: error: #error This file was generated by a newer version of protoc which is'
    misses: Running protoc

  - id: name-unknown
    title: Undeclared name
    general: true
    match:
      - 'error[: ].*(?:was not declared in this scope|undeclared|is not a member of|no member named|has no member|does not name a type|unknown type name|has not been declared|no type named|no template named|" is undefined|\bC(?:2065|2039|3861|2061|2653|4430)\b)'
      - 'wurde in diesem Gültigkeitsbereich nicht de|nicht deklariert \(erste|a pas été déclaré dans cette portée|non déclaré \(première|no se declaró en este ámbito|не была объявлена в этой области|нет декларации .* в этой области|не описан \(первое|在此作用域中尚未声明|未声明 ?\(在此函数|不是一个类型名|未知的类型名'
    advice: |-
      If the code is yours, correct the name in {file}, or include the header that declares it. Otherwise it was written for another version of a dependency or compiler. Update the submodules, and use the versions that the project requires. Check that no other copy of the headers is found first, then do a clean build.
    matches:
      - "a.cpp:9:3: error: 'f' was not declared in this scope"
      - 'a.cpp:3:5: 错误：‘f’在此作用域中尚未声明'
    misses: "a.cpp:9:3: note: 'f' declared here"
    cases:
      - id: sycl-name-unknown
        title: The code was written for another release of oneAPI
        inferred: true
        line: '\b(?:ext_(?:oneapi|intel)_\w+|khr_\w+|sycl::|syclex::|syclexp::|dpct::|__spirv_\w+|pti_\w+|PTI_\w+|ccl::)'
        advice: |-
          The name is not in these headers, so oneAPI is too old or too new for this revision (an inference). Install the oneAPI release that the project requires, load only that one, and do a clean build. Or move to a revision that works with the installed release.
        matches: "a.cpp:9:3: error: use of undeclared identifier 'ext_oneapi_graph'"
      - id: torch-name-unknown
        title: The extension was written for another version of PyTorch
        inferred: true
        line: '\b(?:AT_CHECK|THC\w+|at::|c10::|torch::)'
        advice: |-
          The name is not in this PyTorch (an inference). Update the extension, or install the PyTorch version that it requires, and do a clean build. AT_CHECK is now TORCH_CHECK, and the THC functions have moved to ATen and c10.
        matches: 'a.cu:9:3: error: identifier "AT_CHECK" is undefined'
      - id: oneapi-shadows-vendored
        title: oneAPI's copy of a library is used instead of the project's own
        inferred: true
        near: '(?i)oneapi[\\/](?<part>dnnl|tbb|ccl|dpl|mkl)[\\/]\S*include'
        advice: |-
          The compiler is reading oneAPI's {part} headers, whose interface differs from the version that this code expects (an inference). The full setvars script puts them on CPATH. Build in a clean folder in a shell that has not loaded it (look in .bashrc too), or load only the compiler's own env/vars script.
        matches: |-
          a.hpp:2:5: error: 'desc' is not a member of 'dnnl::conv'
          /opt/intel/oneapi/dnnl/2023.1.0/include/dnnl.hpp:4:9: note: declared here
      - id: cuda-name-unknown
        title: The code was written for another version of CUDA
        inferred: true
        line: '[''"](?:cuda[A-Z]|CUDA_[A-Z]|CU_[A-Z]|CUBLAS|cublas|cusparse|CUSPARSE|cudnn|CUDNN|nccl[A-Z]|__nv_|__cvta|__shfl|__half|cub\b|thrust\b)'
        advice: |-
          The name is not in this toolkit, or not for this GPU architecture (an inference). Use the CUDA version that the project requires and make sure that its nvcc is the one found, or update the project. Remove older architectures from the build.
        matches: 'a.cu(7): error: identifier "cudaGraphExecUpdateResultInfo" is undefined'
      - id: library-name-unknown
        title: The code was written for another version of OpenSSL, FFmpeg, OpenCV or Boost
        inferred: true
        line: '''(?:AV[A-Z_]|av_|avcodec_|CODEC_|PIX_FMT|EVP_|SSL_|CV_[A-Z]|boost::)'
        advice: |-
          The name belongs to an interface that the library has changed (an inference). Update the project, or install the major version of the library that it was written for and make the build use it. Then do a clean build.
        matches: 'a.c:7:1: error: ''AV_CODEC_FLAG_TRUNCATED'' undeclared'

  - id: signature-mismatch
    title: The code does not match a declaration
    general: true
    match: 'error[: ].*(?:no matching (?:member )?(?:function|constructor)|too (?:few|many) arguments|cannot convert|invalid conversion|invalid operands|no match for|cannot initialize|cannot bind|could not convert|incomplete type|abstract (?:class|type)|deleted (?:function|constructor)|is private|no viable |more than one (?:operator|instance|conversion)|no (?:suitable|operator) |conflicting (?:types|declaration)|no instance of|marked .override., but|\bC(?:2666|2661|2783|2784|2893|2955|2977|2446|2662|2511|2555|2556|2079|2664|2660|2665|2440|2672|3668|2676|2678|2679|2027|2259|2280|2248)\b)'
    advice: |-
      If the code is yours, correct it in {file}; the notes show what is declared. Otherwise the dependency's interface has changed. Use the version that the project requires, or update the project. Then update the submodules, and do a clean build.
    matches: "a.cpp:9:3: error: no matching function for call to 'f(int)'"
    misses: 'a.cpp:9:3: note: candidate expects 2 arguments'

  - id: syntax-error
    title: Syntax error
    general: true
    match: 'error[: ].*(?:: expected |stray ''|missing terminating|\bC(?:2143|2146|2059|1075)\b)|error: expected '
    advice: |-
      Correct the syntax at, or just before, that line of {file}. In code that is not yours, look for a macro that conflicts with a name there, or for code that needs a newer language standard.
    matches: "a.c:9:3: error: expected ';' before 'return'"
    misses: "a.c:9:3: note: expected 'int' but argument is of type 'char *'"

  - id: requirement-asserted
    title: The source code does not allow this configuration
    general: true
    match: 'error[: ].*(?:#error|static.assert|\bC(?:1189|2338)\b)'
    advice: |-
      The code checks a condition on purpose, and its message says which one. Usually you need another version of the compiler or of a dependency, another language standard, or a macro definition. For a template, the chain of instantiations shows which use failed the check.
    matches: 'a.h:9:2: error: #error "unsupported platform"'
    misses: 'a.h:9:2: warning: #warning "old header"'

  - id: headers-mixed
    title: The compiler does not match the system headers
    inferred: true
    checks: [compiler]
    match: 'error[: ].*(?:''__builtin_ia32_\w+''|"__builtin_\w+" is undefined|''_Float(?:32|64|128)x?''|''__malloc__'' attribute takes no|''::timespec_get'' has not been)'
    advice: |-
      The standard headers belong to another version of GCC or glibc than this compiler supports (an inference). Update the compiler, or select an older GCC (--gcc-toolchain, -ccbin). Do not mix conda's compilers or sysroot with the system's headers: clear CPATH, and configure in a clean build folder.
    matches: "ctime:80:11: error: '::timespec_get' has not been declared"
    misses: "a.cpp:8:1: error: 'thing' has not been declared"

  - id: openmp-missing
    title: The compiler does not support OpenMP
    match: "error[: ].*unsupported option '-fopenmp'"
    advice: |-
      Install libomp and use a compiler that supports OpenMP (Apple's clang needs -Xpreprocessor -fopenmp), or turn the project's OpenMP option off.
    matches: "clang: error: unsupported option '-fopenmp'"
    misses: clang -fopenmp a.c

  - id: template-too-deep
    title: A template or constant expression exceeds a compiler limit
    match: 'error[: ].*(?:template instantiation depth exceeds|exceeded maximum depth|hit maximum step limit|evaluation operation count exceeds)'
    advice: |-
      Limit the recursion that the chain of instantiations shows, or raise the limit (-ftemplate-depth, -fconstexpr-steps, -fconstexpr-ops-limit).
    matches: 'a.h:3:1: fatal error: template instantiation depth exceeds maximum of 900'
    misses: 'a.h:3:1: note: in instantiation of template'

  - id: defined-again
    title: A name is defined twice
    general: true
    match: 'error[: ].*(?:redefinition|redeclar|has already been (?:declared|defined)|is ambiguous|\bC(?:2011|2084|2371|2872|2668)\b)'
    advice: |-
      The notes show the other definition. Two versions of one header may be on the include path (bundled and installed, or conda's and the system's), or a newer compiler or library now has the name too. Remove one copy, update the project, or qualify or guard the name in {file}.
    matches: "a.h:3:8: error: redefinition of 'struct thing'"
    misses: 'a.h:3:8: note: previous definition is here'

  - id: vendored-library-outdated
    title: An old library does not compile with this newer toolchain
    replaces: [unknown, name-unknown, signature-mismatch, syntax-error]
    match: 'SIGSTKSZ|sigStackSize|altStackMem|\b(?:unary_function|binary_function|auto_ptr|random_shuffle|bind2nd|result_of|char_traits<unsigned char>)\b|does not allow (?:dynamic exception|.register.)|\[-W(?:template-body|enum-constexpr-conversion|missing-template-arg-list-after-template-kw|(?:c\+\+11-)?narrowing)\]'
    advice: |-
      The code relies on something that a newer language standard, compiler or glibc no longer has. Update the library that the file belongs to. Until then, use an older compiler or standard (-std=c++14), or turn off the diagnostic that the message gives in brackets with -Wno-NAME.
    matches: 'a.h:9:1: error: ISO C++17 does not allow dynamic exception specifications'
    misses: 'a.h:9:1: error: odd'

  - id: standard-header-forgotten
    title: 'Missing `#include` for std::{name}'
    replaces: name-unknown
    lookup: {runtime_error: stdexcept, out_of_range: stdexcept, invalid_argument: stdexcept, logic_error: stdexcept, function: functional, unique_ptr: memory, shared_ptr: memory, make_shared: memory, sort: algorithm, "find*": algorithm, transform: algorithm, array: array, vector: vector, string: string, atomic: atomic, chrono: chrono, exchange: utility, "mem*": cstring, accumulate: numeric, cout: iostream}
    match: '''(?<name>\w+)''(?: in namespace ''std'' does not name|:? is not a member of ''std'')|named ''(?<name>\w+)'' in namespace ''std''|''std::(?<name>\w+)'' has not been'
    advice: |-
      Include the standard header that declares std::{name} in {file}, or update the project: newer standard libraries include fewer other headers. If it is already included, compile with a newer standard (-std=c++17 or c++20).
      The header is <{lookup}>.
    matches: 'a.h:9:6: error: ''runtime_error'' is not a member of ''std'''
    misses: 'a.h:9:6: error: ''thing'' is not a member of ''own'''

  - id: standard-library-misfit
    title: The compiler cannot compile the standard library headers
    replaces: [unknown, name-unknown, syntax-error]
    inferred: true
    checks: [compiler]
    match: '(?:include/c\+\+/[\w.]+|MSVC[\\/][\d.]+[\\/]include)[\\/]\S*?[:(]\d+.*error.*(?:expected|unknown type|undeclared|undefined|not declared|no member named .\w+. in the global|has not been declared|C2065|C2039|C2059|C2143)'
    advice: |-
      The compiler is probably too old for this standard library, or a macro or a header of the project hides a standard name (an inference). Update the compiler (nvcc, clang or icx), or select an older GCC or MSVC toolset (--gcc-toolchain, -ccbin, -vcvars_ver). Remove unneeded folders from CPATH and the include path, and configure in a clean build folder.
    matches: '/usr/include/c++/14/bits/stl_pair.h:9:3: error: expected '';'' before ''x'''
    misses: 'a.h:9:3: error: expected '';'' before ''x'''

  - id: c-compiled-as-other
    title: The source is compiled as the wrong language or C standard
    replaces: unknown
    match: 'only allowed in C99|\[-fpermissive\]|Error! C\+\+ compiler required'
    advice: |-
      For C, pass -std=gnu11; compile C++ with the C++ driver. For [-fpermissive], correct the line, or add -fpermissive to CXXFLAGS to accept old code.
    matches: 'a.c:3:5: error: ''for'' loop initial declarations are only allowed in C99 mode'
    misses: 'a.c:3:5: error: odd'

  - id: assembly-rejected
    title: The assembler rejects the code
    replaces: [unknown, syntax-error]
    match: '\.[sS]:\d+: Error: |\.asm[:(]\d+|standard input\}:\d+: Error|invalid (?:instruction|operand for instruction|(?:in|out)put constraint)|impossible constraint|unknown register name'
    advice: |-
      The assembly is for another processor, or for another version of the assembler. Check the target (-m32, -m64, -march, the cross compiler), update the project and binutils or nasm, or turn the project's assembly off.
    matches: '{standard input}:9: Error: operand type mismatch for `shr'''
    misses: 'a.c:3:5: error: odd'

  - id: fortran-stricter
    title: A newer gfortran rejects old code
    replaces: unknown
    match: '(?:Type|Rank) mismatch (?:in|between) (?:actual )?argument|BOZ literal'
    advice: |-
      Update the project, or add -fallow-argument-mismatch -fallow-invalid-boz to FFLAGS and FCFLAGS.
    matches: 'Error: Rank mismatch in argument ''a'' at (1) (scalar and rank-1)'
    misses: 'Error: odd'

  - id: fortran-module-missing
    title: The Fortran module {name} is missing, or was built by another compiler
    match: 'Can(?:not|''t) open module file ''(?<name>[^'']+)''|Cannot read module file ''(?<name>[^'']+)''|File ''(?<name>[^'']+)'' opened at \(1\) is not a GNU Fortran module'
    advice: |-
      If the module belongs to a library, add its folder with -I, and build that library with the same compiler: module files differ between compilers and versions. If it belongs to the project, do a clean build with one job, or declare the dependency.
    matches: 'Fatal Error: Cannot open module file ''mpi.mod'' for reading at (1): No such file or directory'
    misses: Writing module file a.mod

  - id: swig-library-missing
    title: SWIG cannot find its own library
    match: 'Unable to find ''(?:swig|python|java|csharp|ruby|perl5|tcl8)\.swg'
    advice: |-
      Set SWIG_LIB to the folder that holds swig.swg (Lib, in SWIG's installation), or reinstall SWIG and call the program itself, not a copy or a wrapper. `swig -swiglib` shows where it looks.
    matches: ':1: Error: Unable to find ''swig.swg'''
    misses: 'a.i:2: Error: Unable to find ''b.i'''
