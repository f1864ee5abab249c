#!/bin/sh
# Adds the stand-alone folder that holds this script to the user's application menu.
set -eu
folder=$(cd "$(dirname "$0")" && pwd)
menu="${XDG_DATA_HOME:-$HOME/.local/share}/applications"
mkdir -p "$menu"
escaped=$(printf '%s' "$folder" | sed 's/[&|\\]/\\&/g')
sed "s|@FOLDER@|$escaped|" "$folder/egoview.desktop" >"$menu/egoview.desktop"
echo "Added $menu/egoview.desktop"
