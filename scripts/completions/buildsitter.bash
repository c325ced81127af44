# shellcheck shell=bash
# Completion for bash. The program itself knows its commands, options and runs.

_buildsitter() {
    local partial=${COMP_WORDS[COMP_CWORD]} answer
    mapfile -t answer < <("${1/#\~/$HOME}" __complete ":$partial" "${COMP_WORDS[@]:1:COMP_CWORD-1}" 2>/dev/null)
    COMPREPLY=("${answer[@]:1}")
    case ${answer[0]:-} in
    files)
        compopt -o filenames
        mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- "$partial")
        ;;
    folders)
        compopt -o dirnames
        ;;
    command*)
        local start=$((${answer[0]#command } + 1))
        if declare -F _command_offset >/dev/null; then
            _command_offset $start
        elif [ "$COMP_CWORD" = $start ] && [[ $partial != */* ]]; then
            mapfile -t COMPREPLY < <(compgen -c -- "$partial")
        else
            compopt -o default
        fi
        ;;
    esac
}

complete -F _buildsitter buildsitter
