# Completion for bash, with bash-completion. hopsim itself knows what may come next.
# shellcheck shell=bash
_hopsim() {
  # shellcheck disable=SC2034  # _init_completion sets them all
  local cur prev words cword answer line
  _init_completion -n =: || return
  mapfile -t answer < <(command hopsim --complete "${words[@]:1:cword-1}" "$cur" 2>/dev/null)

  # Readline replaces only what follows the last = or :.
  local kept=
  [[ $cur != *"$2" ]] || kept=${cur%"$2"}
  cur=${cur#"$kept"}
  case ${answer[0]-} in
    files) _filedir ;;
    folders) _filedir -d ;;
  esac
  for line in "${answer[@]:1}"; do
    line=${line%%$'\t'*}
    COMPREPLY+=("${line#"$kept"}")
  done
  [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
}
complete -F _hopsim hopsim
