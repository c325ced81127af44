# shellcheck shell=bash
# What the scripts share: the project's folder, its Debian packages, and building it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/buildsitter

# shellcheck disable=SC2034 # The scripts that source this use it.
build_packages=(gcc libc6-dev cmake ninja-build pkg-config libncurses-dev libuv1-dev libpcre2-dev libyaml-dev
    libcjson-dev libutf8proc-dev libgit2-dev libcmark-dev libarchive-dev zlib1g-dev libuchardet-dev)

is_installed() {
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

# Installs those of the packages that are missing, through sudo when not root.
install_packages() {
    local package missing=() sudo=()
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so these are taken to be installed: $*" >&2
        return
    fi
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if [ "$(id -u)" != 0 ]; then
        sudo=(sudo)
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
    fi
    echo "Installing: ${missing[*]}" >&2
    # One unreachable third-party source must not stop the rest.
    "${sudo[@]}" apt-get update -qq >&2 </dev/null || true
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        "${missing[@]}" >&2 </dev/null
}

# fetch_tools NAME[=VERSION]... installs each from conda-forge, if there is micromamba, into a folder of its own
# under BUILDSITTER_TEST_TOOLS.
fetch_tools() {
    local tool dir
    export BUILDSITTER_TEST_TOOLS=$cache/tools
    for tool in "$@"; do
        dir=$BUILDSITTER_TEST_TOOLS/${tool/=/-}
        if [ ! -e "$dir/complete" ] && command -v micromamba >/dev/null; then
            rm -rf "$dir"
            micromamba create -q -y -p "$dir" --override-channels -c conda-forge "$tool" >&2
            touch "$dir/complete"
        fi
    done
}

# build_in NAME [CMAKE OPTION...] builds in build/NAME. It prints only to stderr.
# If ccache is installed, all clones of the project share their objects.
build_in() {
    local dir=$root/build/$1 launcher=
    shift
    if command -v ccache >/dev/null; then
        launcher="env;CCACHE_DIR=$cache/ccache;CCACHE_BASEDIR=$root;CCACHE_NOHASHDIR=1;ccache"
    fi
    cmake -S "$root" -B "$dir" -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER_LAUNCHER="$launcher" "$@" \
        >&2 </dev/null
    cmake --build "$dir" >&2 </dev/null
}

# build_for_windows [CMAKE OPTION...] cross-builds in build/windows, and sets WINDOWS_PREFIX.
build_for_windows() {
    install_packages gcc-mingw-w64-x86-64 g++-mingw-w64-x86-64 dpkg-dev make cmake ninja-build
    WINDOWS_PREFIX=$("$root/scripts/windows-libraries")
    export WINDOWS_PREFIX
    build_in windows --toolchain "$root/scripts/mingw.cmake" -DWINDOWS_PREFIX="$WINDOWS_PREFIX" "$@"
}
