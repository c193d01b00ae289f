[(line_comment) (block_comment)] @comment
(string_content) @string @verbatim

(mod_item name: (_) @import !body)
(use_declaration argument: (_) @import)
