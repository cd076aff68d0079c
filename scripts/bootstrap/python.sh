# shellcheck shell=sh
# Finds or installs Python 3.11 or later. Everything after that is done in Python.

find_python() {
    for name in python3 python3.14 python3.13 python3.12 python3.11 python; do
        "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo "$name" && return
    done
    return 1
}

install_python() {
    command -v apt-get >/dev/null || return 1
    if [ -t 0 ]; then
        printf 'Housecall needs Python 3.11 or later. Install it with apt (about 20 MB)? [Y/n] '
        read -r answer
        case $answer in "" | [Yy]*) ;; *) return 1 ;; esac
    fi
    as_root="env DEBIAN_FRONTEND=noninteractive"
    [ "$(id -u)" = 0 ] || as_root="sudo $as_root"
    $as_root apt-get update
    $as_root apt-get install --yes --no-install-recommends python3 python3-venv ca-certificates
    # Ubuntu 22.04's own python3 is too old.
    find_python >/dev/null || $as_root apt-get install --yes --no-install-recommends python3.11 python3.11-venv
}

# run_bootstrap SCRIPTS_FOLDER MODULE [ARGUMENT...]
run_bootstrap() {
    find_python >/dev/null || install_python || true
    if ! python=$(find_python); then
        echo "Housecall needs Python 3.11 or later. Install it, and run this again." >&2
        exit 1
    fi
    exec "$python" -I -u -c 'import runpy, sys
sys.path.insert(0, sys.argv.pop(1))
runpy.run_module("bootstrap." + sys.argv.pop(1), run_name="__main__")' "$@"
}
