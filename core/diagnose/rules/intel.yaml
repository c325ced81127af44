# oneAPI, SYCL, Level Zero and Triton on Intel GPUs.
rules:
  - id: level-zero-headers-missing
    title: The Level Zero headers were not found
    checks: [level-zero]
    match:
      - 'error[: ].*\bze[st]?_(?:api|ddi|loader)\.h.{0,4}(?:No such file|file not found)'
      - Could NOT find (?i:level_?zero)|Package '?level-zero'? (?:was )?not found|LEVEL_ZERO_V1_SDK_PATH.*(?:not set|not found|not defined)|ZE_PATH.*(?:not set|not found)
      - 'error[: ].*\blevel_zero/[\w/]+\.h.{0,4}(?:No such file|file not found)|provided by "(?:LevelZero|level-zero|level_zero)" with'
    advice: |-
      windows: oneAPI does not include these headers. Install the Level Zero SDK (it is part of the full graphics driver, or unzip level-zero-win-sdk). Then set these variables to the folder that holds include\level_zero\ze_api.h (older Triton reads ZE_PATH):
      windows:   set LEVEL_ZERO_V1_SDK_PATH=C:\level-zero-sdk
      windows:   set ZE_PATH=C:\level-zero-sdk
      unix: oneAPI does not include these headers. Install the Level Zero development package (libze-dev, level-zero-dev or level-zero-devel), or set ZE_PATH to the folder that holds include/level_zero/ze_api.h.
      unix:   sudo apt install libze-dev
    matches:
      - "a.h:12:10: fatal error: 'level_zero/ze_api.h' file not found"
      - "a.h(12): fatal error C1083: Cannot open include file: 'level_zero/ze_api.h': No such file or directory"
      - 'a.h:1:10: fatal error: ''level_zero/layers/zel_tracing_api.h'' file not found'
    misses: '-- Found level_zero/ze_api.h'

  - id: level-zero-library-missing
    title: The Level Zero loader library was not found
    checks: [level-zero]
    match: '(?:cannot find|unable to find library) -lze_loader|error[: ].*(?:LNK1104|LNK1181|could not open).*ze_loader\.lib'
    advice: |-
      windows: Install the Level Zero SDK, and set LEVEL_ZERO_V1_SDK_PATH (ZE_PATH for older Triton) to the folder that holds lib\ze_loader.lib, or add that lib folder to LIB.
      unix: Install the Level Zero development package (libze-dev, level-zero-dev or level-zero-devel), which has libze_loader.so, or add its folder to LIBRARY_PATH.
    matches: '/usr/bin/ld: cannot find -lze_loader: No such file or directory'
    misses: g++ a.o -lze_loader

  - id: level-zero-too-old
    title: The Level Zero headers or loader are too old
    checks: [level-zero]
    match: 'error[: ].*(?:''(?:ze_\w+_t|ZE_[A-Z_]+|ze[A-Z]\w+)''.*(?:not declared|undeclared|does not name)|(?:undeclared identifier|unknown type name) ''(?:ze_|ZE_|ze[A-Z]))|undefined symbol: ze[A-Z]|undefined reference to .ze[A-Z]'
    advice: |-
      Install a newer Level Zero SDK and loader (libze-dev and libze1 from Intel's repository), make sure that no older copy is found first through ZE_PATH or LEVEL_ZERO_V1_SDK_PATH, and link with ze_loader.
    matches: "a.cpp:3:1: error: unknown type name 'ze_mutable_command_exp_t'"
    misses: "a.cpp:3:1: error: unknown type name 'size_type'"

  - id: hidden-ze-path
    title: The Level Zero SDK path is not set, and the compiler's error was hidden
    rank: suspect
    inferred: true
    always: true
    checks: [level-zero]
    match: Command '\[.*/usr/local\\+(?:include|lib).*ze_loader.* returned non-zero|Command '\[.*ze_loader.*/usr/local\\+(?:include|lib).* returned non-zero
    advice: |-
      The compiler's output was discarded, so this is an inference. This Windows command links ze_loader and has /usr/local in its paths. That is Triton's default when no Level Zero path is set. The compiler then cannot find level_zero/ze_api.h (C1083).
      Install the Level Zero SDK. Then set these variables to the folder that holds include\level_zero\ze_api.h (older Triton reads ZE_PATH):
        set LEVEL_ZERO_V1_SDK_PATH=C:\level-zero-sdk
        set ZE_PATH=C:\level-zero-sdk
    matches: 'CalledProcessError: Command ''[''cl.EXE'', ''main.cpp'', ''/I/usr/local\\include'', ''/link'', ''ze_loader.lib'']'' returned non-zero exit status 2.'
    misses: "CalledProcessError: Command '['g++', 'main.cpp', '-I/usr/local/include', '-lze_loader']' returned non-zero exit status 1."

  - id: triton-compile-hidden
    title: Triton could not compile its helper module, and the compiler's error was hidden
    rank: wrapper
    inferred: true
    checks: [level-zero, sycl, python]
    match: Command '\[.*(?:spirv_utils|arch_utils|__triton_launcher|cuda_utils|ze_loader).* returned non-zero
    advice: |-
      The compiler's message is not in the log. The command suggests that one of these is missing: the Level Zero headers (libze-dev; on Windows, LEVEL_ZERO_V1_SDK_PATH), libcuda.so for CUDA, the SYCL headers or library (load oneAPI's environment), or Python.h (python3-dev). To see the message, run the command with `buildsitter -- COMMAND`.
    matches: "CalledProcessError: Command '['g++', 'main.cpp', '-o', 'spirv_utils.so']' returned non-zero exit status 1."
    misses: "CalledProcessError: Command '['git', 'describe']' returned non-zero exit status 1."

  - id: sycl-headers-missing
    title: The SYCL headers were not found
    checks: [sycl, oneapi]
    match:
      - 'error[: ].*\bsycl\.hpp.{0,4}(?:No such file|file not found)'
      - sycl headers not found
    advice: |-
      Install the oneAPI DPC++ compiler and load its environment, then compile with icpx -fsycl (CMAKE_CXX_COMPILER, in a clean build folder), or add its include and include/sycl folders for another compiler.
      unix:   source /opt/intel/oneapi/setvars.sh
      windows:   call "C:\Program Files (x86)\Intel\oneAPI\setvars.bat"
    matches: 'a.cpp:1:10: fatal error: CL/sycl.hpp: No such file or directory'
    misses: 'In file included from /opt/include/sycl/sycl.hpp:12:'
    cases:
      - id: oneapi-root-without-compiler
        title: ONEAPI_ROOT points to an installation with no compiler
        inferred: true
        log: '(?s)initializing oneAPI environment(?!.*:: compiler -- ).*oneAPI environment initialized'
        advice: |-
          setvars.sh set ONEAPI_ROOT, but it loaded no compiler component, so compiler/latest has no SYCL headers (an inference). Install the DPC++ compiler under that root. Or use pip's intel-sycl-rt: do not source that script, and unset the variable:
            set ONEAPI_ROOT=
        matches: |-
          :: initializing oneAPI environment ...
          :: vtune -- latest
          :: oneAPI environment initialized ::
          a.cpp:1:10: fatal error: sycl/sycl.hpp: No such file or directory

  - id: sycl-library-missing
    title: An Intel compiler library was not found
    checks: [sycl, oneapi]
    match:
      - 'error[: ].*(?:LNK1104|LNK1181|could not open).*\b(?:sycl[\w-]*|libmmd\w*|libmmt|libirc\w*|svml_disp\w+|libiomp5md|libdecimal)\.lib'
      - cannot find -l(?:sycl|svml|imf|irc|intlc|iomp5)|unable to find library -l(?:sycl|svml|imf|irc|intlc|iomp5)
    advice: |-
      Load oneAPI's environment, which puts the compiler's lib folder on LIB or LIBRARY_PATH. With pip's intel-sycl-rt, add the environment's Library\lib (or lib) folder yourself. The number in the name depends on the release (sycl7 is from 2024, sycl8 from 2025): use the oneAPI release that the project expects.
      windows:   call "C:\Program Files (x86)\Intel\oneAPI\setvars.bat"
      unix:   source /opt/intel/oneapi/setvars.sh
    matches: "LINK : fatal error LNK1181: cannot open input file 'sycl8.lib'"
    misses: "LINK : fatal error LNK1181: cannot open input file 'zlib.lib'"

  - id: wrong-compiler-for-sycl
    title: SYCL options were given to a non-Intel compiler
    checks: [compiler, sycl, oneapi]
    match:
      - 'error[: ].*(?:unrecognized command[- ]line option|unknown argument:?|unsupported option) .-(?:fsycl|fno-sycl|qopenmp|fiopenmp|qmkl|Xs\b|fp-model)'
      - 'error[: ].*(?:invalid linker name|unrecognized command[- ]line option) .-(?:fintelfpga|Xsycl|qactypes|xHost|ipo\b)'
    advice: |-
      Load oneAPI's environment, and configure a new build folder with Intel's compilers. An existing build folder keeps the compiler that CMake found first.
      unix:   cmake -B build --fresh -DCMAKE_C_COMPILER=icx -DCMAKE_CXX_COMPILER=icpx
      windows:   cmake -B build --fresh -G Ninja -DCMAKE_C_COMPILER=icx -DCMAKE_CXX_COMPILER=icx
    matches:
      - "c++: error: unrecognized command-line option '-fsycl'"
      - 'g++: error: unrecognized command-line option ''-Xsycl-target-backend'''
    misses: icpx -fsycl a.cpp

  - id: sycl-option-ignored
    title: SYCL code was compiled by MSVC, which ignored -fsycl
    rank: hint
    match: warning D9002.*[-/]fsycl|warning LNK4044.*fsycl
    explains: error
    advice: |-
      A Visual Studio generator always uses cl.exe, and ignores CMAKE_CXX_COMPILER. From a oneAPI prompt, configure a new build folder with Ninja (or pass -T "Intel C++ Compiler 2025"):
        cmake -B build --fresh -G Ninja -DCMAKE_C_COMPILER=icx -DCMAKE_CXX_COMPILER=icx
    matches: "cl : Command line warning D9002 : ignoring unknown option '-fsycl'"
    misses: "cl : Command line warning D9002 : ignoring unknown option '-fPIC'"

  - id: ocloc-missing
    title: ocloc, the GPU's offline compiler, was not found
    rank: decisive
    checks: [ocloc]
    match:
      - 'warning: ocloc tool could not be found'
      - ocloc tool could not be found|ocloc(?:\.exe)?'?:? (?:command )?not found|'ocloc(?:\.exe)?' is not recognized|(?i:could not find|can't find|cannot find|unable to find|No such file or directory:) '?ocloc|Executable "ocloc[.\w]*" doesn't exist
      - 'error[: ].*unable to (?:execute|find).*\bocloc|Could not (?:load|open) (?:the )?(?:IGC|FCL|ocloc)|Loading of (?:IGC|FCL) library has failed'
    advice: |-
      Ahead-of-time compiling needs ocloc on PATH.
      unix: Install intel-ocloc, with its graphics compiler (IGC), from Intel's GPU driver repository.
      windows: Install oneAPI's ocloc component, and call ocloc\latest\env\vars.bat under the oneAPI folder.
      Or compile just in time instead: remove -fsycl-targets=spir64_gen (for PyTorch, TORCH_XPU_ARCH_LIST=none).
    matches:
      - 'icpx: warning: ocloc tool could not be found and is required for AOT compilation. [-Waot-tool-not-found]'
      - 'Error! Loading of IGC library has failed! Filename: libigc.so.2'
    misses: '-- Found ocloc: /usr/bin/ocloc'

  - id: offload-tool-missing
    title: An offline compiler, most likely ocloc, was not found
    rank: suspect
    inferred: true
    checks: [ocloc]
    match: "^llvm-foreach: (?:No such file or directory|.*doesn't exist|program not executable)"
    advice: |-
      llvm-foreach could not start the device's compiler; for a GPU that is ocloc (an inference). Install intel-ocloc and put it on PATH, or remove -fsycl-targets=spir64_gen.
    matches: 'llvm-foreach: No such file or directory'
    misses: 'llvm-foreach: done'

  - id: fp64-unsupported
    title: The target GPU does not support double precision
    match:
      - "Double type is not supported on this platform|aspect::fp64 is not supported|Required aspect fp64 is not supported|double type is not supported|doesn't support fp64|requires aspect fp64"
      - 'error[: ].*requires 64 bit size ''double'' type support|error[: ].*''double'' is not supported (?:on|in)|error[: ].*cl_khr_fp64|FP64 data type is unsupported|uses aspect ''fp64'''
    advice: |-
      Keep the kernel in single precision, or update to a revision that does: write 1.0f for literals, and call the sycl:: math functions, because the std:: ones may convert to double. Or remove the GPUs without FP64 from the AOT targets (TORCH_XPU_ARCH_LIST). Or emulate FP64, with -fsycl-fp64-conv-emu or:
        set OverrideDefaultFP64Settings=1
        set IGC_EnableDPEmulation=1
    matches:
      - 'error: Double type is not supported on this platform.'
      - 'a.cl:3:1: error: use of type ''double'' requires cl_khr_fp64 support'
    misses: Double type is supported

  - id: aot-target-unknown
    title: ocloc does not know a GPU target
    checks: [ocloc]
    match: Could not determine device target|Cannot get HW Info for device|Unknown device :|Failed to parse target devices|[Ii]nvalid device (?:range|name)
    advice: |-
      Update ocloc and the GPU driver to a release that knows the device, or build only for targets that it knows (`ocloc compile --help` lists them): set TORCH_XPU_ARCH_LIST, or the -device option.
    matches: 'Could not determine device target: ptl-h.'
    misses: 'Build succeeded for : pvc.'

  - id: sycl-kernel-restriction
    title: A SYCL kernel uses a feature that device code does not support
    match: 'error[: ].*SYCL kernel cannot |error[: ].*kernel parameter .*(?:non-trivially|cannot be|not device copyable)'
    advice: |-
      Device code has no exceptions, recursion, function pointers, virtual calls or mutable globals. Use the sycl:: function instead, or mark a function from another file as SYCL_EXTERNAL. If the call is inside the standard library, use a host compiler version that this oneAPI supports.
    matches: 'a.cpp:9:3: error: SYCL kernel cannot call an undefined function without SYCL_EXTERNAL attribute'
    misses: Building SYCL kernel a.o

  - id: oneapi-version-mismatch
    title: The code was written for another release of oneAPI
    inferred: true
    checks: [oneapi, sycl]
    match:
      - 'error[: ].*(?:in namespace|is not a member of|in) ''(?:cl::)?(?:sycl|oneapi::mkl|oneapi::dpl)(?:::[\w:]+)?''|error[: ].*''(?:class |struct )?sycl::[\w:]+''(?: has no member| has not been declared)'
      - 'error[: ].*\b(?:sycl/ext|syclcompat)/[\w/.]+.{0,4}(?:No such file|file not found)'
    advice: |-
      A SYCL name that the code uses is not in these headers, so oneAPI is too old or too new for this revision (an inference). Install the oneAPI release that the project requires, load only that one, and do a clean build. Or move to a revision of the project that works with the installed release.
    matches: "a.cpp:9:3: error: no member named 'free_memory' in namespace 'sycl::ext::intel::info::device'"
    misses: "a.cpp:9:3: error: no member named 'span' in namespace 'std'"

  - id: oneapi-runtime-mismatch
    title: Libraries of different oneAPI releases are mixed
    checks: [oneapi, sycl]
    match: 'LIBUR_LOADER_[\d.]+''? ?(?:not found|$)|undefined symbol: (?:ur[A-Z]|_ZNK?4sycl)|undefined reference to .ur[A-Z]'
    advice: |-
      The SYCL runtime that is found is not the one that the code was built with. Use one release for everything: either pip's or conda's Intel runtime packages without setvars.sh, or the matching oneAPI without those packages. Link with icpx -fsycl, and do a clean build.
    matches: 'ImportError: /opt/lib/libsycl.so.8: undefined symbol: urBindlessImagesImportExternalMemoryExp'
    misses: 'ImportError: a.so: undefined symbol: f'

  - id: oneapi-not-found
    title: The oneAPI compiler was not found
    checks: [oneapi, sycl]
    match: Could NOT find (?:Intel)?(?:SYCL|DPCPP)|file provided by "(?:Intel)?(?:SYCL|DPCPP)" with|SYCL_ROOT.*not (?:set|defined|found)|ONEAPI_ROOT.*(?:not set|not found|not defined)|Not detect ENV \{ONEAPI_ROOT\}|[Nn]ot find (?:the )?SYCL (?:compiler|library|toolkit)
    advice: |-
      Install the oneAPI DPC++/C++ Compiler and load its environment in the shell that builds, then configure in a clean build folder, with icx and icpx if the project wants them.
      unix:   source /opt/intel/oneapi/setvars.sh
      windows:   call "C:\Program Files (x86)\Intel\oneAPI\setvars.bat"
    matches: 'CMake Error at a.cmake:230 (message): Could NOT find SYCL (missing: SYCL_LIBRARY)'
    misses: '-- Could NOT find SYCL (missing: SYCL_LIBRARY)'

  - id: sycl-package-needs-intel
    title: CMake's SYCL package needs Intel's compiler
    checks: [compiler, oneapi]
    match: Unsupported compiler family|IntelSYCL_FOUND to FALSE|IntelDPCPP_FOUND to FALSE
    advice: |-
      Load oneAPI's environment and configure a new build folder with -DCMAKE_C_COMPILER=icx and -DCMAKE_CXX_COMPILER=icpx (on Windows icx for both, with -G Ninja).
    matches: but it set IntelSYCL_FOUND to FALSE so package "IntelSYCL" is considered to be NOT FOUND.
    misses: '-- IntelSYCL_FOUND is TRUE'

  - id: intelsycl-config-fault
    title: oneAPI's IntelSYCLConfig.cmake fails its own feature test
    match: SYCL_FEATURE_TEST_EXTRACT Function invoked with incorrect|SYCL feature test compile failed
    advice: |-
      The bug is in the CMake package, not in the project. Skip find_package(IntelSYCL) and pass -fsycl to the compiler and the linker directly, or use another oneAPI release. Check first that `icx -fsycl` compiles a small file in this shell.
    matches: SYCL_FEATURE_TEST_EXTRACT Function invoked with incorrect arguments for
    misses: '-- Performing Test SYCL_FEATURE_TEST - Success'

  - id: pti-missing
    title: Intel's PTI library for the XPU profiler was not found
    checks: [oneapi]
    match:
      - package configuration file provided by "Pti" with|Could NOT find (?i:pti)\b
      - 'error[: ].*\bpti_view\.h.{0,4}(?:No such file|file not found)'
    advice: |-
      Install it (intel-pti-dev, or Deep Learning Essentials) and load its environment, pti/latest/env/vars.sh or vars.bat, before configuring. Or build without the profiler:
        set USE_KINETO=0
    matches: Could not find a package configuration file provided by "Pti" with any of
    misses: '-- Found Pti'

  - id: mkl-missing
    title: oneMKL was not found
    checks: [oneapi]
    match:
      - 'package configuration file provided by "MKL" with|Could NOT find (?:ONE)?MKL\b|(?:cannot find|unable to find library) -lmkl|error[: ].*LNK1(?:104|181).*mkl_\w+\.lib'
      - 'error[: ].*\bmkl[\w/]*\.h(?:pp)?.{0,4}(?:No such file|file not found)'
    advice: |-
      Install oneMKL with its headers (intel-oneapi-mkl-devel, or mkl-devel, mkl-static and mkl-include from pip or conda), load oneAPI's environment or set MKLROOT, and configure in a clean build folder. The libraries' names change between releases, so use the release that the project requires.
    matches: 'a.cpp:1:10: fatal error: mkl.h: No such file or directory'
    misses: '-- MKL_VERSION: 2025.3.0'

  - id: mkl-version
    title: The MKL version differs from the one used for the build
    match: 'undefined symbol: (?:iJIT_|mkl_)|undefined reference to .(?:iJIT_|mkl_|oneapi::mkl)|MKL FATAL ERROR|error[: ].*LNK20(?:01|19).*?(?:[Ss]ymbol|符号|符號|シンボル|résolu|символ|기호) "?_?(?:mkl_|i_malloc)'
    advice: |-
      Use one MKL release for headers, linking and running: remove the other from conda, pip or LD_LIBRARY_PATH, and do a clean build. MKL 2024.1 removed the iJIT symbols, so an older PyTorch needs mkl=2024.0 or a newer PyTorch. Link the interface, threading and core libraries together.
    matches: 'ImportError: libtorch_cpu.so: undefined symbol: iJIT_NotifyEvent'
    misses: 'ImportError: a.so: undefined symbol: f'

  - id: icx-host-toolchain
    title: Intel's compiler cannot find the host's C++ toolchain
    checks: [compiler, msvc-environment]
    match: 'C\+\+ header location not resolved|unable to find a Visual Studio installation|Visual Studio was not found in (?:the|a) standard|error #10408|error #10417'
    advice: |-
      unix: Install g++ for the newest GCC version on the machine (clang-based compilers use that one), or select another with --gcc-toolchain.
      windows: Install Visual Studio's C++ tools, and call vcvars64.bat before setvars.bat; for an unusual location set VS2022INSTALLDIR.
    matches: 'icpx: error: C++ header location not resolved with installed dependencies'
    misses: 'icpx: using Visual Studio 2022'

  - id: sycl-no-device
    title: No SYCL device is available
    match: No device of requested type|XPU device count is zero|No XPU devices are available|Torch not compiled with XPU
    advice: |-
      Check that sycl-ls lists the GPU. Install its driver with the Level Zero and OpenCL runtimes, join the render group (in Docker pass /dev/dri), unset ONEAPI_DEVICE_SELECTOR, and use an XPU build of PyTorch.
    matches: 'what():  No device of requested type available.'
    misses: Found 1 device

  - id: sycl-compiler-check-failed
    title: The compiler that CMake chose does not support SYCL
    checks: [compiler, oneapi, sycl]
    match:
      - '(?:doesn''t|does not) support -fsycl|(?i)error[: ].*(?:SYCL|DPC\+\+).*(?:requires?|needs?) .*(?:icx|icpx|Intel|oneAPI|Ninja)|(?i)error[: ].*compiler.* (?:does not|doesn''t) support SYCL'
      - '(?i)error[: ].*(?:Visual Studio [Gg]enerator.*\b(?:SYCL|DPC)|SYCL.*Visual Studio [Gg]enerator)'
    advice: |-
      Load oneAPI's environment, and configure a new build folder with Intel's compilers.
      windows: A Visual Studio generator always uses cl.exe and ignores CC and CXX, so use Ninja (or -T "Intel C++ Compiler 2025"):
      windows:   cmake -B build --fresh -G Ninja -DCMAKE_C_COMPILER=icx -DCMAKE_CXX_COMPILER=icx
      unix:   cmake -B build --fresh -DCMAKE_C_COMPILER=icx -DCMAKE_CXX_COMPILER=icpx
    matches:
      - "CMake Error at cmake/SYCL.cmake:27 (message): MSVC doesn't support -fsycl flag."
      - 'CMake Error at a.cmake:3 (message): Visual Studio generator is not supported for SYCL'
    misses: '-- Performing Test SUPPORTS_SYCL - Success'

  - id: icpx-given-msvc-options
    title: A GNU-style compiler driver was given MSVC's options
    match: '(?:icpx|clang\+\+|clang)(?:\.exe)?: error: (?:unknown argument:? ''-(?:MDd?|MTd?|Zi|EHsc|Ob\d|RTC1)''|no such file or directory: ''/(?:nologo|EHsc|DWIN32|MDd?|O2|W\d|TP|bigobj|utf-8)'')'
    advice: |-
      On Windows, use the MSVC-style driver: icx (or icx-cl, or clang-cl) for both C and C++, in a new build folder.
        cmake -B build --fresh -G Ninja -DCMAKE_C_COMPILER=icx -DCMAKE_CXX_COMPILER=icx
    matches: "icpx: error: unknown argument: '-MDd'"
    misses: "icpx: error: unknown argument: '-fodd'"

  - id: sycl-not-linked
    title: The SYCL runtime is not linked, or is from another release
    checks: [sycl, oneapi]
    match: 'undefined reference to (?:symbol )?.(?:_ZNK?4sycl|sycl::_V1::|cl::sycl::|__sycl_)|error[: ].*(?:unresolved external|undefined) symbol.{0,120}(?:sycl::_V1::|__sycl_)'
    advice: |-
      Link with the Intel compiler and -fsycl (target_link_options), or add the sycl library. If you already do, the objects were compiled and linked with different oneAPI releases: load only one, and do a clean build.
    matches: "/usr/bin/ld: a.o: undefined reference to symbol '_ZN4sycl3_V15queue4waitEv'"
    misses: "/usr/bin/ld: a.o: undefined reference to `f'"

  - id: gpu-compiler-crashed
    title: The GPU's offline compiler crashed
    rank: suspect
    facts: memory
    checks: [ocloc]
    match: '^llvm-foreach: (?:Segmentation fault|Abort|Exception Code)|^IGC: Internal Compiler Error'
    advice: |-
      Update ocloc and the graphics compiler (IGC) to the versions that this oneAPI asks for. Check the free memory and temporary space, use fewer link jobs, and try fewer GPU targets (TORCH_XPU_ARCH_LIST) to find the one that fails.
    matches: 'llvm-foreach: Segmentation fault (core dumped)'
    misses: 'llvm-foreach: done'

  - id: oneapi-script-failed
    title: oneAPI's environment script failed
    rank: suspect
    checks: [oneapi]
    match: '^:: ERROR: |(?:setvars|oneapi-vars|env/vars)\.sh: No such file|No env scripts found'
    advice: |-
      Check where oneAPI is installed (/opt/intel/oneapi, or ~/intel/oneapi) and which components it has. Use `source` in bash instead of running the script, and turn "set -u" off.
    matches: 'bash: /opt/intel/oneapi/setvars.sh: No such file or directory'
    misses: ':: oneAPI environment initialized ::'

  - id: oneapi-shadows-vendored
    title: oneAPI's copy of a library is used instead of the project's own
    replaces: [unknown, signature-mismatch, defined-again, syntax-error]
    inferred: true
    near: '(?i)oneapi[\\/](?:dnnl|tbb|ccl)[\\/]\S*include'
    match: '(?i)oneapi[\\/](?<part>dnnl|tbb|ccl)[\\/]\S*include|\b(?<part>dnnl|ideep)(?:::|_)'
    advice: |-
      The compiler reads oneAPI's headers, but the project has its own {part}, in another version (an inference). The full setvars script puts them on CPATH. Build in a clean folder in a shell that has not loaded it (look in .bashrc too), or load only the compiler's own env/vars script.
    matches: '/opt/intel/oneapi/dnnl/2025.0/include/dnnl_types.h:9:3: error: conflicting declaration ''typedef enum a a'''
    misses: 'a.h:9:3: error: conflicting declaration ''typedef enum dnnl_a a'''

  - id: sycl-headers-misfit
    title: The SYCL or MKL headers do not match this code or compiler
    replaces: [unknown, name-unknown, signature-mismatch, defined-again, syntax-error]
    inferred: true
    checks: [oneapi, sycl]
    match: '(?i)oneapi[\\/](?:compiler|mkl|dpl|20\d\d)\S*[\\/]include|to .sycl. is ambiguous|\b(?:sycl|oneapi::\w+|dpct|esimd)::'
    advice: |-
      The error involves oneAPI's own declarations, so the release is probably too old or too new for this revision (an inference). Install the release that the project requires, load only that one, and do a clean build with its icpx -fsycl (icx on Windows) and C++17. Or update the project. In your own code, follow the notes.
    matches: 'a.cpp:9:3: error: no matching function for call to ''f(sycl::queue &)'''
    misses: 'a.cpp:9:3: error: no matching function for call to ''f(int)'''

  - id: oneapi-part-not-found
    title: A oneAPI component was not found
    replaces: [unknown, cmake-variable-notfound, variable-unset]
    checks: [oneapi, sycl]
    match: '(?i)^(?=.*\b(?:SYCL\w*|DPC\+\+|DPCPP\w*|oneAPI\w*|(?:one)?MKL\w*|oneCCL|oneDNN|(?:icpx|icx)(?!(?:\.exe)?: )|Level[ _-]?Zero|XPU)\b).*(?:not (?:be )?(?:found|set|find|detect|exist|defined|available)|can.?t find|cannot find|unable to|missing|NOTFOUND|please (?:source|set|install))'
    advice: |-
      Install the oneAPI component that the message names, load oneAPI's environment in the shell that builds, and configure in a clean build folder.
      unix:   source /opt/intel/oneapi/setvars.sh
      windows:   call "C:\Program Files (x86)\Intel\oneAPI\setvars.bat"
    matches: 'CMake Error at a.cmake:3 (message): Cannot find the oneMKL headers, please source vars.sh'
    misses: 'CMake Error at a.cmake:3 (message): Cannot find the moon'

  - id: sycl-target-invalid
    title: Unknown SYCL target or option
    replaces: [unknown, option-unknown]
    checks: [oneapi]
    match: 'SYCL target is invalid|invalid SYCL|-fsycl-targets|-Xsycl-target|-fsycl.* (?:must not|cannot) be used|with .?-fsycl|cannot find (?:libdevice|libspirv|.remangled)'
    advice: |-
      Use a target and options that this compiler release has (spir64, spir64_gen or intel_gpu_NAME), or update oneAPI. NVIDIA and AMD targets need their plug-in and toolkit (--cuda-path, --rocm-path). On Windows, -fsycl needs /MD or /MDd, never /MT.
    matches: 'icpx: error: SYCL target is invalid: ''intel_gpu_new'''
    misses: 'icpx: error: odd'

  - id: gpu-kernel-unsupported
    title: A target GPU does not support a feature that a kernel needs
    replaces: unknown
    checks: [ocloc]
    match: '(?i)sub.?group size|size of kernel arguments|exceed\w* .*(?:scratch space|SLM|local memory|PTSS)|(?:DPAS|bfloat16|2D block|joint_matrix|atomic).*(?:not supported|unsupported)|in kernel .*undefined reference|Unresolved Symbol|InvalidModule|Invalid SPIR-V|InvalidFunctionCall'
    advice: |-
      Build only for the GPUs that you use (TORCH_XPU_ARCH_LIST, or -device), and update ocloc and the GPU driver to the versions that this oneAPI asks for. Otherwise change the kernel's sub-group size or memory use, or update the project.
    matches: 'error: Kernel compiled with required subgroup size 8, which is unsupported on this platform'
    misses: 'error: odd'

  - id: intel-runtime-not-linked
    title: Intel's compiler runtime is not linked
    replaces: undefined-symbol
    match: '(?:to |symbol:? )[`'']?_*(?:intel_(?:fast|sse|avx|cpu|new)|svml_|libm_(?:sse2|sincos)|kmpc_)'
    advice: |-
      Link with icx or icpx (and -qopenmp), or add -lirc -lsvml -limf -liomp5, with oneAPI's environment loaded.
    matches: 'a.c:(.text+0x9): undefined reference to `_intel_fast_memcpy'''
    misses: 'a.c:(.text+0x9): undefined reference to `f'''

  - id: icx-targets-x86
    title: The compiler builds for 32-bit x86, which has no SYCL
    replaces: [unknown, defined-again]
    inferred: true
    checks: [architecture]
    match: 'redefinition of ''_Is_(?:memfunptr|function)|unsupported.*\bi[36]86-pc-windows'
    advice: |-
      The shell is probably a 32-bit one (an inference). Open the oneAPI prompt for Intel 64, or call setvars.bat intel64 in a new cmd window, and configure a new build folder.
    matches: 'type_traits(520,12): error: redefinition of ''_Is_memfunptr<_Ret (_Arg0::*)(_Types...)>'''
    misses: 'a.h(520,12): error: redefinition of ''thing'''
