# Finds Java 25 or later. Sourced by the scripts that need it.

# Succeeds if $1 is a Java home of version 25 or later that has the tool $2, and sets jdk_version.
is_jdk() {
    local line
    [[ -x $1/bin/$2 && -r $1/release ]] || return 1
    while IFS= read -r line; do
        if [[ $line =~ ^JAVA_VERSION=\"(([0-9]+)[^\"]*) ]]; then
            jdk_version=${BASH_REMATCH[1]}
            ((BASH_REMATCH[2] >= 25))
            return
        fi
    done <"$1/release"
    return 1
}

# Exports JAVA_HOME as the first such home that has the tool $1 (java or javac). Fails if there is none.
find_jdk() {
    local home on_path
    is_jdk "${JAVA_HOME-}" "$1" && return
    on_path=$(command -v "$1") && on_path=$(readlink -f "$on_path") || on_path=
    for home in "${on_path%/bin/*}" \
        /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /usr/local/*jdk* /opt/java/* /opt/*jdk* /opt/*jdk*/lib/jvm \
        {,~}/Library/Java/JavaVirtualMachines/*/Contents/Home \
        {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
        "${SDKMAN_DIR:-${HOME-}/.sdkman}"/candidates/java/* \
        ~/.jdks/* ~/.asdf/installs/java/* ~/.local/share/mise/installs/java/*; do
        if is_jdk "$home" "$1"; then
            export JAVA_HOME=$home
            return
        fi
    done
    return 1
}

# As find_jdk, but says how to get a JDK and exits if there is none.
require_jdk() {
    find_jdk "$1" && return
    printf '%s\n' >&2 \
        "basalt: needs JDK 25 or later, and found none. Install one, or point JAVA_HOME at it:" \
        "  Debian, Ubuntu   sudo apt install openjdk-25-jdk-headless" \
        "  macOS            brew install openjdk" \
        "  SDKMAN           sdk install java" \
        "  any system       https://adoptium.net"
    exit 1
}
