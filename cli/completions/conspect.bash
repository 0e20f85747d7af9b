# Commands and options come from the program's own help; anything else is completed as a file.
_conspect() {
  local word=${COMP_WORDS[COMP_CWORD]} choices=""
  if ((COMP_CWORD == 1)); then
    choices=$("$1" --help | sed -n '/^Subcommands:/,$s/^  \([a-z]\+\) .*/\1/p')
  elif [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE '^  (-[a-z],)?--[a-z0-9-]+' | grep -oE -- '--.*')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _conspect conspect
