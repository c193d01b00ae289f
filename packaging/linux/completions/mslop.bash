# shellcheck shell=bash
_mslop() {
    mapfile -t COMPREPLY < <(compgen -W "$(mslop complete "${COMP_WORDS[*]:0:COMP_CWORD}")" -- "$2")
}
complete -o default -F _mslop mslop
