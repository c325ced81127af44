# ninja, make and autotools.
rules:
  - id: manifest-dirty
    title: CMake regenerates build.ninja in an endless loop
    match: manifest '.*' still dirty after \d+ tries
    advice: |-
      A file that build.ninja depends on is missing, or has a time in the future; `ninja -d explain` names it. Correct the clock, touch the sources (find . -type f -exec touch {} +), and configure in a clean build folder.
    matches: "ninja: error: manifest 'build.ninja' still dirty after 100 tries"
    misses: '[0/1] Re-running CMake...'
    cases:
      - id: manifest-dirty-long-path
        title: CMake regenerates in an endless loop, most likely because a path is too long
        inferred: true
        near: '\b[A-Za-z]:[\\/](?!/)'
        advice: |-
          On Windows, ninja treats a file as missing if its path is over 260 characters, so the hint about the system time is probably wrong (an inference). Move the checkout to a short folder near the drive's root (C:\src), and do a clean build. `ninja -d explain` names the file; if its time is in the future, touch it.
        matches: |-
          -- Build files have been written to: C:/a/b
          ninja: error: manifest 'build.ninja' still dirty after 100 tries

  - id: input-missing
    title: The file {path} is missing, and the build has no rule to create it
    facts: path
    match:
      - "'(?<path>[^']+)', needed by '.*', missing and no known rule|No rule to make target [`'](?<path>[^']+)', needed by|U1073: don't know how to make '(?<path>[^']+)'"
      - 'Keine Regel vorhanden, um das Ziel (?:„|»)(?<path>[^\s'']+?)(?:''|«),|Aucune règle pour fabriquer la cible « (?<path>[^\s'']+?) », nécessaire|regla para construir el objetivo ''(?<path>[^\s'']+?)'', necesario'
      - 'regola per generare l''obiettivo «(?<path>[^\s'']+?)», necessario|Sem regra para processar o alvo ''(?<path>[^\s'']+?)'', necessário|Нет правила для сборки цели «(?<path>[^\s'']+?)», требуемой'
      - 'に必要なターゲット ''(?<path>[^\s'']+?)'' を make する|에서 필요한 ''(?<path>[^\s'']+?)'' 타겟을 만들|没有规则可(?:以创建|制作目标)''(?<path>[^\s'']+?)''，由|沒有規則可製作目標「(?<path>[^\s'']+?)」，由'
    advice: |-
      If it is a library or a header outside the project, it was moved, updated or never installed: install it, and configure in a clean build folder. If it is a source, fetch the submodules (git submodule update --init --recursive) or correct its name. If the build should make it, declare it as an OUTPUT or in BYPRODUCTS.
    matches:
      - "ninja: error: '/usr/lib/libz.so', needed by 'app', missing and no known rule to make it"
      - 'make: *** No hay ninguna regla para construir el objetivo ''a.c'', necesario para ''a.o''.  Alto.'
    misses: "make: Nothing to be done for 'all'."

  - id: not-configured
    title: Missing build file or target
    rank: symptom
    match:
      - 'loading ''[^'']*\.ninja'': |No targets specified and no makefile found|No rule to make target [`''][^'']+''\.|^ninja: error: unknown target|Makefile: No such file or directory'
      - 'keine Ziele angegeben und keine|Keine Regel, um |Pas de cibles? spécifiées? et aucun makefile|No se especificó ningún objetivo|Nessun obiettivo specificato|Nenhum alvo indicado|Не заданы цели и не найден'
      - 'ターゲットが指定されておらず|타겟이 지정되지 않았고|没有指明目标并且找不到|沒有指明目標並且找不到'
      - 'Aucune règle pour fabriquer la cible|regla para construir el objetivo|regola per generare l''obiettivo|Sem regra para processar|Нет правила для сборки цели|make するルールがありません|만들 규칙이 없습니다|没有规则可|沒有規則可'
    advice: |-
      The configure step failed or was not run, or this is the wrong folder or target. Run the configure step again and fix its first error; with setup.py, delete the build folder first.
    matches:
      - "ninja: error: loading 'build.ninja': No such file or directory"
      - 'make: *** 没有指明目标并且找不到 makefile。 停止。'
    misses: "ninja: Entering directory `build'"

  - id: ninja-graph-fault
    title: The build graph has a duplicate output or a cycle
    match: 'multiple rules generate |dependency cycle: '
    advice: |-
      Two steps make the same file, or steps depend on each other in a cycle. Configure in a clean build folder. If the error stays, give the outputs different names (on Windows, a static and a shared library both make NAME.lib), or break the cycle. Only one custom command may generate a file: make the other users of the file depend on that target.
    matches: 'ninja: error: build.ninja:90: multiple rules generate a.lib'
    misses: Generating multiple rules

  - id: ninja-too-old
    title: ninja is too old for this build
    checks: [ninja]
    match: ninja version \(.*\) incompatible with|multiple outputs aren't \(yet\?\) supported|version of Ninja .* is less than
    advice: |-
      Install a newer ninja, and delete CMakeCache.txt so that it is found:
        python -m pip install --upgrade ninja
    matches: 'ninja: fatal: ninja version (1.8.2) incompatible with build file ninja_required_version version (1.10).'
    misses: ninja version 1.11

  - id: ninja-syntax
    title: ninja cannot read its build file
    match: '\.ninja:\d+: (?:lexing error|bad \$-escape|expected |unexpected |unknown )'
    advice: |-
      The file has a path or a flag with a line break, a "$" or a ":". Look at that line, correct the variable that it came from (such as CUDA_HOME or CXXFLAGS), and configure in a clean build folder.
    matches: 'ninja: error: build.ninja:3: lexing error'
    misses: Writing build.ninja

  - id: make-separator
    title: Syntax error in a makefile
    match:
      - '\*\*\* missing separator'
      - '\*\*\* Fehlender Trenner|séparateur manquant|falta un separador|separatore mancante|faltando o separador|пропущен разделитель|分離記号を欠いています|분리 기호가 빠졌음|缺失分隔符|遗漏分隔符|缺少分隔符'
    advice: |-
      Start recipe lines with a tab, not spaces. Check that the file has no CRLF line endings or conflict markers, and is for GNU make rather than nmake.
    matches:
      - 'Makefile:4: *** missing separator.  Stop.'
      - 'Makefile:4: *** séparateur manquant. Arrêt.'
    misses: Using separator

  - id: autotools-missing
    title: Autotools or their macros are missing
    match: possibly undefined macro|is missing on your system|cannot find install-sh|LIBTOOL' is undefined|required file '.*' not found|unexpected token .*PKG_CHECK_MODULES
    advice: |-
      Install autoconf, automake, libtool, pkg-config and autoconf-archive, then run autoreconf -fi and configure again.
    matches: 'configure.ac:9: error: possibly undefined macro: AC_PROG_LIBTOOL'
    misses: checking for libtool... yes

  - id: configure-check-failed
    title: A configure check failed
    rank: suspect
    general: true
    match: "^configure: error: (?!in [`'])"
    advice: |-
      Install the development package (-dev or -devel) or the program that the message names, or give its path to configure with CPPFLAGS, LDFLAGS or PKG_CONFIG_PATH, or disable that feature. config.log has the failed test.
    matches: 'configure: error: zlib headers not found'
    misses: "configure: error: in `/src':"

  - id: generator-too-old
    title: A code generator is too old for its input
    replaces: [unknown, syntax-error]
    inferred: true
    match: '\.(?:y|yy|ypp|l|ll|proto|fbs|i|thrift):\d+[.:]'
    advice: |-
      The input probably uses syntax that this version of bison, flex, protoc, flatc or SWIG does not know (an inference). Install a newer one and put it first on PATH. If the file is yours, correct that line; for an import that is not found, add its folder with -I.
    matches: 'a.y:1.1-5: invalid directive: `%code'''
    misses: 'a.c:1:1: error: odd'

  - id: makefile-fault
    title: make cannot evaluate the makefile
    replaces: unknown
    match: '\*\*\* (?:multiple target patterns|target pattern contains no|recipe commences|commands commence|unterminated|Recursive variable|mixed implicit|missing .endif|extraneous)|fatal error U10(?:00|01|33|34|35|36)'
    advice: |-
      Look at that line for a path with a colon or a space in it, or an empty variable: build in a folder whose name has no special characters. Use the make that the file is written for (GNU make, in a recent version, or nmake).
    matches: 'Makefile:4: *** multiple target patterns.  Stop.'
    misses: 'Makefile:4: *** odd.  Stop.'

  - id: ninja-state-damaged
    title: ninja's state files are damaged or in use
    replaces: [unknown, permission-denied]
    match: 'failed recompaction|opening (?:build|deps) log|loading deps log|bad deps log|depfile'
    advice: |-
      Stop any other ninja that uses this build folder, delete .ninja_log, .ninja_deps and the file in the message, and build again.
    matches: 'ninja: error: failed recompaction: Permission denied'
    misses: 'ninja: error: odd'

  - id: autotools-version
    title: The generated autotools files are from another version
    replaces: [unknown, configure-check-failed]
    match: 'libtool: Version mismatch|version mismatch\. +This is Automake|cannot guess build type|Invalid configuration .*not recognized'
    advice: |-
      Generate them again with the tools that are installed, which also updates config.guess and config.sub, then configure in a clean build folder:
        autoreconf -fi
    matches: 'configure: error: cannot guess build type; you must specify one'
    misses: 'configure: error: odd'
