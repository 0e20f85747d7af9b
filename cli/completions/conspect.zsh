#compdef conspect
# Commands and options come from the program's own help; anything else is completed as a file.
if ((CURRENT == 2)); then
  compadd -- $(conspect --help | sed -n '/^Subcommands:/,$s/^  \([a-z]\+\) .*/\1/p')
elif [[ $PREFIX == -* ]]; then
  compadd -- $(conspect $words[2] --help 2>/dev/null | grep -oE '^  (-[a-z],)?--[a-z0-9-]+' | grep -oE -- '--.*')
else
  _files
fi
