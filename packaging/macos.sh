#!/bin/sh
# Wraps dist/egoview.app, which freeze.py builds, in an unsigned disk image.
set -eu
cd "$(dirname "$0")/.."
stage=$(mktemp -d)
cp -R dist/egoview.app dist/egoview/LICENSE dist/egoview/THIRD-PARTY-NOTICES.txt "$stage"
ln -s /Applications "$stage/Applications"
hdiutil create -volname egoview -srcfolder "$stage" -format UDZO -ov dist/egoview-macos.dmg
rm -rf "$stage"
