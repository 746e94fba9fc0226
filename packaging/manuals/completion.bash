# Completes @PROGRAM@ in bash.

_@PROGRAM@_look_up() {
  case $1 in
@CASES@
  esac
}

_@PROGRAM@() {
  local cur prev words cword split
  _init_completion -s -n : || return
  local children flags valued files folders choices takes_files
  local command=@PROGRAM@ i each offers=
  _@PROGRAM@_look_up "$command"
  for ((i = 1; i < cword; i++)); do
    if [[ " $valued " == *" ${words[i]} "* ]]; then
      ((i++))
    elif [[ " $children " == *" ${words[i]} "* ]]; then
      command+=" ${words[i]}"
      _@PROGRAM@_look_up "$command"
    fi
  done

  if [[ " $files " == *" $prev "* ]]; then
    _filedir
  elif [[ " $folders " == *" $prev "* ]]; then
    _filedir -d
  elif [[ " $valued " == *" $prev "* ]]; then
    for each in $choices; do [[ $each != "$prev="* ]] || offers+=" ${each#*=}"; done
  elif [[ $cur == -* ]]; then
    offers=$flags
  elif [[ $takes_files ]]; then
    _filedir
  else
    offers=$children
  fi
  [[ -z $offers ]] || mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$cur")
}

complete -F _@PROGRAM@ @PROGRAM@
