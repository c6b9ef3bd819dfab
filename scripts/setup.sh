#!/bin/bash
# Installs what is missing from the named groups of packages.txt: setup.sh GROUP...
set -euo pipefail

any_installed() {
    [[ $(dpkg-query --show --showformat='<${db:Status-Status}>' "$@" 2>/dev/null) == *'<installed>'* ]]
}

if ! command -v apt-get >/dev/null; then
    echo "There is no apt here: the equivalents of scripts/packages.txt must be installed." >&2
    exit 0
fi

missing=()
while read -r group line; do
    read -ra choices <<<"$line"
    if [[ " $* " == *" $group "* ]] && ! any_installed "${choices[@]}"; then
        missing+=("$line")
    fi
done <"$(dirname "$0")/packages.txt"
((${#missing[@]})) || exit 0

apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes -o DPkg::Lock::Timeout=300)
if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
        echo "Packages are missing. As root, run: apt-get install ${missing[*]%% *}" >&2
        exit 1
    fi
    apt=(sudo "${apt[@]}")
fi

# One unreachable source fails the update, though the others may have all that we need.
"${apt[@]}" update || true
packages=()
for line in "${missing[@]}"; do
    while [[ $line == *' '* ]] && ! apt-cache show "${line%% *}" &>/dev/null; do line=${line#* }; done
    packages+=("${line%% *}")
done
echo "Installing ${packages[*]}"
"${apt[@]}" install --no-install-recommends --no-remove "${packages[@]}"
