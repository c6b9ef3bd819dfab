#!/bin/bash
# Prints the packages that hold the libraries a program links: runtime-packages.sh PROGRAM
set -euo pipefail

objdump -p "$1" | awk '$1 == "NEEDED" { print "*/" $2 }' | xargs dpkg-query --search |
    grep -v '^diversion' | cut -d: -f1 | sort -u
