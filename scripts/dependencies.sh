#!/bin/bash
# Prints what a program links, and the `run` group of packages.txt, for Depends: dependencies.sh PROGRAM
set -euo pipefail

program=$(realpath "$1")
loaded=$(awk '$1 == "run" { printf ", %s", $2 }' "$(dirname "$0")/packages.txt")

# dpkg-shlibdeps works only in a source package.
package=$(mktemp -d)
trap 'rm -r "$package"' EXIT
cd "$package"
mkdir debian
touch debian/control
# The system's libraries come before any that ld.so.conf adds, such as another compiler's libgomp,
# which belong to no package. The one warning is of a symbol that they lack.
system=/usr/lib/$(dpkg-architecture --query DEB_HOST_MULTIARCH)
linked=$(dpkg-shlibdeps --warnings=1 -l"$system" -O "$program")
echo "${linked#shlibs:Depends=}$loaded"
