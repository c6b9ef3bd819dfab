# Completion for bash, and for zsh after bashcompinit. It reads the program's own help.

# What may follow the words so far; nothing where that is a file.
_stele_candidates() {
    local program=${COMP_WORDS[0]} command=${COMP_WORDS[1]} help
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    if ((COMP_CWORD == 1)); then
        "$program" --help | awk '/^  [a-z]/ { print $1 }' | uniq
        return
    fi
    # A command's name may have two words.
    help=$("$program" "$command" "${COMP_WORDS[2]}" --help 2>/dev/null)
    if [[ $word == -* ]]; then
        sed -n '/^  -/p' <<<"$help" | grep -oE -- '--[a-z][a-z-]*'
    elif [[ $previous == --* ]]; then
        awk -v flag="$previous" '$1 == flag && $2 ~ /^</ && $2 != "<a" && $2 != "<up" {
            $1 = ""; sub(/( or five|>).*/, ""); gsub(/[<,]| or/, ""); print }' <<<"$help"
    elif ((COMP_CWORD == 2)); then
        "$program" --help | sed -n "s/^  $command \([a-z]\+\)  .*/\1/p"
        awk '/^  [a-z]/ { print $1 }' <<<"$help"
    fi
}

_stele() {
    # shellcheck disable=SC2207 # The candidates hold no spaces, and zsh has no mapfile.
    COMPREPLY=($(compgen -W "$(_stele_candidates)" -- "${COMP_WORDS[COMP_CWORD]}"))
}

complete -o default -F _stele stele
