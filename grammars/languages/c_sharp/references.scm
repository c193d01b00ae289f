(comment) @comment
[(string_literal_content) (string_content) (raw_string_content) (verbatim_string_literal)] @string
(verbatim_string_literal) @verbatim

(using_directive [(identifier) (qualified_name)] @import .)
