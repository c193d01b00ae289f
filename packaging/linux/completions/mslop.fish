complete -c mslop -a '(mslop complete (commandline -opc | string join " "))'
