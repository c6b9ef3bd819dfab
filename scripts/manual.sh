#!/bin/bash
# Prints the man page, made from the program's own help: manual.sh PROGRAM
set -euo pipefail

# A flag and the indented lines under it become a tagged paragraph; columns stay as they are.
to_roff() {
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/^[.']/\\\\\&&/" | awk '
        /^$/ { print ".PP"; next }
        /^  \\-/ { sub(/^ +/, ""); print ".TP\n\\fB" $0 "\\fR"; next }
        /^      [^ ]/ { sub(/^ +/, ""); print; next }
        /  |^Usage/ { print ".nf\n" $0 "\n.fi"; next }
        { print }'
}

printf '.\\" -*- coding: utf-8 -*-\n.TH STELE 1 "" "%s"\n' "$("$1" --version)"
printf '.SH NAME\nstele \\- restore photographs of damaged inscriptions and papyri\n.SH DESCRIPTION\n'
"$1" --help | to_roff
"$1" --help | sed -n 's/^  \([a-z][a-z ]*[a-z]\)  .*/\1/p' | while read -ra command; do
    echo ".SH STELE ${command[*]^^}"
    "$1" "${command[@]}" --help | to_roff
done
printf '.SH SEE ALSO\nThe manual, in\n.I share/doc/stele\nunder the installation prefix.\n'
