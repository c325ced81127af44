# Lines that only pass a failure on, lines that show success, and errors that harm nothing.
rules:
  - id: error-record
    rank: harmless
    match: '^\+ CategoryInfo|^\+ FullyQualifiedErrorId'
    matches: '+ CategoryInfo          : NotSpecified: (CMake Error at a.txt:String) [], RemoteException'
    misses: 'error: CategoryInfo is not declared'

  - id: pip-resolver-note
    rank: harmless
    match:
      - dependency resolver does not currently take into account
      - '^ERROR: \S+ \S+ has requirement .* but you'
      - This error originates from a subprocess|This is an issue with the package mentioned above
    matches: "ERROR: pip's dependency resolver does not currently take into account all the packages that are installed."
    misses: 'ERROR: ResolutionImpossible'

  - id: harmless-chatter
    rank: harmless
    match:
      - '^ERROR: ld\.so: object .* cannot be preloaded'
      - '^debconf: |^update-alternatives: |^dpkg-preconfigure: '
      - '^ERROR:\w+: ?$|^ERROR: Exception:$|^Error: ?$|^error: ?$'
      - '^Exception ignored |^Original exception was'
      - '(?i)^(?:last )?error: (?:none|0|no error|success)\.?$'
      - '^(?:\S+ )*Error checking compiler version for \S+: .*codec can''t decode'
      - '^# ERROR: +0$|^(?:\S+ )?errors?: +0\b'
    matches:
      - "ERROR: ld.so: object 'libx.so' from LD_PRELOAD cannot be preloaded (cannot open shared object file): ignored."
      - 'ERROR:common:'
      - '# ERROR: 0'
    misses: 'ERROR: no compiler'

  - id: configured
    rank: stage
    match:
      - '^-- Configuring done|^config\.status: creating |^Build targets in project: \d'
      - '^Successfully built |^Created wheel for (?!.*-win32\.whl)|^ninja: no work to do'
      - '^0 Error\(s\)|^=+ Build: \d+ succeeded, 0 failed|^=+ Rebuild All: \d+ succeeded, 0 failed'
      - '\] Error \d+ \(ignored\)|^-- Install configuration: '
    matches:
      - '-- Configuring done (1.9s)'
      - 'make: [Makefile:4: clean] Error 1 (ignored)'
    misses: '-- Configuring incomplete'

  - id: succeeded
    rank: success
    match:
      - '^Successfully installed |^BUILD SUCCESSFUL|^100% tests passed|^Finished .* target\(s\) in '
      - '^Job succeeded|^Finished: SUCCESS|^Process completed with exit code 0|^gyp info ok|^naming to docker\.io'
      - '^INFO: Build completed successfully|^=+ \d+ passed(?!.*(?:failed|error))'
      - '(?i)^(?:-- |=+ |\*+ )?build (?:completed|finished|complete) successfully'
    matches: Successfully installed torch-2.7.0
    misses: Successfully uninstalled torch-2.6.0

  - id: ninja-stopped
    rank: verdict
    match: "^ninja: build stopped: (?!interrupted)|^ninja: error: rebuilding '.*': subcommand failed"
    matches: 'ninja: build stopped: subcommand failed.'
    misses: 'ninja: build stopped: interrupted by user.'

  - id: configure-failed
    rank: verdict
    match:
      - '^-- Configuring incomplete, errors occurred|^CMake Generate step failed|^\*\*\* CMake (?:build|configuration) failed'
      - '^A full log can be found at |^See .config\.log'' for more details'
    matches: '-- Configuring incomplete, errors occurred!'
    misses: '-- Generating done'

  - id: msbuild-failed
    rank: verdict
    match:
      - '^Build FAILED\.|^=+ Build: \d+ succeeded, [1-9]\d* failed|^=+ Rebuild All: \d+ succeeded, [1-9]\d* failed'
      - '^[1-9]\d* Error\(s\)|^\*\* BUILD FAILED|^FAILED: Build did NOT complete|^ERROR: Build did NOT complete'
      - '^scons: building terminated because|^FAILURE: Build failed|^gyp ERR! not ok'
    matches: Build FAILED.
    misses: '0 Error(s)'

  - id: job-failed
    title: The job failed, and the reason is not in this part of the log
    rank: verdict
    always: true
    match:
      - '^(?:Error: )?Process completed with exit code [1-9]|^ERROR: Job failed|^Finished: FAILURE|exited with code ''[1-9]\d*''\.$'
      - '^ERROR: (?:failed to build: )?failed to solve|^ERROR: process .* did not complete successfully|returned a non-zero code: \d'
      - '^(?:ERROR: )?executor failed running|^ERROR: script returned exit code'
    advice: |-
      This line only reports a step's exit status. Get that step's full output (for Docker, build with --progress=plain --no-cache) and run `buildsitter explain` on it.
    matches: 'Error: Process completed with exit code 2.'
    misses: Process completed with exit code 0.

  - id: pip-failed
    title: pip could not build a package, and the compiler's message is not in this log
    rank: verdict
    match:
      - '^ERROR: Could not build wheels for |^ERROR: (?:ERROR: )?Failed to build |^Failed to build [\w. -]+$'
      - '^ERROR: Failed building (?:wheel|editable) for '
      - '^error: (?:metadata-generation-failed|legacy-install-failure|failed-wheel-build-for-install)'
      - '^ERROR Backend subprocess exited|Failed to build installable wheels'
    advice: |-
      These are only pip's last lines; the real error was printed above them. Build again with verbose output, save all of it, and run `buildsitter explain` on the file:
        python -m pip install -v PACKAGE > build.log 2>&1
      If the package has wheels for another Python version, using that version (or --only-binary :all:) avoids compiling.
    matches: 'ERROR: Could not build wheels for quickhttp, which is required to install pyproject.toml-based projects'
    misses: 'Building wheels for collected packages: quickhttp'

  - id: pip-step-failed
    rank: wrapper
    match:
      - '^error: subprocess-exited-with-error|did not run successfully\.$|^\[end of output\]'
      - '^ERROR: Command errored out with exit status|^ERROR: Failed cleaning build dir'
      - The build backend returned an error|Call to .*` failed \(exit
      - ' \.\.\. error$|finished with status .error.$'
    matches:
      - 'error: subprocess-exited-with-error'
      - 'Building wheel for a (pyproject.toml) ... error'
    misses: "Building wheel for a (setup.py): finished with status 'done'"

  - id: extension-failed
    title: An extension failed to compile, and the compiler's message is not in this log
    rank: wrapper
    match:
      - Error compiling objects for extension|Error building extension '
      - "^error: command '.*' failed with exit |CompileError: command |LinkError: command |ExecError: command "
      - '^error: Command ".*" failed with exit status|CppCompileError: C\+\+ compile error|^error: Setup script exited with'
    advice: |-
      This line only reports that the compiler failed; its own error was printed earlier. Build again with one job, save all of the output, and run `buildsitter explain` on the file:
        set MAX_JOBS=1
        python -m pip install -v --no-build-isolation . > build.log 2>&1
    matches:
      - 'RuntimeError: Error compiling objects for extension'
      - "error: command '/usr/bin/gcc' failed with exit code 1"
    misses: building 'a' extension

  - id: command-failed
    title: A command failed, and its own message is not in this log
    rank: wrapper
    general: true
    match: returned non-zero exit status \d
    advice: |-
      This line only reports an exit status: the command's own output was printed earlier, or was captured or discarded. Run it by hand, or build again with verbose output and one job (MAX_JOBS=1, pip -v) and save all of stdout and stderr. `buildsitter -- COMMAND` recovers a compiler's discarded output.
    matches: "subprocess.CalledProcessError: Command '['ninja', '-v']' returned non-zero exit status 1."
    misses: returned 0

  - id: driver-failed
    title: The compiler started a tool that failed, and the tool's message is not in this log
    rank: trailer
    match:
      - '^collect2(?:\.exe)?: error: ld returned|: error: [\w -]+ command failed with exit code|error: linking with .* failed'
      - '^LINK(?: Pass \d)?: command .* failed'
      - '^collect2(?:\.exe)? ?(?::|：).*\bld\b\D*\b1\b'
    advice: |-
      The tool's own message comes just before this line. Build again with verbose output (ninja -v, make VERBOSE=1, or -v on the command) and save all of the output.
    matches:
      - 'collect2: error: ld returned 1 exit status'
      - 'icx: error: gen compiler command failed with exit code 245 (use -v to see invocation)'
      - 'collect2: Fehler: ld gab 1 als Ende-Status zurück'
    misses: 'a.c:1:1: error: command is not declared'

  - id: project-step-failed
    title: A project command failed, and its message is not in this log
    rank: wrapper
    match: error MSB(?:3073|6006|8066|3721)\b|fatal error U1077
    advice: |-
      The command's own message comes before this line. Run the command by hand, or build again with /v:detailed and save all of the output.
    matches: 'a.targets(1,5): error MSB3073: The command "gen.bat" exited with code 1.'
    misses: 'a.targets(1,5): warning MSB8029: odd'

  - id: compiler-gave-up
    rank: trailer
    general: true
    match: '^compilation terminated\.|\d error generated\.$|\d errors generated\.$|errors? detected in the compilation|warnings being treated as errors$'
    matches: '2 warnings and 1 error generated.'
    misses: '2 warnings generated.'

  - id: step-failed
    rank: wrapper
    general: true
    match:
      - '^Batch file failed at line |^error: could not compile |^error: failed to run custom build command|^error: aborting due to|^error occurred(?: in cc-rs)?: [Cc]ommand '
      - '^Done [Bb]uilding [Pp]roject .* -- FAILED|^Build failed with error code|^error: backend compiler failed build'
      - '\bfailed with (?:exit|error|return) (?:code|status)|\bexited with (?:exit |error )?(?:code|status):? -?[1-9]|failed: \(Exit \d+\)'
      - '(?i)^(?:[\w.]*(?:Error|Exception)|fatal): (?:the )?(?:\w+ ){0,2}(?:build|compil\w+|cmake|ninja|make|command|configur\w+|install\w*|step)(?: \S+)? failed\b'
      - '(?i)^(?:[\w.]*(?:Error|Exception)|fatal): failed to (?:build|compile|run cmake|run ''bash|configure)\b'
      - 'An error occurred while (?:building|configuring) with CMake|^error: building \S+ failed with: BUILD_FAILED|^gyp ERR! build error'
      - '^CMake Error at \S+ \(message\): (?:Error generating|Command failed:|Build step for|CMake step for)|^SystemExit: [1-9]'
      - '^CMake Error.* vcpkg install failed|^ERROR: Package ''.*'' build failed|^ConanException: Error \d|Error in \w+\(\) method, line'
      - 'BackendCompilerFailed: backend=\S+ raised:$'
    matches:
      - Batch file failed at line 3 with errorcode 1
      - 'RuntimeError: CMake build failed'
      - 'torch._dynamo.exc.BackendCompilerFailed: backend=''inductor'' raised:'
    misses: 'RuntimeError: failed to find a GPU'

  - id: make-waits
    rank: wrapper
    match:
      - auf noch nicht beendete Prozesse|Attente des tâches non terminées|Se espera a que terminen otras|Attesa per i processi non terminati|Esperando que outros processos
      - Ожидание завершения заданий|未完了のジョブを待っています|끝나지 않은 작업을 기다리고|正在等待未完成的
    matches: 'make: *** Attente des tâches non terminées....'
    misses: 'make: *** séparateur manquant. Arrêt.'
