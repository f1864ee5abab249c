#!/bin/sh
# Installs Python and the libraries that Qt needs, on Debian and its kin. Elsewhere `egoview doctor` lists them.
set -eu

if command -v apt-get >/dev/null; then
    missing=""
    for package in python3 python3-venv fonts-dejavu-core libgl1 libegl1 libfontconfig1 libdbus-1-3 libglib2.0-0 \
        libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libpulse0 libva2 libva-drm2 \
        libva-x11-2 libxrandr2; do
        # Newer releases have renamed some of these with a t64 suffix.
        dpkg-query -W -f '${Status}\n' "$package" "${package}t64" 2>/dev/null | grep -q "ok installed" ||
            missing="$missing $package"
    done
    if [ -n "$missing" ]; then
        echo "Installing system packages:$missing"
        as_root=""
        [ "$(id -u)" = 0 ] || as_root=sudo
        $as_root apt-get update -qq
        # shellcheck disable=SC2086
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
    fi
fi
