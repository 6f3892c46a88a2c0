#!/usr/bin/env bash
# Runs a command with Wine ready, and with SQL2SQLX set to start the Windows program SQL2SQLX_EXE.
set -euo pipefail
cd "$(dirname "$0")/../.."

readonly folder=$PWD/build/wine
export WINEPREFIX=$folder/prefix WINEDEBUG=-all
# No downloads, no additions to the desktop's menus, and no debugger to hide a crash.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
export LC_ALL=C.UTF-8
unset DISPLAY WAYLAND_DISPLAY
mkdir -p "$WINEPREFIX"

export SQL2SQLX=$folder/sql2sqlx SQL2SQLX_UNDER_WINE=1
cat > "$SQL2SQLX" << 'END'
#!/bin/sh
# A limit on file size must look like a full disk, and not kill Wine.
trap '' XFSZ
exec wine "$SQL2SQLX_EXE" "$@"
END
chmod +x "$SQL2SQLX"

# Wine fails to start whenever Linux happens to put its heap at an address that Windows reserves.
fixed_addresses=(setarch --addr-no-randomize)
"${fixed_addresses[@]}" true || fixed_addresses=(env)

# One server for all, and started here: Wine's services would hold a test's pipes open.
wineserver --persistent
trap 'wineserver --kill' EXIT
wineboot > "$folder/boot.log" 2>&1

"${fixed_addresses[@]}" "$@"
