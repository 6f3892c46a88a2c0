#!/usr/bin/env bash
# Installs a wheel of build/dist and runs tests/systems on it, as the release workflow does on each
# real system. The one for Windows needs tests/windows/with_wine.sh around this.
#   tests/dist/try_wheel.sh linux-x86_64 | windows-x86_64
set -euo pipefail
cd "$(dirname "$0")/../.."

# Under Wine, Python starts only if its standard streams are pipes or a terminal.
in_wine() {
    : | wine "$@" 2>&1 | cat
}

readonly folder=build/tried/$1
rm -rf "$folder"
if [[ $1 == windows-x86_64 ]]; then
    in_wine build/tools/windows-python/python.exe -m venv --system-site-packages --without-pip \
        "$folder"
    python=(in_wine "$folder/Scripts/python.exe")
    WINEPATH=$(winepath --windows "$PWD/$folder/Scripts")
    export WINEPATH
else
    python3 -m venv "$folder"
    python=("$folder/bin/python")
    "${python[@]}" -m pip install --quiet --disable-pip-version-check \
        --constraint scripts/requirements.txt pytest Jinja2 PyYAML
    PATH=$PWD/$folder/bin:$PATH
fi

"${python[@]}" -m pip install --quiet --no-index --find-links build/dist sql2sqlx
SQL2SQLX=sql2sqlx "${python[@]}" -m pytest -q tests/systems
