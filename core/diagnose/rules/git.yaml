# Checkouts and submodules.
rules:
  - id: submodules-missing
    title: A submodule is not checked out
    checks: [submodule]
    match:
      - does not contain a CMakeLists\.txt file|which is not an existing directory
      - Did you run 'git submodule update|Could not find any of CMakeLists\.txt, Makefile
      - '(?i)(?:please|run|try|forget|missing|not found|empty).*git submodule (?:update|init)'
      - '(?i)submodules? .*(?:not (?:initiali[sz]ed|checked out|found|downloaded)|missing)'
      - '(?i)(?:did you|please|must) clone.* --recurs'
    advice: |-
      The folder of a bundled project is empty or out of date. Fetch the submodules and configure again. A source archive from a hosting site has no submodules: clone with --recursive instead.
        git submodule sync --recursive
        git submodule update --init --recursive
    matches:
      - 'CMake Error at CMakeLists.txt:3 (add_subdirectory): The source directory /a/b does not contain a CMakeLists.txt file.'
      - 'Could not find third_party/a. Did you clone with --recursive?'
    misses: "Submodule path 'a': checked out '12ab'"

  - id: git-ownership
    title: Git does not trust a repository that another user owns
    rank: suspect
    match: 'detected dubious ownership in repository|^fatal: unsafe repository'
    advice: |-
      Become the owner of the checkout, or tell git to trust it:
        git config --global --add safe.directory PATH-OF-THE-CHECKOUT
    matches: "fatal: detected dubious ownership in repository at '/src'"
    misses: Changing ownership in repository

  - id: git-history-missing
    title: The build needs git history to get its version
    rank: hint
    match: '^fatal: [Nn]ot a git repository|^fatal: No names found|^fatal: No tags can describe|^fatal: no tag exactly matches|^fatal: No annotated tags'
    explains: '\bgit\b|GIT_|VERSION ".*" format invalid|\((?:list|string)\): |Invalid ?[Vv]ersion'
    advice: |-
      Build from a full clone with its tags (git fetch --tags --unshallow; in CI, fetch-depth: 0), not from an archive or a shallow copy, or give the version by hand.
    matches: 'fatal: not a git repository (or any of the parent directories): .git'
    misses: Initialized empty Git repository

  - id: git-revision-missing
    title: Git cannot find a required revision
    explains: 'Failed to (?:clone|checkout|update submodules|init submodules)|clone of .* failed|Cannot find source file|does not contain a CMakeLists|not an existing directory|cd: .*(?:No such|can.t cd)'
    match: '^fatal: reference is not a tree|not our ref|did not contain \w+\. Direct fetching|^fatal: invalid reference|did not match any file\(s\) known to git|Remote branch .* not found|^fatal: unable to read tree|Unable to find current revision'
    advice: |-
      The pinned commit or branch is not in the copy that was fetched. Run git submodule sync --recursive, delete the old copy of the dependency, and fetch it again with its full history. If the revision was renamed or removed upstream, pin another one.
    matches: 'fatal: reference is not a tree: 12ab'
    misses: HEAD is now at 12ab

  - id: git-access
    title: Git has no access to a repository
    explains: 'Failed to (?:clone|checkout|update submodules|init submodules)|clone of .* failed|Cannot find source file|does not contain a CMakeLists|not an existing directory|cd: .*(?:No such|can.t cd)'
    match: 'Permission denied \(publickey|could not read Username for|Host key verification failed|Repository not found|^fatal: Authentication failed'
    advice: |-
      Give git credentials for the repository, or fetch a public one over HTTPS instead of SSH: change the URL in .gitmodules and run git submodule sync.
    matches: 'git@example.com: Permission denied (publickey).'
    misses: Host key added

  - id: patch-failed
    title: A patch does not apply
    match: 'patch does not apply|^error: patch failed|Hunk #\d+ FAILED|Reversed \(or previously applied\) patch'
    advice: |-
      The source is already patched, or is another version. Delete the dependency's fetched copy (or the build folder) and build again. On Windows, check that core.autocrlf has not changed the line endings.
    matches: 'error: a.c: patch does not apply'
    misses: patching file a.c

  - id: merge-conflict
    title: Unresolved merge conflict in a source file
    rank: decisive
    match: version control conflict marker
    advice: |-
      Resolve the conflict between <<<<<<< and >>>>>>> in the file, or restore it with git.
    matches: 'a.c:3:1: error: version control conflict marker in file'
    misses: Auto-merging a.c

  - id: git-local-changes
    title: Git will not overwrite local changes
    replaces: unknown
    match: 'would be overwritten by|already exists and is not an empty|index\.lock|unstaged changes|Failed to (?:unstash|rebase)'
    advice: |-
      Commit or stash the changes in that checkout. If it is a dependency that the build fetched, delete its folder and configure again. Remove an index.lock only if no git is running.
    matches: 'error: Your local changes to the following files would be overwritten by checkout:'
    misses: 'error: odd'
