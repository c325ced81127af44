# ninja, make and autotools.
rules:
  - id: manifest-dirty
    title: CMake regenerates build.ninja without end
    match: manifest '.*' still dirty after \d+ tries
    advice: |-
      A file that build.ninja depends on is missing, or dated in the future; `ninja -d explain` names it. Correct the clock, touch the sources (find . -type f -exec touch {} +), and configure in a clean build folder.
    matches: "ninja: error: manifest 'build.ninja' still dirty after 100 tries"
    misses: '[0/1] Re-running CMake...'
    cases:
      - id: manifest-dirty-long-path
        title: CMake regenerates without end, most likely because a path is too long
        inferred: true
        near: '\b[A-Za-z]:[\\/](?!/)'
        advice: |-
          On Windows, ninja takes a file whose path is over 260 characters for missing, so the hint about the system time probably misleads (an inference). Move the checkout to a short folder near the drive's root (C:\src), and build from clean. `ninja -d explain` names the file; if it is dated in the future instead, touch it.
        matches: |-
          -- Build files have been written to: C:/a/b
          ninja: error: manifest 'build.ninja' still dirty after 100 tries

  - id: input-missing
    title: The build needs {path}, which does not exist and which nothing makes
    facts: path
    match: "'(?<path>[^']+)', needed by '.*', missing and no known rule|No rule to make target [`'](?<path>[^']+)', needed by"
    advice: |-
      If it is a library or a header outside the project, it was moved, updated or never installed: install it, and configure in a clean build folder. If it is a source, fetch the submodules (git submodule update --init --recursive) or correct its name. If the build should make it, declare it as an OUTPUT or in BYPRODUCTS.
    matches: "ninja: error: '/usr/lib/libz.so', needed by 'app', missing and no known rule to make it"
    misses: "make: Nothing to be done for 'all'."

  - id: not-configured
    title: There is no build file, or no such target in it
    rank: symptom
    match: 'loading ''[^'']*\.ninja'': |No targets specified and no makefile found|No rule to make target [`''][^'']+''\.|^ninja: error: unknown target|Makefile: No such file or directory'
    advice: |-
      Configuring failed or was not run, or this is the wrong folder or target. Run the configure step again and fix its first error; with setup.py, delete the build folder first.
    matches: "ninja: error: loading 'build.ninja': No such file or directory"
    misses: "ninja: Entering directory `build'"

  - id: ninja-graph-fault
    title: The build graph is faulty
    match: 'multiple rules generate |dependency cycle: '
    advice: |-
      Two steps make the same file, or steps depend on each other in a ring. Configure in a clean build folder; if it stays, give the outputs distinct names (on Windows a static and a shared library share NAME.lib) or break the ring.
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
      A path or a flag with a line break, a "$" or a ":" got into the file. Look at that line, correct the variable that it came from (such as CUDA_HOME or CXXFLAGS), and configure from clean.
    matches: 'ninja: error: build.ninja:3: lexing error'
    misses: Writing build.ninja

  - id: make-separator
    title: A makefile's line is not understood
    match: '\*\*\* missing separator'
    advice: |-
      Start recipe lines with a tab, not spaces. Check that the file has no CRLF line ends or conflict markers, and is for GNU make rather than nmake.
    matches: 'Makefile:4: *** missing separator.  Stop.'
    misses: Using separator

  - id: autotools-missing
    title: Autotools or their macros are missing
    match: possibly undefined macro|is missing on your system|cannot find install-sh|LIBTOOL' is undefined|required file '.*' not found|unexpected token .*PKG_CHECK_MODULES
    advice: |-
      Install autoconf, automake, libtool, pkg-config and autoconf-archive, then run autoreconf -fi and configure again.
    matches: 'configure.ac:9: error: possibly undefined macro: AC_PROG_LIBTOOL'
    misses: checking for libtool... yes

  - id: configure-check-failed
    title: A check of configure failed
    rank: suspect
    general: true
    match: "^configure: error: (?!in [`'])"
    advice: |-
      Install the development package (-dev or -devel) or the program that the message names, or point configure at it with CPPFLAGS, LDFLAGS or PKG_CONFIG_PATH, or disable that feature. config.log has the failed test.
    matches: 'configure: error: zlib headers not found'
    misses: "configure: error: in `/src':"
