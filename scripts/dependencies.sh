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
linked=$(dpkg-shlibdeps --warnings=0 -O "$program")
echo "${linked#shlibs:Depends=}$loaded"
