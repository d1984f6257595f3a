#!/bin/sh
# Install what is missing: Octave, gnuplot, Ghostscript, a font with Chinese glyphs, and .venv.
# With --browser also Chromium, in which a test renders the HTML report.
# PYTHON names the interpreter for .venv; by default it is the first one found that is new enough.
set -eu
cd "$(dirname "$0")/.."

has() { command -v "$1" >/dev/null 2>&1; }
run() { echo "+ $*"; "$@"; }
is_supported_python() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 15))' 2>/dev/null; }

find_python() {
    for candidate in ${PYTHON:-python3 python3.15 python}; do
        if is_supported_python "$candidate"; then
            echo "$candidate"
            return
        fi
    done
    echo "octport needs Python 3.15 or later. Install it from https://www.python.org/downloads/," >&2
    echo "or say where it is: make demo PYTHON=/path/to/python3" >&2
    return 1
}

has_font() {
    [ "$(uname)" = Darwin ] || [ -n "$(fc-list :lang=zh 2>/dev/null)" ]
}

has_browser() {
    has chromium || has chromium-browser || has google-chrome ||
        [ -d "/Applications/Chromium.app" ] || [ -d "/Applications/Google Chrome.app" ]
}

# Debian's Octave otherwise runs on the reference BLAS, which is many times slower.
has_fast_blas() {
    dpkg-query -W -f '${Status}\n' 'libopenblas0*' 2>/dev/null | grep -q 'ok installed'
}

sudo=sudo
[ "$(id -u)" != 0 ] || sudo=
can_be_root() { [ -z "$sudo" ] || { has sudo && { [ -t 0 ] || sudo -n true 2>/dev/null; }; }; }

manager=
for candidate in apt-get dnf brew; do
    if has $candidate; then manager=$candidate; break; fi
done
if [ "$manager" != brew ] && { [ -z "$manager" ] || ! can_be_root; }; then
    for candidate in brew conda mamba micromamba; do
        if has $candidate; then manager=$candidate; break; fi
    done
fi

# The packages that provide a thing; nothing if this manager has none.
packages_for() {
    case $manager:$1 in
        apt-get:gnuplot) echo gnuplot-nox fonts-freefont-otf ;;
        apt-get:font) echo fontconfig fonts-wqy-microhei ;;
        apt-get:openblas) echo libopenblas0 ;;
        apt-get:venv) echo "python$("$python" -c 'import sys; print("%d.%d" % sys.version_info[:2])')-venv" ;;
        dnf:font) echo fontconfig google-noto-sans-cjk-fonts ;;
        brew:font) echo font-noto-sans-cjk ;;
        apt-get:chromium | dnf:chromium | brew:chromium | *:octave | *:gnuplot | *:ghostscript)
            echo "$1" ;;
    esac
}

# Print the command, run it if we can, and otherwise say what to type.
install() {
    packages=
    for thing in "$@"; do
        found=$(packages_for "$thing")
        [ -n "$found" ] || echo "$manager has no package for: $thing. Please install it yourself." >&2
        packages="$packages${found:+ $found}"
    done
    [ -n "$packages" ] || return 0
    root=${sudo:+$sudo }
    case $manager in
        apt-get) line="${root}apt-get update && ${root}apt-get install -y --no-install-recommends" ;;
        dnf) line="${root}dnf install -y" ;;
        brew) line="brew install" ;;
        *) line="$manager install -y -c conda-forge" ;;
    esac
    echo "+ $line$packages"
    case $manager in apt-get | dnf) can_be_root ;; esac &&
        DEBIAN_FRONTEND=noninteractive sh -c "$line$packages" && return
    printf 'That could not be run here. Type this, and then try again:\n    %s\n' "$line$packages" >&2
    return 1
}

needed=  # nothing works without these
wanted=
if ! is_supported_python .venv/bin/python || [ ! -x .venv/bin/pip ]; then
    python=$(find_python)
    "$python" -c 'import ensurepip' 2>/dev/null || needed="$needed venv"
fi
has "${OCTAVE_EXECUTABLE:-octave-cli}" || needed="$needed octave"
has gnuplot || needed="$needed gnuplot"
has gs || needed="$needed ghostscript"  # for Octave's print -dpng
[ "${1:-}" != --browser ] || has_browser || needed="$needed chromium"
has_font || wanted="$wanted font"
[ "$manager" != apt-get ] || has_fast_blas || wanted="$wanted openblas"

if [ -z "$needed$wanted" ]; then
    :
elif [ -n "$manager" ]; then
    install $needed $wanted || [ -z "$needed" ]
else
    echo "Missing:$needed$wanted. None of apt, dnf, Homebrew and conda is here to install it." >&2
    echo "Get Homebrew (https://brew.sh) and try again, or Octave from https://octave.org/download." >&2
    [ -z "$needed" ]
fi

if [ -n "${python:-}" ]; then
    run "$python" -m venv --clear .venv
fi
if ! cmp -s pyproject.toml .venv/installed.toml; then
    run .venv/bin/python -m pip install --quiet --disable-pip-version-check -e '.[dev,fast,course]'
    cp pyproject.toml .venv/installed.toml
fi
# Where Python is told to keep no bytecode, each run would otherwise compile all of octport again.
.venv/bin/python -m compileall -q octport
