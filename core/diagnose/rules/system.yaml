# The machine, the shell and the network.
rules:
  - id: disk-full
    title: The disk is full
    rank: decisive
    checks: [disk, temp]
    match:
      - 'No space left on device|not enough space on the disk|Disk quota exceeded|\bENOSPC\b.*space|IO failure on output stream: [Nn]o space'
      - 'error[: ].*\b(?:LNK1180|C1085)\b|error[: ].*LNK1106.*disk full'
      - '磁盘空间不足|设备上没有空间|nicht genug Speicherplatz|kein Speicherplatz mehr|Espace insuffisant sur le disque|Aucun espace disponible sur le|ディスクに十分な空き領域がありません|Недостаточно места на диске'
    explains: 'Cannot find source file|does not contain a CMakeLists|not an existing directory|cd: .*(?:No such|can.t cd)|No such file|C1083|LNK1(?:104|107|136|181)|[Ff]ile truncated|file too short|missing and no known rule|No rule to make|Unexpected EOF'
    advice: |-
      Free some space on the disk that holds the failing path, or move the build to a larger disk. Delete any incomplete output, and build again.
      Compilers and pip also fill the temporary folder, which may be small: move it to a disk with more space.
      unix:   export TMPDIR=/path/with/room
      windows:   set TMP=D:\tmp
      windows:   set TEMP=D:\tmp
    matches:
      - 'a.cpp:9:1: fatal error: error writing to /tmp/ccX.s: No space left on device'
      - 'OSError: [WinError 112] 磁盘空间不足。'
    misses: 'Filesystem Size Used Avail: 10G space left'

  - id: out-of-memory
    title: The machine ran out of memory
    rank: decisive
    facts: memory
    checks: [memory]
    match:
      - 'Killed signal terminated program|internal compiler error: Killed|unable to execute command: Killed'
      - 'terminated with signal 9\b|died due to signal 9\b|\(signal: 9, SIGKILL|died with <Signals\.SIGKILL|^Killed$|^\S+: line \d+: +\d+ Killed\b|\] Killed$|: Killed$'
      - 'virtual memory exhausted|out of memory allocating|LLVM ERROR: out of memory|: memory exhausted|Cannot allocate memory|^\S+: out of memory'
      - '^MemoryError\b|what\(\): +std::bad_alloc|instance of ''std::bad_alloc''|Out of memory: Kill|Catastrophic error: out of memory|Memory allocation failure'
      - 'The paging file is too small|error[: ].*\b(?:LNK1102|C3859|C1076)\b|OutOfMemoryException|JavaScript heap out of memory|\bOOMKilled'
    advice: |-
      Parallel jobs used all the memory, so a compiler or linker was killed or could not get more. Build again with fewer jobs. The finished steps are kept:
        set MAX_JOBS={jobs}
        set CMAKE_BUILD_PARALLEL_LEVEL={jobs}
      With ninja or make, pass -j {jobs}. If one job alone needs too much memory, add swap (on Windows, enlarge the page file) or raise the container's or WSL's memory limit. A build without debug information also needs less.
    matches:
      - 'c++: fatal error: Killed signal terminated program cc1plus'
      - Killed
    misses: Killed 3 stale processes

  - id: killed
    title: A step was killed, most likely because memory ran out
    rank: symptom
    inferred: true
    facts: memory
    match:
      - '\] Error 137\b|^FAILED: \[code=137\]|exit code:? 137\b|exit status (?:137|-9)\b|failed with exit code -9\b'
      - 'error[: ].*linker command failed due to signal'
    advice: |-
      A signal (status 137 is SIGKILL) in a build usually comes from the out-of-memory killer. This is an inference, which `dmesg` can confirm. Build with fewer jobs (-j {jobs}, MAX_JOBS={jobs}), add swap, or raise the container's memory limit.
    matches:
      - 'make[2]: *** [a.o] Error 137'
      - 'icpx: error: linker command failed due to signal (use -v to see invocation)'
    misses: 'make[2]: *** [a.o] Error 1'

  - id: unpacker-missing
    title: The program {name}, needed to download or unpack sources, was not found
    rank: suspect
    explains: 'Cannot find source file|No such file|does not (?:exist|contain)|not an existing directory'
    match: '(?:^|: )(?<name>unzip|wget|curl|tar|xz|bzip2|patch|7z|git-lfs): (?:[Cc]ommand )?not found$'
    advice: |-
      Install {name}, delete what the failed step created, and configure again. The files that it should have fetched are missing.
    matches: 'fetch.sh: line 5: unzip: command not found'
    misses: 'fetch.sh: line 5: gunzipper: command not found'

  - id: program-missing
    title: The program {name} was not found
    rank: suspect
    match:
      - '(?:^|: )(?<name>[^\s:]+): (?:[Cc]ommand )?not found$'
      - 'command not found: (?<name>\S+)'
      - '^''"?(?<name>[^'']+?)"?'' is not recognized as an internal or external'
      - The term '(?<name>[^']+)' is not recognized as
      - '''(?<name>[^'']+)'' 不是内部或外部命令|''(?<name>[^'']+)'' は、内部コマンド|''(?<name>[^'']+)'' n''est pas reconnu en tant que|"(?<name>[^"]+)" ist entweder falsch geschrieben'
      - '^(?:g?make(?:\[\d+\])?|/usr/bin/env|env): ''?(?<name>[^\s:'']+)''?: No such file or directory'
      - "command '(?<name>[^']+)' failed: (?:No such file or directory|None)|unable to execute '(?<name>[^']+)': No such file"
      - '^error: linker `(?<name>[^`]+)` not found|Program ''(?<name>[^'']+)'' not found|Program\(s\) \[.(?<name>[^'']+).*not found'
      - '"(?<name>[^"]+)" не является внутренней или внешней|"(?<name>[^"]+)" no se reconoce como un comando|''(?<name>[^'']+)''은\(는\) 내부 또는 외부 명령|''(?<name>[^'']+)'' não é reconhecido como|(?<name>[^\s:：]+)[:：] ?未找到命令|(?<name>[^\s:]+) ?: commande introuvable|(?<name>[^\s:]+): (?:Befehl|Kommando) nicht gefunden|Can''t exec "(?<name>[^"]+)": No such'
      - '无法将''(?<name>[^'']+)''项识别为|Die Benennung "(?<name>[^"]+)" wurde nicht als Name|用語 ''(?<name>[^'']+)'' は、コマンドレット|Executable "(?<name>[^"]+)" doesn''t exist'
    lookup:
      gcc: build-essential
      g++: build-essential
      cc: build-essential
      c++: build-essential
      x86_64-linux-gnu-g*: build-essential
      make: make
      ninja: ninja-build
      cmake: cmake
      git: git
      pkg-config: pkg-config
      python: python-is-python3
      protoc: protobuf-compiler
      autoreconf: autoconf automake libtool
      aclocal*: automake
      libtoolize: libtool
      makeinfo: texinfo
      yacc: bison
      bison: bison
      flex: flex
      nasm: nasm
      gfortran: gfortran
      swig: swig
      patchelf: patchelf
      ccache: ccache
      m4: m4
      clang*: clang
      msgfmt: gettext
      autopoint: autopoint
      gperf: gperf
      perl: perl
      rsync: rsync
      bc: bc
      xxd: xxd
      yasm: yasm
    advice: |-
      Install {name}, or put its folder on PATH in the shell that runs the build. If it was moved or removed since CMake ran, delete CMakeCache.txt and configure again.
      unix: On Debian and Ubuntu:
      unix:   sudo apt install {lookup}
    matches:
      - '/bin/sh: 1: flex: not found'
      - "'cmake' is not recognized as an internal or external command,"
      - '"cmake" не является внутренней или внешней'
      - 'cmake : 无法将“cmake”项识别为 cmdlet'
    misses: Looking for flex - not found
    cases:
      - id: oneapi-not-active
        title: The oneAPI compiler is not on PATH
        line: '\b(?:icpx|icx|icx-cl|dpcpp|ifx|icpc|sycl-ls)\b'
        advice: |-
          The oneAPI environment is not active in this shell. Load it (or install the DPC++/C++ Compiler), then build from the same shell:
          unix:   source /opt/intel/oneapi/setvars.sh
          windows:   call "C:\Program Files (x86)\Intel\oneAPI\setvars.bat"
          windows: Run that in cmd: a .bat file cannot change PowerShell's environment.
        matches: '/bin/sh: 1: icpx: not found'
      - id: msvc-not-active
        title: The MSVC tools are not on PATH
        line: '''"?(?:cl|nmake|link|lib|rc|mt|msbuild|MSBuild|dumpbin|ml64)(?:\.exe)?"?''|\b(?:cl|link|nmake)(?:\.exe)?[:`"]|\\cl\.exe'
        advice: |-
          Build from the "x64 Native Tools Command Prompt for VS", or call vcvars64.bat in cmd first. If there is none, install Visual Studio's "Desktop development with C++" workload.
        matches: "'cl' is not recognized as an internal or external command,"
      - id: nvcc-missing
        title: The CUDA compiler was not found
        line: '\bnvcc\b'
        advice: |-
          Install the CUDA toolkit (the driver and PyTorch's runtime have no nvcc; in Docker use a "devel" image), set CUDA_HOME to its folder, and put its bin folder on PATH.
        matches: '/bin/sh: 1: /usr/local/cuda/bin/nvcc: not found'

  - id: crlf-script
    title: A script has Windows line endings
    match: '\$''\\r'': command not found|\^M: bad interpreter|\\r'': No such file or directory|unexpected token .\S*\\r'''
    advice: |-
      The script was checked out with CRLF line endings. Convert it with dos2unix, or clone again after:
        git config --global core.autocrlf input
    matches: './configure: line 2: $''\r'': command not found'
    misses: 'line 2: r: not found'

  - id: no-terminal
    title: A program needs terminal input, but the build has no terminal
    rank: suspect
    general: true
    match: '/dev/tty''?: No such device or address|a terminal is required to read the password|could not read (?:Username|Password) for .*: No such device or address'
    advice: |-
      A build has no /dev/tty in the dashboard, when detached, or in CI. To answer the program's question, run the build from a terminal with `buildsitter --plain`.
    matches: 'b.sh: line 1: /dev/tty: No such device or address'
    misses: 'cat: /dev/ttyUSB0: No such device or address'

  - id: permission-denied
    title: Access to a file was denied
    rank: suspect
    general: true
    match: Permission denied|Access is denied|拒绝访问|Zugriff verweigert|Accès refusé|アクセスが拒否されました|Отказано в доступе|Operation not permitted|Read-only file system|Access to the path .* is denied
    advice: |-
      The build has no permission to write, read or run the path in the message. Build and install in a folder of your own (a virtual environment, or -DCMAKE_INSTALL_PREFIX), not a system one.
      unix: If sudo or Docker created the files, change their owner with chown -R. Make a script executable with chmod +x. /tmp may be mounted noexec.
      windows: The file may also be in use: close the program, Python session or debugger that holds it, and exclude the build folder from antivirus scans.
    matches: '/bin/sh: 1: ./gen.sh: Permission denied'
    misses: Checking permissions

  - id: too-many-files
    title: The build ran out of file handles
    match: Too many open files
    advice: |-
      Raise the limit in the shell that builds, or use fewer jobs:
      unix:   ulimit -n 65536
    matches: '/usr/bin/ld: cannot find a.o: Too many open files'
    misses: '12 open files'

  - id: too-many-processes
    title: The build could not start another process or thread
    facts: memory
    match: Resource temporarily unavailable
    advice: |-
      The limit on processes or memory was reached. Use fewer jobs (-j, MAX_JOBS), or raise `ulimit -u` or the container's pids limit.
    matches: "c++: fatal error: cannot execute 'cc1plus': vfork: Resource temporarily unavailable"
    misses: Resource compiler found

  - id: arguments-too-long
    title: A command line is too long for the system
    match: Argument list too long
    advice: |-
      Pass the arguments in response files (-DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON with CMake and ninja), build in a folder with a shorter path, and remove repeated entries from PATH and the flags.
    matches: 'ninja: fatal: posix_spawn: Argument list too long'
    misses: 'Argument list: a b'

  - id: wrong-executable-format
    title: A program is for another processor or system
    match: Exec format error|cannot execute binary file|Bad CPU type in executable|exec format error
    advice: |-
      The build ran a program built for another architecture. When cross-compiling, build its tools for the host first and make the build use them. Otherwise get the tool or image for this machine's architecture.
    matches: '/bin/sh: 1: ./protoc: Exec format error'
    misses: 'Executable format: ELF'

  - id: illegal-instruction
    title: A program uses instructions that this processor does not have
    rank: suspect
    match: 'Illegal instruction(?: \(core dumped\))?$'
    advice: |-
      The program was built for a newer processor. Build it without -march=native or AVX options, or use a build of it for this processor.
    matches: Illegal instruction (core dumped)
    misses: Illegal instruction handler installed

  - id: tool-crashed
    title: A program crashed during the build
    rank: suspect
    general: true
    match: Segmentation fault|^Aborted \(core dumped\)|\d Aborted  |Bus error|died with <Signals\.SIG(?:SEGV|ABRT)|Access violation
    advice: |-
      Run the failed command by hand, under a debugger if it crashes again. A generator that was just built may be loading the wrong libraries (check LD_LIBRARY_PATH or PATH), or be out of date: do a clean build. A crash in a different place each time suggests too little memory, stack (ulimit -s) or temporary space.
    matches: Segmentation fault (core dumped)
    misses: Testing segmentation

  - id: shared-library-missing
    title: The library {name} cannot be loaded
    general: true
    match: '(?<name>[^\s:]+): cannot open shared object file|Library not loaded: (?<name>\S+)'
    advice: |-
      Install the package that has {name}, in exactly that version, or add its folder to LD_LIBRARY_PATH (or run ldconfig). If it belongs to an SDK or a conda environment, activate that first.
    matches: './gen: error while loading shared libraries: libtinfo.so.5: cannot open shared object file: No such file or directory'
    misses: Linking shared object a.so
    cases:
      - id: oneapi-runtime-missing
        title: The oneAPI library {name} cannot be loaded
        line: lib(?:sycl|mkl|svml|imf|intlc|irng|ur_|pti|iomp|ccl|umf|tbb)
        advice: |-
          Load the oneAPI environment of the release that the program was built with; the number in {name} belongs to one release. With pip's packages, install the matching intel-sycl-rt, mkl or intel-pti instead, and do not mix the two.
            source /opt/intel/oneapi/setvars.sh
        matches: 'ImportError: libsycl.so.7: cannot open shared object file: No such file or directory'
      - id: level-zero-loader-missing
        title: The Level Zero loader cannot be loaded
        line: libze_
        advice: |-
          Install the Level Zero loader and the GPU driver: libze1 and libze-intel-gpu1, or level-zero and intel-level-zero-gpu.
        matches: 'OSError: libze_loader.so.1: cannot open shared object file: No such file or directory'

  - id: download-failed
    title: A download failed
    rank: suspect
    explains: 'Failed to (?:clone|checkout|update submodules|init submodules)|clone of .* failed|Cannot find source file|does not contain a CMakeLists|not an existing directory|cd: .*(?:No such|can.t cd)|\.(?:tar|t?gz|xz|bz2|zip|7z)\b.*(?:No such file|not exist)|(?:No such file|cannot find or open).*\.(?:tar|t?gz|xz|bz2|zip|7z)\b|not in gzip format|Unrecognized archive|Unexpected EOF in archive|BadZipFile'
    match:
      - "Could not resolve host|Couldn't resolve host|Temporary failure in name resolution|Name or service not known|Temporary failure resolving|getaddrinfo "
      - Failed to connect to |Connection timed out|Connection refused|Connection reset by peer|Network is unreachable|Read timed out|Couldn't connect to server
      - 'error: downloading ''.*'' failed|urlopen error|HTTP Error \d{3}|The requested URL returned error|^fatal: unable to access|RPC failed;|fatal: early EOF'
      - 'Max retries exceeded|CondaHTTPError|HTTP response code said error|Timeout was reached|[Ee]rror downloading |error: [Ff]ailed to download|ERROR 404: Not Found|ERROR 403: Forbidden'
    advice: |-
      The build could not download something that it needs. Check the network, set HTTPS_PROXY behind a proxy, and try again. If the address no longer works (404, 403), update the project or the URL. Offline, fetch the file by hand and give its path to the build (FETCHCONTENT_SOURCE_DIR_<NAME> with CMake).
    matches: "fatal: unable to access 'https://example.com/a.git/': Could not resolve host: example.com"
    misses: Downloading a.zip

  - id: download-attempts-failed
    title: A download failed
    rank: symptom
    match: 'Each download failed|Failed to clone repository|DOWNLOAD (?:failed|cannot compute hash)|[Ff]ailed to download|^fatal: clone of .* failed'
    advice: |-
      Check the network and the address, set HTTPS_PROXY behind a proxy, delete the partial download, and configure again. Offline, fetch it by hand and set FETCHCONTENT_SOURCE_DIR_<NAME>.
    matches: 'CMake Error at a.cmake:170 (message): Each download failed!'
    misses: Each download done

  - id: certificate-rejected
    title: A server's certificate could not be verified
    explains: 'Failed to (?:clone|checkout|update submodules|init submodules)|clone of .* failed|Cannot find source file|does not contain a CMakeLists|not an existing directory|cd: .*(?:No such|can.t cd)|\.(?:tar|t?gz|xz|bz2|zip|7z)\b.*(?:No such file|not exist)|(?:No such file|cannot find or open).*\.(?:tar|t?gz|xz|bz2|zip|7z)\b|not in gzip format|Unrecognized archive|Unexpected EOF in archive|BadZipFile'
    match: CERTIFICATE_VERIFY_FAILED|SSL certificate problem|server certificate verification failed|SSL peer certificate or SSH|unable to get local issuer
    advice: |-
      Install or update the CA certificates (ca-certificates, certifi). Behind a proxy that inspects TLS, set SSL_CERT_FILE, REQUESTS_CA_BUNDLE and GIT_SSL_CAINFO to its root certificate. Also check the system clock.
    matches: 'urllib.error.URLError: <urlopen error [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed>'
    misses: Installing certificates

  - id: hash-mismatch
    title: A download does not have the expected hash
    match: does not match expected value|HASH mismatch|[Hh]ash mismatch|[Cc]hecksum mismatch|DO NOT MATCH THE HASHES|does not have the expected hash|had an unexpected hash|Checksum was \w+ but wanted|Incorrect hash for
    explains: ownload failed
    advice: |-
      Delete the cached file and fetch it again, because it may be incomplete or a proxy may have replaced it. If you get the same wrong hash each time, the server has regenerated the archive: update to a revision of the project with the new hash, or check the content and change the hash yourself.
    matches: 'CMake Error at a.cmake:7 (file): file DOWNLOAD HASH mismatch'
    misses: Hash matches

  - id: archive-damaged
    title: A downloaded archive is damaged
    match: 'not in gzip format|Unexpected EOF in archive|BadZipFile|Unrecognized archive format|Problem extracting tar|tarfile\.ReadError|gzip: stdin: unexpected end of file'
    explains: 'Cannot find source file|does not contain a CMakeLists|not an existing directory|cd: .*(?:No such|can.t cd)'
    advice: |-
      The download is incomplete, or is an error page. Delete it from the cache or the build folder and fetch it again; check the address and the proxy.
    matches: 'gzip: stdin: not in gzip format'
    misses: Extracting in gzip format

  - id: file-missing
    title: A required file is missing
    rank: suspect
    general: true
    facts: path
    match:
      - "'(?<path>[^']+)': [Nn]o such file or directory"
      - "[Nn]o such file or directory: '(?<path>[^']+)'"
      - '(?<path>[^\s:'']+): No such file or directory$'
      - can't open file '(?<path>[^']+)'|The system cannot find the (?:path|file) specified
      - '系统找不到指定的|Das System kann d.* nicht finden|指定された(?:パス|ファイル)が見つかりません|spécifié est introuvable|Системе не удается найти указанн'
      - 'Datei oder Verzeichnis nicht gefunden$|Aucun fichier ou dossier de ce type$|No existe el (?:fichero|archivo) o el directorio$|File o directory non esistente$|Arquivo ou diretório (?:inexistente|não encontrado)$'
      - 'Нет такого файла или каталога$|そのようなファイルやディレクトリはありません$|그런 파일이나 디렉터리가 없습니다$|没有那个文件或目录$|沒有此一檔案或目錄$'
    advice: |-
      Check the path, and the folder that the command runs in. If the file is part of the source, the checkout is incomplete (git submodule update --init --recursive). If the build makes it, that step failed or has not run yet. If it is a program, install it or put it on PATH. If you moved or updated the source, do a clean build.
    matches:
      - "cp: cannot stat 'out/a.txt': No such file or directory"
      - '系统找不到指定的路径。'
    misses: Checking for such files
    cases:
      - id: build-tool-missing
        title: The program {tool} was not found
        line: 'directory: ''(?:[^'']*/)?(?<tool>cmake|ninja|make|git|nvcc|gcc|g\+\+|c\+\+|icpx|icx|which|patchelf|pkg-config|cargo|swig|protoc|bazel|clang\S*)'''
        advice: |-
          Python tried to run {tool}. Install it, or put it on PATH in the shell that builds; cmake and ninja also come with pip (pip install cmake ninja). For nvcc, set CUDA_HOME to a full CUDA toolkit.
        matches: "FileNotFoundError: [Errno 2] No such file or directory: 'cmake'"
      - id: submodule-file-missing
        title: A file of a bundled project is missing
        inferred: true
        line: '(?:third_?party|3rdparty|extern(?:al)?|vendor|submodules)[/\\]'
        advice: |-
          The path is in a bundled project, so its submodule is probably not checked out (an inference). Fetch the submodules, then configure again:
            git submodule sync --recursive
            git submodule update --init --recursive
        matches: 'cc1plus: fatal error: third_party/fmt/src/os.cc: No such file or directory'
      - id: subprocess-missing
        title: A program that Python tried to start was not found
        inferred: true
        line: WinError 2\]
        advice: |-
          The program is named in the traceback's last call of subprocess; it is most often cl, cmake, ninja or git (an inference). Install it and put it on PATH; for cl, build from the x64 Native Tools Command Prompt.
        matches: 'FileNotFoundError: [WinError 2] The system cannot find the file specified'

  - id: apt-package-missing
    title: The package manager could not get a package
    match: "^E: Unable to locate package|^E: Package '.*' has no installation candidate|^E: Failed to fetch|^No match for argument: "
    advice: |-
      Run apt-get update first, in the same step, and check the package's name and repository for this release of the distribution.
    matches: 'E: Unable to locate package libfoo-dev'
    misses: Selecting package libfoo-dev

  - id: temp-unusable
    title: The temporary folder cannot be used
    checks: [temp]
    match: 'unable to make temporary file|Cannot create temporary file in|No usable temporary directory|Could not open output file .*tmpxft|error[: ].*\bD8037\b|could not create temporary'
    advice: |-
      Set TMPDIR (on Windows, TMP and TEMP) to an existing folder that you own and that has free space. Its path should be short, with no special characters. Delete old files from it.
    matches: 'clang: error: unable to make temporary file: No such file or directory'
    misses: Using temporary folder /tmp

  - id: cache-failed
    title: The compiler cache failed
    match: '^sccache: error|^sccache: encountered fatal error|^ccache: error'
    advice: |-
      Restart the cache (sccache --stop-server), and check its folder, its storage and the compiler in the message. Or build without the cache: clear CMAKE_C_COMPILER_LAUNCHER and CMAKE_CXX_COMPILER_LAUNCHER, and configure in a clean build folder.
    matches: 'sccache: error: Server startup failed: cache storage failed to read'
    misses: 'sccache: Starting the server...'

  - id: job-cut-off
    title: The CI service stopped the job
    rank: suspect
    facts: memory
    match: has exceeded the maximum execution time|The runner has received a shutdown signal|lost communication with the server|execution took longer than|Too long with no output
    advice: |-
      The job ran out of time, or its machine ran out of memory. If the runner died, use fewer jobs. Otherwise raise the time limit, build less, or use a compiler cache.
    matches: The job running on runner a has exceeded the maximum execution time of 360 minutes.
    misses: 'Execution time: 12s'

  - id: shell-syntax
    title: A shell cannot parse a command
    rank: suspect
    match: '^\S+: (?:line )?\d+: Syntax error: |syntax error near unexpected token|: Bad substitution|^The syntax of the command is incorrect|The filename, directory name, or volume label syntax'
    advice: |-
      Look for a path with spaces or brackets that is not quoted, or a variable that is empty. Build in a folder whose name has no special characters.
      unix: A script that needs bash must not be run by sh.
    matches: '/bin/sh: 1: Syntax error: "(" unexpected'
    misses: Checking syntax
    cases:
      - id: autoconf-macro-unexpanded
        title: A macro was missing when configure was generated
        line: 'configure: (?:line )?\d+: '
        advice: |-
          The macro was left in the script as text. Install the package that defines it (pkg-config for PKG_, autoconf-archive for AX_, libtool for LT_, gettext), then generate configure again:
            autoreconf -fi
        matches: './configure: line 9: syntax error near unexpected token `A,a'''

  - id: perl-module-missing
    title: The Perl module {name} is not installed
    match: 'Can''t locate (?<name>\S+)\.pm in @INC'
    advice: |-
      Install it from the distribution (perl-core on Red Hat; otherwise perl-NAME or libNAME-perl) or with cpan.
      windows: Use Strawberry Perl rather than the one in Git for Windows.
    matches: 'Can''t locate IPC/Cmd.pm in @INC (you may need to install the IPC::Cmd module)'
    misses: 'Locating IPC/Cmd.pm'
