#!/bin/bash
# Packs what `make install PREFIX=/usr` left in ROOT: deb.sh ROOT FOLDER
set -euo pipefail

root=$1
program=$root/usr/lib/stele/stele
here=$(dirname "$0")

strip "$root"/usr/lib/stele/*
gzip -9n "$root/usr/share/man/man1/stele.1"
mv "$root"/usr/share/doc/stele/{LICENSE,copyright}
install -d "$root/DEBIAN"

version=$("$program" --version | cut -d' ' -f2)
depends=$("$here/dependencies.sh" "$program")
architecture=$(dpkg --print-architecture)
sed -e "s/@VERSION@/$version/" -e "s/@ARCHITECTURE@/$architecture/" -e "s/@SIZE@/$(du -sk "$root" | cut -f1)/" \
    -e "s/@DEPENDS@/$depends/" "$here/../deploy/debian/control" |
    install -m 644 /dev/stdin "$root/DEBIAN/control"
install "$here"/../deploy/debian/{postinst,prerm} "$root/DEBIAN"
dpkg-deb --root-owner-group --build "$root" "$2/stele_${version}_$architecture.deb"
