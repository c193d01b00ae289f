(comment) @comment
[(string_content) (raw_string) (heredoc_content)] @string
[(heredoc_redirect) (raw_string) (string)] @verbatim

((command name: (_) @_command . argument: (_) @import) (#any-of? @_command "source" "."))
