# shellcheck shell=bash
# shellcheck disable=SC2034 # the scripts that source it use its variables
# Debian's packages for another architecture, unpacked into folders. Source it after scripts/setup.sh.

declare -A triplets=([arm64]=aarch64-linux-gnu [armhf]=arm-linux-gnueabihf)

# The libraries are as new as the code needs. libc is from the release before, for as long as it is served.
library_release=bookworm
libc_releases=(bullseye "$library_release")

# unpack FOLDER ARCHITECTURE PACKAGE[,PACKAGE...] RELEASE...: from the first release that can be had.
unpack() {
    local folder=$1 release link
    [[ ! -d $folder ]] || return 0
    install_packages mmdebstrap debian-archive-keyring
    for release in "${@:4}"; do
        heading "Unpacking $3 for $2 from Debian $release"
        rm -rf "$folder.part"
        mkdir -p "$folder.part"
        # Security updates end sooner than a release does.
        # shellcheck disable=SC2016
        mmdebstrap --quiet --mode=chrootless --variant=extract --architectures="$2" --include="$3" \
            --setup-hook='sed -i /security/d "$1/etc/apt/sources.list"' "$release" "$folder.part" || continue
        # An absolute link would lead to this machine's files.
        while read -r link; do
            ln -snfr "$folder.part$(readlink "$link")" "$link"
        done < <(find "$folder.part"/{lib,usr} -type l -lname '/*')
        mv "$folder.part" "$folder"
        return
    done
    fail "cannot get $3 for $2"
}
