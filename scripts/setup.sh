# shellcheck shell=bash
# What the other scripts share: installing the packages that are missing, and building. Source it.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")

build_packages=(gcc libc6-dev cmake ninja-build pkgconf libclang libglib2.0-dev libcjson-dev libxxhash-dev
                libdw-dev libz3-dev ocl-icd-opencl-dev opencl-clhpp-headers)
# Each release of LLVM formats and warns a little differently.
# shellcheck disable=SC2034 # for the scripts that source this
lint_packages=(libcmocka-dev libclblast-dev python3 git clang-format-19 clang-tidy-19 shellcheck mypy)

heading() {
    printf '\n== %s\n' "$*" >&2
}

fail() {
    echo "${0##*/}: $*" >&2
    exit 2
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status} ' "$1" 2>/dev/null) =~ (^| )installed ]]
}

is_offered() {
    [[ $(LC_ALL=C apt-cache policy "$1") =~ Candidate:\ [0-9] ]]
}

# Nothing where a libclang of release 17 or later is installed, and else the newest that apt knows.
missing_libclang() {
    local package newest=libclang-17-dev
    for package in $(apt-cache pkgnames libclang- | grep -xE 'libclang-(1[7-9]|[2-9][0-9])-dev' | sort); do
        is_installed "$package" && return
        newest=$package
    done
    echo "$newest"
}

missing_packages() {
    local package
    for package; do
        if [[ $package == libclang ]]; then
            missing_libclang
        elif is_installed "${package%\?}"; then
            continue
        elif [[ $package != *\? ]] || is_offered "${package%\?}"; then
            echo "${package%\?}"
        fi
    done
}

apt_as_root() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Dpkg::Use-Pty=0 "$@")
    ((EUID == 0)) || command=(sudo "${command[@]}")
    "${command[@]}" >/dev/null
}

# install_packages PACKAGE...: one that ends with "?" is left out where the distribution lacks it.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so install the counterparts of these yourself: ${*%\?}" >&2
        return
    fi
    local missing package
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || command -v sudo >/dev/null || fail "there is no sudo: as root, install ${missing[*]}"

    heading "Some packages are missing: updating apt's lists"
    # One source that is out of reach need not stop the others.
    apt_as_root update || true
    mapfile -t missing < <(missing_packages "$@")
    for package in "${missing[@]}"; do
        is_offered "$package" || fail "apt offers no $package; Debian 12, Ubuntu 24.04 and later releases do"
    done
    heading "Installing ${missing[*]}"
    apt_as_root install --yes --no-install-recommends "${missing[@]}"
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
    install_packages "${build_packages[@]}"
    heading "Building in $1"
    CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S "$root" -B "$@" --log-level=WARNING >&2
}

# build FOLDER [CMAKE_OPTION...]
build() {
    configure "$@"
    cmake --build "$1" --parallel "$(nproc)" >&2
}

# expect STATUS TEXT COMMAND...: a check, which leaves the file "output" in the current folder.
expect() {
    local status=0
    "${@:3}" >output 2>&1 || status=$?
    [ "$status" = "$1" ] && grep -qF -- "$2" output && return
    cat output >&2
    echo "${0##*/}: '${*:3}' should exit $1 and print '$2'; it exited $status" >&2
    exit 1
}
