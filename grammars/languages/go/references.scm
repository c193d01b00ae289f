(comment) @comment
[(interpreted_string_literal) (raw_string_literal)] @string
(raw_string_literal) @verbatim

(import_spec path: (_) @import)
