# Windows itself: cmd.exe, paths, privileges and locks.
rules:
  - id: command-line-too-long
    title: A command line is too long for Windows
    checks: [command-length, cmd-length, batch-line]
    match:
      - 'CreateProcess: The parameter is incorrect|^The command line is too long|CreateProcess: The filename or extension is too long|command line is too long to fit'
      - 'error[: ].*\b(?:LNK1170|D8049|U1095)\b|命令行太长|La ligne de commande est trop longue|Слишком длинная командная строка|명령줄이 너무 깁니다|コマンド ライン が長すぎます|Die Befehlszeile ist zu lang'
    advice: |-
      The limit is 32,767 characters for CreateProcess, and 8191 for cmd.exe. Pass the arguments in response files, and configure again:
        cmake -DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON BUILD-FOLDER
      If the response file's own line is too long (LNK1170), put one object on each line: update CMake, or use $in_newline in ninja's rule. This does not apply to custom commands: give them an @file, split the target, or shorten every path by building near the drive's root (C:\b).
    matches: 'ninja: fatal: CreateProcess: The parameter is incorrect.'
    misses: 'The command line is: cl a.c'

  - id: path-overflow
    title: PATH or a command is too long for cmd.exe
    checks: [path-variable]
    match: The input line is too long|输入行太长|Слишком длинная входная строка|입력 줄이 너무 깁니다|La línea de entrada es demasiado larga|入力行が長すぎます|Die eingegebene Zeile ist zu lang|La ligne entrée est trop longue
    advice: |-
      cmd.exe allows 8191 characters in a line, after variables are expanded. Each call of vcvarsall.bat, setvars.bat or conda activate makes PATH longer. Open a new shell, call each script only once, and remove repeated entries from PATH. If the line is a build command, pass its arguments in a response file.
    matches: The input line is too long.
    misses: The input line is read

  - id: path-parentheses
    title: A bracket or quote in a variable broke a batch file
    match: was unexpected at this time
    advice: |-
      A variable such as PATH has an extra quote, or "(x86)" is expanded inside a block in brackets. Remove all quotes from PATH's entries, write set "NAME=value" in the script, and use a new shell.
    matches: '\Microsoft was unexpected at this time.'
    misses: It was expected

  - id: path-too-long
    title: A path is too long for Windows
    checks: [path-length]
    match:
      - Filename too long|[Ff]ilename longer than 260 characters|exceeds the OS max path limit|path.* too long\. The fully qualified|PathTooLongException|File name too long
      - 'WinError 206|The file ?name or extension is too long|文件名或扩展名太长|does not have Windows Long Path support|error[: ].*C1081\b|error[: ].*C1083.*: '''': Invalid argument|error[: ].*FTK1011'
    explains: 'Cannot find source file|does not contain a CMakeLists|not an existing directory|cd: .*(?:No such|can.t cd)'
    advice: |-
      Most Windows tools are limited to 260 characters. Move the checkout and the build folder near the drive's root (C:\src, or a drive made with subst), shorten TMP for pip, and do a clean build. Also turn long paths on: LongPathsEnabled=1 under HKLM\SYSTEM\CurrentControlSet\Control\FileSystem, and
        git config --global core.longpaths true
    matches: 'error: unable to create file a/b/c.h: Filename too long'
    misses: 'Filename: a.h'
    cases:
      - id: process-line-too-long
        title: A command line or a path is too long for Windows
        inferred: true
        near: '_execute_child|CreateProcess|task executable'
        advice: |-
          Starting a process gives this error when its command line is longer than 32,767 characters (an inference). Pass the objects or flags in a response file, or shorten the paths by building near the drive's root.
        matches: |-
          File "subprocess.py", line 1, in _execute_child
          FileNotFoundError: [WinError 206] The filename or extension is too long

  - id: object-path-too-long
    title: An object file's path is too long for Windows
    rank: hint
    match: cannot be safely placed under this directory|maximum full path to an object file is
    explains: C1083|LNK1104|No such file|mkdir|still dirty|MSB\d{4}|cannot find the path
    advice: |-
      Move the checkout and the build folder near the drive's root (C:\src), and do a clean build.
    matches: The maximum full path to an object file is 250 characters
    misses: The full path is C:\a

  - id: symlink-privilege
    title: Windows refused to make a symbolic link
    rank: suspect
    match:
      - You do not have sufficient privilege to perform|A required privilege is not held by the client|WinError 1314|symbolic link privilege not held|您没有足够的权限执行此操作|你没有足够的权限执行此操作|客户端没有所需的特权
      - 'Dem Client fehlt ein erforderliches Recht|クライアントは要求された特権を保有していません|nécessaire n.est pas détenu par le client|Клиент не обладает требуемыми правами|os error 1314|EPERM: operation not permitted, symlink'
    explains: 'No such file|cannot find|does not exist|missing and no known rule|C1083|not found|Cannot (?:find|open)|not an existing directory|does not contain|No rule to make|LNK1(?:104|181)'
    advice: |-
      Making a symbolic link needs Developer Mode (Settings, For developers) or an elevated shell. Turn that on or run as administrator, then configure in a clean build folder so that the link is made.
    matches:
      - You do not have sufficient privilege to perform this operation.
      - 'Error: EPERM: operation not permitted, symlink a -> b'
    misses: You have sufficient space

  - id: file-locked
    title: Another process has locked a file that the build must write
    match:
      - 'being used by another process|WinError 32\]|error[: ].*\b(?:LNK1168|LNK1201|MSB3021|MSB3027)\b|user-mapped section open|Text file busy'
      - 'error[: ].*LNK1104.*\.(?:exe|dll|pyd|pdb|ilk)\b|error[: ].*C1083.*Permission denied|failed to write output .*[Pp]ermission denied|cannot open output file .*\.(?:exe|dll): Permission denied'
      - '另一个程序正在使用此文件|另一个进程正在使用|von einem anderen Prozess verwendet|別のプロセスが使用中|utilisé par un autre processus|занят другим процессом|error[: ].*(?:unable to (?:remove|rename)|remove\(|EBUSY).*(?:Permission denied|resource busy)'
      - 'error[: ].*\bc101008d\b'
    advice: |-
      Close whatever has the file open (the program itself, a Python session that imported it, a debugger, or another build) and build again. If the error happens only sometimes, exclude the build and temporary folders from antivirus scans, indexing and OneDrive.
    matches:
      - 'LINK : fatal error LNK1168: cannot open app.exe for writing'
      - 'ninja: error: remove(a.dll): Permission denied'
      - 'mt.exe : general error c101008d: Failed to write the updated manifest'
    misses: "LINK : fatal error LNK1104: cannot open file 'a.lib'"

  - id: gnu-link-shadows-msvc
    title: GNU link comes before Microsoft's link.exe on PATH
    rank: decisive
    checks: [link-shadowed]
    match: 'link(?:\.exe)?: extra operand|link(?:\.exe)?: missing operand|link(?:\.exe)?: (?:unknown|invalid) option --|Try ''\S*link(?:\.exe)? --help'''
    advice: |-
      Git for Windows, MSYS2 and Cygwin have a coreutils link in usr\bin. Put MSVC's tools before that folder on PATH: build from the x64 Native Tools Command Prompt rather than Git Bash, or on a CI runner rename /usr/bin/link.exe. Then configure in a clean build folder.
    matches: "/usr/bin/link: extra operand 'kernel32.lib'"
    misses: 'link: a.obj'

  - id: program-not-started
    title: Ninja could not find a step's program
    checks: [msvc-environment, compiler]
    match: '^CreateProcess failed: The system cannot find|CreateProcess\(NULL, .*\) failed|^CreateProcess failed: (?!The parameter)'
    advice: |-
      The first word of the failed command is not on PATH. For cl, link or rc, build from the x64 Native Tools Command Prompt; for icx, call oneAPI's setvars.bat. If the tool was updated or moved, delete CMakeCache.txt and configure again.
    matches: 'CreateProcess failed: The system cannot find the file specified.'
    misses: CreateProcess succeeded

  - id: dll-not-loaded
    title: A DLL or one of its dependencies cannot be loaded
    match: DLL load failed|WinError 12[67]\]|-1073741515\b|\b3221225781\b|-1073741511\b|\b3221225785\b|0xc0000135|0xC0000135|Could not find module '.*\(or one of
    advice: |-
      A DLL that the program needs is missing from PATH, or another version of it is found first. To find out which, run dumpbin /dependents. Install the Visual C++ redistributable, and activate the environment that has the DLL (oneAPI's setvars.bat, CUDA's bin, conda's Library\bin for libuv and OpenMP); Python needs os.add_dll_directory.
    matches: 'ImportError: DLL load failed while importing _C: The specified module could not be found.'
    misses: DLL loaded

  - id: wrong-architecture-dll
    title: A 32-bit and a 64-bit binary are mixed
    checks: [architecture, python]
    match: '(?<!CreateProcess: %1 )is not a valid Win32 application|Python config failure: Python is \d\d-bit|Wrong architecture for the interpreter'
    advice: |-
      Python, the compiler's target and every library must have one architecture. Use 64-bit Python, build from the x64 Native Tools Command Prompt (or with -A x64), and delete the old build folder first.
    matches: 'OSError: [WinError 193] %1 is not a valid Win32 application'
    misses: Building a Win32 application

  - id: scripts-disabled
    title: PowerShell is not allowed to run scripts
    match: running scripts is disabled on this system
    advice: |-
      Allow them for this session:
        Set-ExecutionPolicy -Scope Process RemoteSigned
    matches: File a.ps1 cannot be loaded because running scripts is disabled on this system.
    misses: running install_scripts

  - id: python-store-alias
    title: '"python" is only the Microsoft Store shortcut'
    match: Python was not found; run without arguments
    advice: |-
      Install Python or activate its environment, so that it comes before WindowsApps on PATH, or turn the python aliases off under "App execution aliases".
    matches: Python was not found; run without arguments to install from the Microsoft Store
    misses: Python was found

  - id: mingw-mixed-with-msvc
    title: MinGW's files are mixed with MSVC's
    rank: decisive
    checks: [mingw, compiler]
    match:
      - 'error[: ].*LNK20(?:01|19).*?(?:[Ss]ymbol|符号|符號|シンボル|résolu|символ|기호) "?_*(?:_chkstk_ms|mingw_|gxx_personality)|undefined reference to .(?:__security_cookie|__security_check_cookie|__GSHandlerCheck|__CxxFrameHandler|__chkstk''|\?\?)'
      - '(?i:mingw|msys|strawberry|ucrt64)[^ (]*(?:[\\/]include[\\/])[^ (]*\(\d+(?:,\d+)?\) ?: (?:fatal )?error C\d'
      - '(?:gcc|g\+\+|c\+\+|cc)\.exe: error: /\w+\S*: (?:No such file|linker input file not found)|corrupt \.drectve at end|error[: ].*LNK1143'
      - '(?:gcc|g\+\+|c\+\+|cc): error: /(?:M[DT]d?|EH\w+|W\d|wd\d+|O[x2d]|Z[i7]|nologo|bigobj|utf-8|std:\S+|Zc:\S+): (?:No such file|linker input)'
      - 'error[: ].*(?:C2065|C2061|C2146|C3646).*\b(?:__MINGW_\w+|__UNKNOWN_ALIGN|__builtin_va_list)|error[: ].*LNK1(?:104|181).*\b(?:mingw32|mingwex|gcc|stdc\+\+)\.lib'
    advice: |-
      MSVC and MinGW cannot share headers, options or static libraries. Use one toolchain for everything. For MSVC, remove the MinGW, MSYS2 and Strawberry Perl folders from PATH and CMAKE_PREFIX_PATH, open the x64 Native Tools Command Prompt, set CC and CXX to cl, and configure in a new build folder.
    matches:
      - 'a.lib(b.o) : error LNK2019: unresolved external symbol ___chkstk_ms referenced in function f'
      - 'c++.exe: error: /EHsc: No such file or directory'
      - 'gcc: error: /MD: No such file or directory'
      - 'LINK : fatal error LNK1181: cannot open input file ''stdc++.lib'''
    misses: 'a.obj : error LNK2019: unresolved external symbol f'

  - id: mingw-threads
    title: This MinGW has no C++ threads
    match: "error[: ].*'(?:mutex|thread|condition_variable|once_flag|recursive_mutex)' (?:in namespace 'std' does not name|is not a member of 'std')"
    advice: |-
      Include <mutex> or <thread>. If the code already does, the compiler is a MinGW with "win32" threads: use one with posix threads, GCC 13 or newer, or MSVC.
    matches: "a.h:9:6: error: 'mutex' in namespace 'std' does not name a type"
    misses: "a.h:9:6: error: 'mutex' was not declared in this scope"

  - id: script-not-runnable
    title: Windows cannot run a file that is not a Windows program
    match: 'CreateProcess: %1 is not|This version of %1 is not compatible|sh\.exe was found in your PATH'
    advice: |-
      The build found a Unix script or tool, usually in Git's or MSYS2's usr\bin. Remove that folder from PATH, or run the script through its interpreter, and configure in a clean build folder.
    matches: 'ninja: fatal: CreateProcess: %1 is not a valid Win32 application.'
    misses: 'CreateProcess: done'

  - id: path-probably-too-long
    title: A file cannot be opened, most likely because its path is too long
    replaces: [link-input-missing, source-missing, file-missing, submodule-file-missing, cmake-install-missing]
    inferred: true
    facts: path
    checks: [path-length]
    near: '\b[A-Za-z]:[\\/](?!/)|\.obj\b'
    match: '(?<path>[^\s''"]{240,}|(?<![^\s''"(])(?![A-Za-z]:)[^\s''"]{170,})'
    advice: |-
      The path, with the build folder before it, is near or over 260 characters, the limit of most Windows tools (an inference). Move the checkout and the build folder near the drive's root (C:\src, or a drive made with subst), shorten TMP for pip, and do a clean build. If that is not enough, shorten the target's name; for PyTorch XPU, leave BUILD_SEPARATE_OPS off.
    matches: 'LINK : fatal error LNK1181: cannot open input file ''a_long_folder_name\a_long_folder_name\a_long_folder_name\a_long_folder_name\a_long_folder_name\a_long_folder_name\a_long_folder_name\a_long_folder_name\a_long_folder_name\a_long_folder_name\a.obj'''
    misses: 'LINK : fatal error LNK1181: cannot open input file ''a.obj'''

  - id: output-not-created
    title: A tool cannot create its output, most likely because the path is too long
    replaces: [unknown, source-missing, file-missing, submodule-file-missing]
    inferred: true
    checks: [path-length]
    near: '\b[A-Za-z]:[\\/](?!/)|\.obj\b|\.win-amd64'
    match: 'Cannot open compiler generated file|opening dependency file|mkdir\(|WriteFile\(|unable to open output file|could not create|[Cc]annot create'
    advice: |-
      On Windows this usually means a path over 260 characters (an inference). Move the checkout and the build folder near the drive's root (C:\src), shorten TMP for pip, and do a clean build. If the path is short, check that its folder exists and that no other build is using it.
    matches: 'C:\a.cpp : fatal error C1083: Cannot open compiler generated file: ''b\a.obj'': No such file or directory'
    misses: 'a.c:1:1: fatal error: opening dependency file a.d: No such file or directory'

  - id: windows-macro-clash
    title: A windows.h macro conflicts with a name in the code
    replaces: [unknown, syntax-error]
    inferred: true
    match: 'C(?:2059|2143|2062|2632|2589)\b.*(?:''constant''|''char'' unexpected|followed by ''char'')'
    advice: |-
      A name on that line, such as ERROR, small, interface, near, min or max, is probably a macro of the Windows headers (an inference). Define WIN32_LEAN_AND_MEAN, NOMINMAX and NOGDI, #undef the name after the include, or rename it.
    matches: 'a.h(9): error C2059: syntax error: ''constant'''
    misses: 'a.h(9): error C2059: syntax error: '')'''
