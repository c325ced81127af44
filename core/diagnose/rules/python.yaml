# Python, pip, setuptools and conda.
rules:
  - id: win32-wheel
    title: The wheel is tagged for 32-bit Windows
    rank: hint
    checks: [architecture, wheel]
    match: '(?:filename=|creating ''|Successfully built |Created |built: )\S*-win32\.whl'
    advice: |-
      If it is meant for 64-bit Python, build from the x64 Native Tools Command Prompt.
    matches: 'Created wheel for a: filename=a-1.0-cp311-cp311-win32.whl size=1'
    misses: Downloading a-1.0-cp311-cp311-win32.whl
    cases:
      - id: win32-wheel
        title: The build succeeded, but put a 64-bit module in a wheel tagged win32
        always: true
        inferred: true
        log: win_amd64\.pyd|\.win-amd64-|64 bit \(AMD64\)|(?i:Host(?:x86|x64)[\\/]x64[\\/])
        advice: |-
          64-bit Python will not install this wheel. setuptools takes the tag from VSCMD_ARG_TGT_ARCH, and the Developer PowerShell and Developer Command Prompt set that to x86 (an inference from the log; `buildsitter doctor --wheel FILE` checks the wheel itself). Build again from the "x64 Native Tools Command Prompt", or in PowerShell after:
            Launch-VsDevShell.ps1 -Arch amd64 -HostArch amd64 -SkipAutomaticLocation
          Running vcvars64.bat from PowerShell, or reordering PATH, does not help.
        matches: |-
          a.vcxproj -> a.cp311-win_amd64.pyd
          Created wheel for a: filename=a-1.0-cp311-cp311-win32.whl size=1

  - id: wheel-unsupported
    title: The wheel is for another Python or platform
    checks: [architecture, python]
    match: is not a supported wheel on this platform
    advice: |-
      The tags in its name must match this Python's version and architecture; `pip debug --verbose` lists the accepted tags. Get or build the wheel for this Python.
      windows: If a wheel that you built is tagged win32, the shell targeted x86: build it again from the x64 Native Tools Command Prompt.
    matches: 'ERROR: a-1.0-cp311-cp311-win32.whl is not a supported wheel on this platform.'
    misses: Building wheel for this platform

  - id: python-headers-missing
    title: Python's headers were not found
    checks: [python]
    match:
      - 'error[: ].*\b(?:Python|pyconfig)\.h.{0,4}(?:No such file|not found|file not found)'
      - 'error[: ].*(?:C1083|cannot open source file).*\b(?:Python|pyconfig)\.h'
    advice: |-
      unix: Install the development package for exactly the Python version that builds (python3-dev, python3.X-dev or python3-devel):
      unix:   sudo apt install python3-dev
      windows: Use a full Python installation: the embeddable one has no "include" and "libs" folders, so copy them in from the same version.
      If the headers are installed, add the folder that sysconfig.get_path("include") gives to the include path.
    matches:
      - 'a.c:1:10: fatal error: Python.h: No such file or directory'
      - 'a.cu(1): catastrophic error: cannot open source file "Python.h"'
    misses: In file included from /usr/include/python3.11/Python.h:38,

  - id: python-module-missing
    title: The Python module {name} is not installed
    rank: suspect
    explains: 'Failed to (?:get|generate)|execute_process failed'
    match: No module named '?(?<name>[\w]+)
    lookup:
      yaml: pyyaml
      cv2: opencv-python
      PIL: pillow
      sklearn: scikit-learn
      skbuild: scikit-build
      Cython: cython
      google: protobuf
      mesonpy: meson-python
      git: gitpython
    advice: |-
      Install {name} for the Python that the build runs, which may not be the one in your shell. The project's requirements file usually has it:
        python -m pip install -r requirements.txt
      Its package is named {lookup}.
    matches: "ModuleNotFoundError: No module named 'yaml'"
    misses: Found module named yaml
    cases:
      - id: python-module-removed
        title: The module {name} was removed from newer Python or setuptools
        line: named '?(?:distutils|imp|pkg_resources|cgi|pipes|numpy\.distutils|setuptools\.command\.test)\b
        advice: |-
          Update the package that imports it, or use an older Python (3.11 still has distutils and imp). For distutils and pkg_resources, it may be enough to run this and build with --no-build-isolation:
            python -m pip install "setuptools<80"
        matches: "ModuleNotFoundError: No module named 'distutils'"
      - id: pip-build-isolation
        title: "{name} is not in pip's isolated build environment"
        log: pip-build-env-|Getting requirements to build|get_requires_for_build|Installing build dependencies|builds-v0|build-env-
        advice: |-
          pip builds in a temporary environment that has only what the package declares, so it does not see your {name}. Install {name} and the other build requirements (setuptools, wheel) first, then build without isolation:
            python -m pip install --no-build-isolation PACKAGE
        matches: |-
          Getting requirements to build wheel ... error
          ModuleNotFoundError: No module named 'torch'

  - id: python-decode-error
    title: Python could not decode a tool's output or a file
    match: "UnicodeDecodeError: |UnicodeEncodeError: |codec can't (?:de|en)code "
    advice: |-
      The text is not in the encoding that Python assumes. If it is a compiler's output, any real error is hidden behind this one. Make Python use UTF-8, and make the tools print English:
        set PYTHONUTF8=1
      windows:   set VSLANG=1033
      windows:   chcp 65001
      unix:   export LC_ALL=C.UTF-8
      windows: VSLANG needs Visual Studio's English language pack. In your own code, pass encoding= and errors="replace".
    matches: "UnicodeDecodeError: 'utf-8' codec can't decode byte 0xd3 in position 0: invalid continuation byte"
    misses: Using codec utf-8

  - id: pip-no-version
    title: pip found no matching version of a package
    match: Could not find a version that satisfies the requirement|No matching distribution found for|requires a different Python
    advice: |-
      There is no release for this Python version, platform or index. Check the name and the version, use a 64-bit Python version that the package supports, update pip, and add the index that has it (--index-url). If it says "from versions: none", check the network too.
    matches: 'ERROR: Could not find a version that satisfies the requirement torch==1.9 (from versions: 2.2.0)'
    misses: 'Requirement already satisfied: torch'

  - id: dependency-conflict
    title: The requested packages conflict
    match: ResolutionImpossible|have conflicting dependencies|UnsatisfiableError|PackagesNotFoundError|No solution found when resolving|Could not solve for environment specs
    advice: |-
      Relax or remove the version limits that the message lists, or install into a new environment with a Python version that all of them support.
    matches: 'ERROR: Cannot install a and b because these package versions have conflicting dependencies.'
    misses: Resolving dependencies

  - id: pip-externally-managed
    title: pip is not allowed to install into the system Python
    match: '^error: externally-managed-environment'
    advice: |-
      Build in a virtual environment:
        python3 -m venv .venv && . .venv/bin/activate
    matches: 'error: externally-managed-environment'
    misses: Creating environment

  - id: setuptools-version
    title: The package does not work with this version of setuptools or Cython
    match:
      - 'invalid command ''bdist_wheel''|has no attribute ''ImpImporter''|use_2to3 is invalid|unexpected keyword argument ''strip_trailing_zero''|cython_sources$|cannot import name ''\w+'' from ''(?:setuptools|pkg_resources|distutils)|configuration error: .project\.|''extras_require'' must be a dictionary|Invalid dash-separated key'
      - '^error in \S+ setup command: '
    advice: |-
      Update the package, and the build tools with the command below. If the package is old and cannot be updated, install tools of the same age ("setuptools<58", "cython<3") with an older Python, and pass --no-build-isolation.
        python -m pip install --upgrade pip setuptools wheel packaging
    matches:
      - "error: invalid command 'bdist_wheel'"
      - 'error in a setup command: ''install_requires'' must be a string'
    misses: running bdist_wheel

  - id: scm-version-missing
    title: The package cannot get its version from git
    match: setuptools-scm was unable to detect version
    advice: |-
      Build from a git clone with its tags, or give the version in SETUPTOOLS_SCM_PRETEND_VERSION.
    matches: 'LookupError: setuptools-scm was unable to detect version for /src.'
    misses: Collecting setuptools-scm

  - id: cython-failed
    title: Cython rejects a source file
    match: '\.pyx:\d+:\d+: |\.pxd:\d+:\d+: |\.pxi:\d+:\d+: '
    advice: |-
      Code written for Cython 0.29 often fails with Cython 3. Update the package, or install "cython<3" and build with --no-build-isolation. In your own code, correct that line.
    matches: "a.pyx:9:4: Cannot assign type 'int (int) except -1' to 'f_t'"
    misses: 'warning: a.pyx:9:4: Unreachable code'

  - id: python-api-changed
    title: The extension does not support this version of Python or NumPy
    inferred: true
    checks: [python]
    match:
      - 'error[: ].*(?:\b_?Py(?:ThreadState|FrameObject|LongObject|CodeObject|Unicode_\w+|Long_AsByteArray|Array_Descr|Eval_\w+|CFrame|Gen_\w+|Interpreter\w+)\b|\b(?:ob_digit|tp_print|curexc_\w+|use_tracing|_frame'')|struct _ts\b)'
      - 'error[: ].*longintrepr\.h.{0,4}(?:No such file|file not found)'
    advice: |-
      The code uses internals that this version has changed (an inference). Use a newer release of the package, regenerate its C files with a current Cython, or build with an older Python for which it has wheels. If the error is about NumPy's structures, install "numpy<2".
    matches: "a.c:9:3: error: 'PyLongObject' has no member named 'ob_digit'"
    misses: "a.c:9:3: error: 'thing' has no member named 'size'"

  - id: numpy-abi
    title: A module was built for another NumPy version
    match: numpy\.dtype size changed|compiled using NumPy 1\.x cannot be run|numpy\.core\.multiarray failed to import|_ARRAY_API not found
    advice: |-
      Install the NumPy that it was built for ("numpy<2"), or update or rebuild the module against the one installed.
    matches: 'ValueError: numpy.dtype size changed, may indicate binary incompatibility.'
    misses: Collecting numpy

  - id: extension-abi-mismatch
    title: A module needs a symbol that its library does not have
    general: true
    match: '^(?:ImportError|OSError): .*undefined symbol: |symbol lookup error: '
    advice: |-
      The module was built against another version of the library (often PyTorch) than the one that is loaded. Do a clean build of it against the installed one (pip install --no-build-isolation --no-cache-dir), with the same _GLIBCXX_USE_CXX11_ABI, and check that LD_LIBRARY_PATH or conda does not put another copy first.
    matches: 'ImportError: a.so: undefined symbol: _ZN3c104cuda9SetDeviceEi'
    misses: Checking symbol lookup

  - id: python-api-missing
    title: Wrong version of a Python package
    rank: suspect
    general: true
    match: 'ImportError: cannot import name |AttributeError: module ''[\w.]+'' has no attribute'
    advice: |-
      Install the version of that package that the project requires, or update the code that uses it. Also check that no folder in the current directory has the same name as the package.
    matches: "ImportError: cannot import name 'x' from 'y'"
    misses: import name

  - id: rust-missing
    title: The Rust compiler is missing, or too old for the package
    match:
      - can't find Rust compiler|Cargo, the Rust package manager, is not installed|requires rustc [\d.]+|feature `edition\d+` is required
      - '^error\[E0658\]|lock file version \d+ requires'
    advice: |-
      Install or update Rust with rustup. Or update pip, and use a Python version for which the package has wheels.
    matches:
      - "error: can't find Rust compiler"
      - 'error[E0658]: use of unstable library feature ''a'''
    misses: Found Rust compiler

  - id: triton-no-compiler
    title: Triton or Inductor found no compiler
    checks: [compiler, msvc-environment]
    match: Failed to find C(?:\+\+)? compiler|No working C\+\+ compiler found
    advice: |-
      unix: Install a compiler (build-essential), or set CC and CXX to one.
      windows: Run from the x64 Native Tools Command Prompt, with Visual Studio's C++ tools installed, or set CC and CXX to one.
    matches: 'RuntimeError: Failed to find C compiler. Please specify via CC environment variable.'
    misses: Found C compiler

  - id: pip-no-project
    title: The path given to pip is not a Python project
    match: does not appear to be a Python project|Neither 'setup\.py' nor 'pyproject\.toml' found|Could not open requirements file
    advice: |-
      Run it in the folder that has setup.py or pyproject.toml, or give that path. If the folder is an empty submodule, fetch the submodules.
    matches: "ERROR: Directory '.' is not installable. Neither 'setup.py' nor 'pyproject.toml' found."
    misses: Processing /a/project

  - id: setuptools-layout
    title: setuptools cannot decide which packages to build
    match: Multiple top-level (?:packages|modules) discovered
    advice: |-
      List the packages in packages= or under [tool.setuptools], or move them into src/.
    matches: "error: Multiple top-level packages discovered in a flat-layout: ['a', 'b']."
    misses: 'Discovered packages: a'

  - id: python-too-old
    title: The script needs a newer Python
    inferred: true
    checks: [python]
    match: '^SyntaxError: (?:invalid syntax|Missing parentheses|future feature)|^TypeError: ''type'' object is not subscriptable|^TypeError: unsupported operand type\(s\) for \|: ''type'''
    advice: |-
      If the file is yours, check it for a typing mistake. Otherwise the build runs another Python version than the script was written for (an inference). Put the version that the project requires first on PATH, or select it (Python_EXECUTABLE), and configure in a clean build folder.
    matches: "TypeError: 'type' object is not subscriptable"
    misses: "TypeError: 'int' object is not subscriptable"

  - id: helper-program-missing
    title: The package needs a library's development files
    match: 'pg_config executable not found|mysql_config(?::)? not found|Can not find valid pkg-config name|Please make sure the libxml2 and libxslt|headers or library files could not be found for|Could not find directory of OpenSSL|A GDAL API version must be specified|No BLAS/LAPACK libraries found'
    advice: |-
      Install the development package of the library in the message (such as libpq-dev, default-libmysqlclient-dev, libxml2-dev, libssl-dev) and pkg-config. Or use a Python version for which the package has wheels, or its -binary variant.
    matches: 'Error: pg_config executable not found.'
    misses: Found pg_config

  - id: variable-unset
    title: A required environment variable is not set
    rank: suspect
    general: true
    match: "^KeyError: '[A-Z][A-Z0-9_]+'$|: unbound variable$|(?i)error[: ].*environment variable.* (?:is not|must be|not) (?:set|defined)"
    advice: |-
      Set that variable in the shell that builds, or load the environment script of the SDK that it belongs to.
    matches: "KeyError: 'MKLROOT'"
    misses: "KeyError: 'name'"

  - id: pip-cannot-replace
    title: pip cannot remove a package that it did not install
    replaces: unknown
    match: 'Cannot uninstall|uninstall-no-record-file|uninstall-distutils'
    advice: |-
      Install into a virtual environment, or pass --ignore-installed.
    matches: 'ERROR: Cannot uninstall PyYAML. It is a distutils installed project'
    misses: 'ERROR: odd'

  - id: python-version-invalid
    title: Invalid version or requirement string
    replaces: unknown
    match: 'InvalidVersion|Invalid version|InvalidRequirement|[Ii]nvalid requirement|invalid metadata'
    advice: |-
      Correct the string or update the package. Until then, install "setuptools<66" and "pip<24.1" and build with --no-build-isolation. If the version comes from git, fetch the tags.
    matches: 'packaging.version.InvalidVersion: Invalid version: ''1.0-x'''
    misses: 'ERROR: odd'
