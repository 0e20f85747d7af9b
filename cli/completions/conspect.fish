# Commands and options come from the program's own help; anything else is completed as a file.
complete -c conspect -n __fish_use_subcommand -f \
    -a '(conspect --help | string replace -rf \'^  ([a-z]+)  +(.*)\' \'$1\t$2\')'
complete -c conspect -n 'not __fish_use_subcommand; and string match -q -- "-*" (commandline -ct)' \
    -a '(conspect (commandline -opc)[2] --help 2>/dev/null | string replace -rf \'^  (-[a-z],)?(--[a-z0-9-]+).*\' \'$2\')'
