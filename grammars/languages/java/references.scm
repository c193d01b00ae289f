[(line_comment) (block_comment)] @comment
[(string_fragment) (multiline_string_fragment)] @string

(import_declaration [(identifier) (scoped_identifier)] @import)
