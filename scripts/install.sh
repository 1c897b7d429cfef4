# For other scripts to source.

# install WHY PACKAGE...
install() {
    if ! command -v apt-get >/dev/null; then
        echo "$1. Install your system's equivalent of: ${*:2}" >&2
        exit 1
    fi
    echo "$1. Installing: ${*:2}" >&2
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    [[ $EUID -eq 0 ]] || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq "${@:2}" >/dev/null
}

# need_adapter BACKENDS WHY PACKAGE...: installs the packages unless the suite, which is built, finds a device.
need_adapter() {
    WGPU_BACKEND=$1 cargo test --workspace --quiet --test suite -- --exact support::there_is_an_adapter >/dev/null 2>&1 ||
        install "${@:2}"
}
