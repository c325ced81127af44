# CMake.
rules:
  - id: cmake-policy-minimum
    title: CMake 4 no longer supports projects written for CMake older than 3.5
    checks: [cmake]
    match: Compatibility with CMake < [\d.]+ has been removed|Policy CMP\d+ may not be set to OLD behavior
    advice: |-
      Raise cmake_minimum_required in that project, update the project, or install an older CMake (pip install "cmake<4"). To configure the project without changes, pass -DCMAKE_POLICY_VERSION_MINIMUM=3.5, or:
        set CMAKE_POLICY_VERSION_MINIMUM=3.5
    matches: Compatibility with CMake < 3.5 has been removed from CMake.
    misses: Compatibility with CMake < 3.10 will be removed from a future version of CMake.

  - id: cmake-too-old
    title: 'CMake is too old: the project needs {version}'
    checks: [cmake]
    match: CMake (?<version>[\d.]+)(?:\.\.\.[\d.]+)? or higher is required|no cmake or cmake3 with version >= (?<version>[\d.]+)
    advice: |-
      Install CMake {version} or newer, and make sure that it is first on PATH:
        python -m pip install --upgrade cmake
    matches: CMake 3.27 or higher is required.  You are running version 3.22.1
    misses: CMake 3.27 found

  - id: cmake-missing
    title: CMake or ninja is not installed
    checks: [cmake, ninja]
    match: CMake must be installed|Cannot find CMake executable|Problem with the CMake installation|Ninja is required to load C\+\+ extensions|Could not detect Ninja v|Missing CMake executable|is `cmake` not installed
    advice: |-
      Install them, and make sure that their folder is on PATH in the shell that builds:
        python -m pip install cmake ninja
    matches: 'RuntimeError: Ninja is required to load C++ extensions'
    misses: '-- CMake version: 3.27'

  - id: cmake-build-program-missing
    title: CMake cannot find or run the build tool
    rank: decisive
    checks: [ninja, msvc-environment]
    match: unable to find a build program corresponding to|Running \K'.*' '(?:-\?|--version)' failed with|CMAKE_MAKE_PROGRAM is not set
    advice: |-
      Install it (pip install ninja, or make) and put it on PATH, or choose another generator with -G. Then delete CMakeCache.txt, which may hold the path of a removed tool.
      windows: CMake chooses "NMake Makefiles" when it finds no Visual Studio. Install the "Desktop development with C++" workload, and build from the x64 Native Tools Command Prompt.
    matches: 'CMake Error: CMake was unable to find a build program corresponding to "Ninja".'
    misses: '-- Build program: ninja'

  - id: cmake-compiler-missing
    title: CMake found no compiler
    checks: [compiler, msvc-environment]
    match: 'No CMAKE_(?:C|CXX|Fortran|ASM\w*)_COMPILER could be found|is not a full path (?:and was not found in the PATH|to an existing compiler tool)|Could not find (?:the )?compiler (?:set|specified) in (?:the )?environment variable|ERROR: Unknown compiler\(s\)|no acceptable C compiler found'
    advice: |-
      unix: Install a compiler for that language (build-essential, gfortran), or correct CC, CXX or CMAKE_<LANG>_COMPILER. Then delete CMakeCache.txt and configure again.
      windows: Build from the "x64 Native Tools Command Prompt", so that cl.exe is on PATH; if there is none, install Visual Studio's "Desktop development with C++" workload with a Windows SDK. Correct CC and CXX if they are set, then delete CMakeCache.txt and configure again.
    matches: No CMAKE_CXX_COMPILER could be found.
    misses: '-- The CXX compiler identification is GNU 12.2.0'
    cases:
      - id: cmake-intel-compiler-missing
        title: The oneAPI compiler is not on PATH
        line: '\b(?:icpx|icx|icx-cl|dpcpp|ifx)\b'
        advice: |-
          Load oneAPI's environment in this shell (or install the DPC++/C++ Compiler), delete CMakeCache.txt, and configure again:
          unix:   source /opt/intel/oneapi/setvars.sh
          windows:   call "C:\Program Files (x86)\Intel\oneAPI\setvars.bat"
        matches: 'The CMAKE_CXX_COMPILER: icpx is not a full path and was not found in the PATH.'

  - id: cmake-compiler-broken
    title: The compiler cannot build a test program
    rank: symptom
    checks: [compiler, msvc-environment, windows-sdk]
    match: is not able to compile a simple test program|C compiler cannot create executables|cannot compile programs|Compiling the \w+ compiler identification source file|CMAKE_\w+_COMPILER not set, after EnableLanguage|could not get a working generator
    advice: |-
      The reason is in the output that follows, or in CMakeConfigureLog.yaml or config.log. Compile a small file by hand with the same compiler. Unset CC, CXX, CFLAGS and LDFLAGS if you did not mean to set them, and configure in a clean build folder.
      windows: Build from the x64 Native Tools Command Prompt, with a Windows SDK installed.
    matches: is not able to compile a simple test program.
    misses: '-- Check for working C compiler: /usr/bin/cc - skipped'

  - id: cmake-cache-stale
    title: The build folder was configured with other settings
    match: Does not match the (?:generator|platform|toolset) used previously|is different than the directory .* where CMakeCache|does not match the source .* used to generate cache
    advice: |-
      Delete CMakeCache.txt and the CMakeFiles folder, or the whole build folder, and configure again (cmake --fresh).
    matches: 'Does not match the generator used previously: Unix Makefiles'
    misses: '-- Using the generator Ninja'

  - id: cmake-generator
    title: CMake cannot use this generator with these options
    match: Could not create named generator|does not support (?:platform|toolset) specification
    advice: |-
      Ninja and Makefiles do not accept -A or -T. Remove those options, and unset CMAKE_GENERATOR_PLATFORM and CMAKE_GENERATOR_TOOLSET (conda's compilers set them). To choose the architecture, use the matching developer prompt. A new Visual Studio needs a new CMake; `cmake --help` lists the generators. Then configure in a clean build folder.
    matches: 'CMake Error: Could not create named generator Visual Studio 18 2026'
    misses: '-- Generator: Ninja'

  - id: cmake-package-version
    title: CMake found the wrong version of {name}
    match: 'Could not find a configuration file for package "(?<name>[^"]+)" that|Could NOT find (?<name>\w+): Found unsuitable version'
    advice: |-
      Install the version of {name} that the message asks for, built for this architecture. Set CMAKE_PREFIX_PATH or {name}_ROOT to its folder. Then delete CMakeCache.txt, which remembers the other version.
    matches: 'Could NOT find Protobuf: Found unsuitable version "3.6.1", but required is at least "3.15"'
    misses: '-- Found Protobuf: suitable version "3.21"'

  - id: cmake-python-missing
    title: CMake did not find Python or its development files
    checks: [python]
    match: Could NOT find Python\w*\b
    advice: |-
      Install the headers and library for exactly this Python version (python3-dev or python3-devel), and NumPy if it is listed as missing. Select the interpreter with -DPython_EXECUTABLE or -DPython3_EXECUTABLE, and delete CMakeCache.txt. Python and the compiler must have the same architecture.
    matches: 'Could NOT find Python3 (missing: Python3_INCLUDE_DIRS Development)'
    misses: '-- Could NOT find Python3 (missing: NumPy)'

  - id: cmake-package-missing
    title: CMake did not find the package {name}
    general: true
    match: Could not find a package configuration file provided by "(?<name>[^"]+)"|Could NOT find (?<name>[\w+-]+)
    lookup:
      OpenSSL: libssl-dev
      ZLIB: zlib1g-dev
      CURL: libcurl4-openssl-dev
      Boost*: libboost-all-dev
      Protobuf: libprotobuf-dev protobuf-compiler
      Eigen3: libeigen3-dev
      PkgConfig: pkg-config
      BLAS: libopenblas-dev
      LAPACK: liblapack-dev
      OpenMP*: libomp-dev
      MPI*: libopenmpi-dev
      OpenCL: ocl-icd-opencl-dev
      OpenCV: libopencv-dev
      Qt5*: qtbase5-dev
      Qt6*: qt6-base-dev
      X11: xorg-dev
      OpenGL: libgl-dev
      Vulkan: libvulkan-dev glslc
      GTest: libgtest-dev
      TBB: libtbb-dev
      pybind11: pybind11-dev
      Curses: libncurses-dev
      HDF5: libhdf5-dev
      PNG: libpng-dev
      JPEG: libjpeg-dev
      LibXml2: libxml2-dev
      BISON: bison
      FLEX: flex
      Git: git
      fmt: libfmt-dev
    advice: |-
      Install {name} with its development files, or turn off the option that needs it. If it is installed, add its prefix to CMAKE_PREFIX_PATH, or set {name}_DIR to the folder of its config file (or {name}_ROOT), and configure again.
      unix: On Debian and Ubuntu the package is {lookup}.
      windows: With vcpkg, pass its toolchain file in CMAKE_TOOLCHAIN_FILE to a new build folder.
    matches: Could NOT find OpenSSL, try to set the path to OpenSSL root folder
    misses: '-- Could NOT find Doxygen (missing: DOXYGEN_EXECUTABLE)'
    cases:
      - id: cmake-torch-missing
        title: CMake did not find PyTorch
        line: provided by "Torch"
        advice: |-
          Add libtorch's folder to CMAKE_PREFIX_PATH. For an installed PyTorch, this command prints that folder (under pip, also pass --no-build-isolation):
            python -c "import torch; print(torch.utils.cmake_prefix_path)"
        matches: Could not find a package configuration file provided by "Torch" with any of
      - id: oneapi-component-missing
        title: The oneAPI component {name} was not found
        line: '(?:by "|find )(?i:dnnl|onednn|oneCCL|CCL|XCCL|oneDPL|IPP)\b'
        advice: |-
          Install that component's development package from oneAPI. Load its environment (setvars, or the component's env/vars script), and configure in a clean build folder. Or set {name}_DIR, or turn off the option that needs it.
        matches: Could not find a package configuration file provided by "oneDPL" with any of
      - id: compiler-feature-missing
        title: CMake could not compile its test for {name}
        line: 'NOT find (?:Threads|OpenMP)'
        advice: |-
          This feature is part of the compiler, so a test compile failed; CMakeConfigureLog.yaml says why. For OpenMP with clang, install libomp (libomp-dev) of the same version. For Threads, enable the C language in project(), and remove wrong options from CFLAGS. Then configure in a clean build folder.
        matches: 'Could NOT find Threads (missing: Threads_FOUND)'

  - id: pkg-config-package-missing
    title: pkg-config did not find a required package
    rank: suspect
    general: true
    match: '(?:A required package was|The following required packages were) not found|No package ''[^'']+'' found|was not found in the pkg-config search path|Package requirements \(.*\) were not met|ERROR: Dependency "?[^ ]+ not found|Dependency lookup for \S+ .*failed|Package ''\S+'', required by .* not found'
    advice: |-
      Install the development package (-dev or -devel) of the library in the message, and pkg-config itself. If it is in another prefix, add the folder of its .pc file to PKG_CONFIG_PATH.
    matches: 'meson.build:9:0: ERROR: Dependency "glib-2.0" not found, tried pkgconfig'
    misses: 'Dependency glib-2.0 found: YES'

  - id: pkg-config-says
    title: pkg-config did not find {name}
    rank: hint
    match: "^-- +No package '(?<name>[^']+)' found|^-- +Package '(?<name>[^']+)',.* not found"
    explains: required package
    advice: |-
      Install the development package (-dev or -devel) of {name}, or add the folder of its .pc file to PKG_CONFIG_PATH.
    matches: "--   No package 'gtk+-3.0' found"
    misses: '--   Found gtk+-3.0, version 3.24'

  - id: cmake-variable-notfound
    title: Missing library or header for a target
    match: but they are set to NOTFOUND|'\S+-NOTFOUND', needed by|(?:cannot find|LNK1104|LNK1181).*-NOTFOUND
    advice: |-
      The variable in the message is for a library or a folder that CMake did not find. Install its development package, or set the variable to its path, and configure in a clean build folder.
    matches: 'CMake Error: The following variables are used in this project, but they are set to NOTFOUND.'
    misses: '-- A_LIBRARY: A_LIBRARY-NOTFOUND'

  - id: cmake-source-missing
    title: Missing source file
    match: Cannot find source file|include could not find (?:requested|load) file
    advice: |-
      Fetch the submodules, and configure in a clean build folder. If it is still missing, correct its name or case in CMakeLists.txt, or run the step that generates it.
        git submodule update --init --recursive
    matches: 'CMake Error at CMakeLists.txt:3 (add_library): Cannot find source file: a.c'
    misses: '-- Source file: a.c'

  - id: cmake-follow-up
    title: Incomplete target, usually after an earlier error
    rank: symptom
    match: No SOURCES given to target|could not find TARGET|which is not built by this project|called with non-existent target|Cannot determine link language
    advice: |-
      If there is an earlier error, fix that first. Otherwise the target's sources are missing (git submodule update --init --recursive), or it is used before it is defined.
    matches: 'No SOURCES given to target: a'
    misses: Built target a

  - id: cmake-target-missing
    title: A linked target does not exist
    match: Target "[^"]+" links to.*but the target was not found|but the target was not found|which was not found\. +Perhaps a find_package
    advice: |-
      Call find_package for the package that defines the target, with that component, before you link to it. If the project already does, the installed version is too old or was built without that component.
    matches: 'CMake Error at CMakeLists.txt:9 (target_link_libraries): Target "a" links to: B::b but the target was not found.'
    misses: '-- The target was found'
    cases:
      - id: mkl-target-missing
        title: oneMKL's CMake package did not define a target
        line: 'MKL::'
        advice: |-
          MKLConfig.cmake defines its SYCL targets only for Intel's compiler, or when the SYCL API is enabled before find_package(MKL). Their names differ between releases (MKL_DPCPP, later MKL_SYCL). Install oneMKL's SYCL component in the release that the project requires. Then load oneAPI's environment, and configure in a clean build folder with icx and icpx.
        matches: 'Target "a" links to target "MKL::MKL_SYCL" but the target was not found.'

  - id: cmake-target-twice
    title: Two targets have the same name
    match: because another target with the same name already exists|because an imported target with the same name
    advice: |-
      A dependency is added twice, or is both bundled and installed. Guard the second with if(NOT TARGET name), or hide the installed copy from CMAKE_PREFIX_PATH, and configure in a clean build folder.
    matches: add_library cannot create target "a" because another target with the same name already exists.
    misses: Built target a

  - id: cmake-unknown-command
    title: CMake does not know the command {name}
    match: Unknown CMake command "(?<name>[^"]+)"
    advice: |-
      Include the module or find the package that defines {name} first. If it is in a submodule, fetch the submodules. If it is a built-in command, update CMake.
    matches: Unknown CMake command "pybind11_add_module".
    misses: '-- CMake command: cmake'

  - id: cmake-no-project
    title: CMake was given the wrong folder
    match: 'does not appear to contain CMakeLists\.txt|^CMake Error: The source directory .* does not exist|^Error: could not load cache|^Error: .* is not a directory|not a CMake build directory'
    advice: |-
      Give the folder that holds CMakeLists.txt with -S, and the build folder with -B; quote paths with spaces. Configure before building. If it is a submodule's folder, fetch the submodules.
    matches: 'CMake Error: The source directory "/a" does not appear to contain CMakeLists.txt.'
    misses: '-- The source directory is /a'

  - id: cmake-backslashes
    title: Backslashes in a path given to CMake
    match: Invalid character escape|Invalid escape sequence \\
    advice: |-
      Write the path with forward slashes in the option or environment variable that holds it, or convert it with file(TO_CMAKE_PATH), and configure in a clean build folder.
    matches: Invalid character escape '\U'.
    misses: Valid escape

  - id: cmake-standard-unknown
    title: The compiler or CMake is too old for the language standard
    checks: [compiler, cmake]
    match: requires the language dialect|is not known to (?:CXX|C) compiler|STANDARD is set to invalid value|no known features for CXX compiler
    advice: |-
      Use a newer compiler (set CC and CXX) and a newer CMake, and configure in a clean build folder.
    matches: Target "a" requires the language dialect "CXX20"
    misses: '-- Language dialect: CXX20'

  - id: cmake-install-missing
    title: A file to install or copy is missing
    facts: path
    match: file INSTALL cannot find "(?<path>[^"]+)"|^Error copying (?:file|directory)
    advice: |-
      The step that makes the file did not run, or made it for another configuration. Build all targets first, with the same --config. On Windows, check that the destination is not in use and that the path is under 260 characters.
    matches: 'file INSTALL cannot find "/b/a.so": No such file or directory.'
    misses: '-- Installing: /b/a.so'

  - id: cmake-in-source
    title: The project does not allow building in its source folder
    match: '(?i)in-source builds? (?:are|is) (?:not|disabled|prohibited)'
    advice: |-
      Delete CMakeCache.txt and CMakeFiles from the source folder, and configure with cmake -S . -B build.
    matches: In-source builds are not allowed.
    misses: Out-of-source build

  - id: version-requirement
    title: Unsupported version of a tool or library
    rank: suspect
    general: true
    checks: [compiler, oneapi, python]
    match: '(?i)error[: ].*(?:\d\+? (?:or (?:newer|later|higher|greater|above))|at least (?:version )?\S* ?\d|too old|version.* (?:is not supported|unsupported)|(?:requires?|must be).*>=? ?\d+\.\d)'
    advice: |-
      Install the version that the message asks for, make sure that it is the one found (PATH, CC and CXX, or its ROOT variable), and configure in a clean build folder. Or use a revision of the project that works with your version.
    matches: 'CMake Error at CMakeLists.txt:9 (message): GCC 9.3 or newer is required, but found 7.5'
    misses: '-- GCC 9.3 or newer is required: found'

  - id: cmake-arguments
    title: Wrong arguments to a CMake command
    general: true
    match: called with (?:incorrect|invalid) number of arguments|invoked with incorrect arguments|given arguments:.*Unknown arguments specified|given unknown argument|sub-command \w+(?:, mode \w+)? (?:needs|requires)|does not recognize sub-command|VERSION ".*" format invalid
    advice: |-
      Usually one of its variables is empty because a tool or a package was not found, or a path has spaces. The command may also need a newer CMake. Print the variables at that line (cmake --trace-expand), set or quote the empty one, or update CMake.
    matches: 'CMake Error at a.cmake:3 (string): string sub-command REGEX, mode REPLACE needs at least 6 arguments total to command.'
    misses: '-- Arguments: a b'

  - id: cmake-parse-error
    title: CMake cannot parse a file
    match: Parse error\. +(?:Expected|Function missing)|Flow control statements are not properly nested
    advice: |-
      Correct the brackets, quotes or if/endif at that line. Look for merge conflict markers, and for a file that is incomplete or saved as UTF-16.
    matches: 'CMake Error at CMakeLists.txt:9: Parse error.  Expected a command name'
    misses: Parsing done

  - id: cmake-imported-file-missing
    title: An installed package refers to a missing file
    match: The imported target "[^"]+" references the file|Imported target "[^"]+" includes non-existent path|IMPORTED_(?:LOCATION|IMPLIB) not set for imported target
    advice: |-
      The package was moved or is only partly installed. Install it again with its development and static parts, for this configuration, or set CMAKE_PREFIX_PATH to a complete copy. Then configure in a clean build folder.
    matches: 'CMake Error in CMakeLists.txt: Imported target "torch" includes non-existent path "/a"'
    misses: '-- Imported target torch'

  - id: cmake-export-incomplete
    title: An exported target depends on something that is not exported
    replaces: unknown
    match: 'that is not in (?:any|the) export set|which is prefixed in the (?:source|build) directory'
    advice: |-
      Add the dependency to install(TARGETS ... EXPORT), or put the dependency or the path inside $<BUILD_INTERFACE:...>. If you do not install the project, turn its install option off.
    matches: 'CMake Error: install(EXPORT "a" ...) includes target "a" which requires target "b" that is not in any export set.'
    misses: 'CMake Error: odd'

  - id: cmake-signatures-mixed
    title: target_link_libraries is used with and without keywords
    replaces: unknown
    match: 'signature for target_link_libraries has already'
    advice: |-
      Give every target_link_libraries call for that target a keyword (PRIVATE or PUBLIC), or none. With FindCUDA, set CUDA_LINK_LIBRARIES_KEYWORD.
    matches: 'CMake Error at a.cmake:3 (a): The keyword signature for target_link_libraries has already been used with the target "a".'
    misses: 'CMake Error: odd'

  - id: cmake-feature-unknown
    title: This CMake is too old for the project
    replaces: unknown
    checks: [cmake]
    match: 'Policy "CMP\d+" is not known|Unrecognized "version" field|Unknown keywords given to|not evaluate to a known generator expression|Unknown argument --|Could not find cmake module file'
    advice: |-
      Install a newer CMake, make sure that it is first on PATH, and configure in a clean build folder:
        python -m pip install --upgrade cmake
    matches: 'CMake Error at a.cmake:3 (cmake_policy): Policy "CMP0135" is not known to this version of CMake.'
    misses: 'CMake Error: odd'

  - id: cmake-package-rejected
    title: The package {name} is installed, but a component or dependency is missing
    replaces: unknown
    match: 'but it set (?<name>\w+)_FOUND to FALSE'
    advice: |-
      The reason follows in the message. Install the component or dependency that it names, in the same version and architecture as {name}, and configure in a clean build folder.
    matches: 'CMake Error at a.cmake:3 (find_package): but it set Qt6_FOUND to FALSE so package "Qt6" is considered to be NOT FOUND.'
    misses: 'CMake Error: odd'

  - id: cmake-cross-run
    title: CMake cannot run a test program while cross-compiling
    replaces: unknown
    match: '(?i)try_run\(\) invoked in cross-compiling'
    advice: |-
      Set the cache variables that the message lists with -D, or give CMAKE_CROSSCOMPILING_EMULATOR. For a native build, do not set CMAKE_SYSTEM_NAME.
    matches: 'CMake Error: try_run() invoked in cross-compiling mode, please set the following cache variables'
    misses: 'CMake Error: odd'

  - id: package-passed-over
    title: CMake did not find {same}, but the project uses it
    rank: hint
    match: '^-- Could NOT find (?<same>\w{4,})'
    explains: 'but the target was not found|set to NOTFOUND|-NOTFOUND'
    advice: |-
      Install {same} with its development files, or tell CMake where it is ({same}_ROOT, CMAKE_PREFIX_PATH), or turn off the option that needs it. Then configure in a clean build folder.
    matches: '-- Could NOT find ZLIB (missing: ZLIB_LIBRARY ZLIB_INCLUDE_DIR)'
    misses: '-- Found ZLIB: /usr/lib/libz.so'
