# Sourced by tools/run and tools/test. Sets $root and $python, and defines `prepare`.

root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
python=$root/.venv/bin/python

# prepare [EXTRA]: makes .venv if it is missing, and installs the project into it if that has not been done since the
# pins, the dependencies or the checkout's place last changed. Standard output is left to the command that follows.
prepare() {
    local stamp=$root/.venv/installed${1:+-$1} wanted
    wanted=$({ echo "$root"; cat "$root/constraints.txt" "$root/pyproject.toml"; } | cksum)
    if [[ -x $python && -f $stamp && $(<"$stamp") == "$wanted" ]]; then
        return
    fi
    if ! "$python" -m pip --version &>/dev/null; then
        if ! "${PYTHON:-python3}" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
            echo "Formicary needs Python 3.11 or later. Name one, as in: PYTHON=python3.12 $0" >&2
            exit 2
        fi
        "${PYTHON:-python3}" -m venv --clear "$root/.venv" >&2
    fi
    echo "Installing into $root/.venv. This takes a few minutes the first time." >&2
    (cd -- "$root" && "$python" -m pip install --quiet --disable-pip-version-check -c constraints.txt -e ".${1:+[$1]}") >&2
    echo "$wanted" >"$stamp"
}
