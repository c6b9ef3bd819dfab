# Completion for bash, and for zsh after bashcompinit. It reads the program's own help.

# What may follow the words so far; nothing where that is a file.
_stele_candidates() {
    local program=$1 command=$2 word=$3 previous=$4 help
    if ((COMP_CWORD == 1)); then
        "$program" --help | awk '/^  [a-z]/ { print $1 }'
        return
    fi
    help=$("$program" "$command" --help 2>/dev/null)
    if [[ $word == -* ]]; then
        sed -n '/^  -/p' <<<"$help" | grep -oE -- '--[a-z][a-z-]*'
    elif [[ $previous == --* ]]; then
        awk -v flag="$previous" '$1 == flag && $2 ~ /^</ && $2 != "<a" && $2 != "<up" {
            $1 = ""; sub(/ or five.*/, ""); gsub(/[<>,]| or/, ""); print }' <<<"$help"
    elif ((COMP_CWORD == 2)); then
        sed -n "s/^\(Usage:\)\? *stele $command \([a-z][a-z-]*\).*/\2/p" <<<"$help"
    fi
}

_stele() {
    local word=${COMP_WORDS[COMP_CWORD]} candidates
    candidates=$(_stele_candidates "${COMP_WORDS[0]}" "${COMP_WORDS[1]}" "$word" "${COMP_WORDS[COMP_CWORD - 1]}")
    # shellcheck disable=SC2207 # The candidates hold no spaces, and zsh has no mapfile.
    COMPREPLY=($(compgen -W "$candidates" -- "$word"))
}

complete -o default -F _stele stele
