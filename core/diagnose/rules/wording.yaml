# Causes for a root that no other rule matches, from its words alone. This file is read after the tools' own.
rules:
  - id: test-failed
    title: A test failed
    replaces: unknown
    inferred: true
    match: '(?i)\btests? (?:failed|FAILED)|Errors while running CTest|\[  FAILED  \]|^FAIL: '
    advice: |-
      The code was built, but a test failed. Run that test alone with its output (ctest --rerun-failed --output-on-failure), or turn the tests off (-DBUILD_TESTING=OFF).
    matches: 'error: 2 tests failed'
    misses: 'error: the moon is full'

  - id: code-rejected
    title: The compiler rejects the code
    replaces: unknown
    inferred: true
    match: '\.(?:c|cc|cpp|cxx|cu|cuh|h|hh|hpp|hxx|inl|tcc)[:(]\d+.*error.*\b(?:constexpr|constant expression|template|lambda|static_cast|cannot|invalid|illegal|not allowed|must|undefined|narrowing|overload|initializ\w+|incompatible|read-only|discards|non-static|jump|non-const)\b|error C[23]\d{3}\b'
    advice: |-
      If the code is yours, correct that line of {file} first, because it may cause the later errors. Otherwise it was probably written for another compiler or language standard (an inference): update the project and its submodules, or use the compiler version and the -std that it requires, and do a clean build.
    matches: 'a.cpp:3:1: error: ''n'' is not a constant expression'
    misses: 'error: the moon is full'

  - id: version-unsuitable
    title: Unsupported version
    replaces: unknown
    inferred: true
    match: '(?i)\bversion\b.*(?:mismatch|required|not match|incompatible|not supported|needed|expected)|(?:unsupported|incompatible|wrong|minimum|requires?|needs?|newer|older)\b.*(?:\bversion\b|\d\.\d)|(?:is|are) (?:too|no longer) (?:old|new|supported)|\d\.\d.* (?:is )?(?:required|needed|not supported)|please (?:upgrade|update)'
    advice: |-
      The message seems to ask for another version (an inference from its words). Install that version, make sure that it is the one found (PATH, CC and CXX, or its ROOT variable), and configure in a clean build folder. Or use a revision of the project that works with your version.
    matches: 'RuntimeError: the build needs Bazel 7.1'
    misses: 'error: the moon is full'

  - id: platform-unsupported
    title: The project does not support this platform or compiler
    replaces: unknown
    inferred: true
    match: '(?i)(?:unsupported|unknown|unrecognized) (?:platform|os|operating system|arch\w*|compiler|processor|system|target)|(?:not supported|only supported|only (?:works|available)|does not (?:work|run)) (?:on|for|with)|(?:does not|doesn''t) support'
    advice: |-
      The project seems to reject this system, processor or compiler (an inference from the message's words). Use one that it supports (on Windows: the x64 Native Tools Command Prompt, or WSL), update the project, or turn off the feature that the message names.
    matches: 'RuntimeError: this package is not supported on Windows'
    misses: 'error: the moon is full'

  - id: options-conflict
    title: Invalid option
    replaces: unknown
    inferred: true
    match: '(?i)(?:unknown|unrecognized|invalid|no such|unexpected|unsupported) (?:option|argument|choice|value|flag|build type)|mutually exclusive|cannot be (?:used|combined|enabled) (?:with|together)|must be one of|not recognized$'
    advice: |-
      An option seems to be wrong, or to conflict with another (an inference from the message's words). Correct or remove it, and configure in a clean build folder, since the old value may be cached. If the project itself passes it, the project expects another version of the tool that rejects it.
    matches: 'gen: error: unrecognized arguments: --fast'
    misses: 'error: the moon is full'

  - id: requirement-missing
    title: A requirement of the build was not found
    replaces: unknown
    inferred: true
    match: '(?i)not (?:be |been )?(?:found|installed|located|available)|(?:could ?n.t|could not|cannot|can''t|unable to|failed to|did not) (?:find|locate|detect|execute|run|import)|\bno \S+ (?:\S+ )?found|is (?:required|missing|needed)|\bmissing\b.*\b(?:librar|header|dependenc|package|program|tool)|please install|must be installed|(?:does not|doesn''t) exist'
    advice: |-
      Something seems to be missing (an inference from the message's words). Install it (a library with its development files), or tell the build where it is (PATH, CMAKE_PREFIX_PATH, PKG_CONFIG_PATH, or the variable in the message), or turn off the option that needs it. Then configure in a clean build folder. If it is part of the source, fetch the submodules.
    matches: 'meson.build:9:0: ERROR: Could not execute Java compiler: javac'
    misses: 'error: the moon is full'

  - id: script-misfit
    title: A build script does not match a library version or a tool's output
    replaces: unknown
    inferred: true
    match: '^(?:AttributeError: .* has no attribute|TypeError: .*(?:unexpected keyword|positional argument|NoneType)|NameError: |ImportError: )'
    advice: |-
      The script probably expects another version of Python or of a package, or a value from a tool that was not found (an inference). Look at the traceback's last call; install the versions in the project's requirements in a new environment, or update the project.
    matches: 'TypeError: f() got an unexpected keyword argument ''dry_run'''
    misses: 'error: the moon is full'
