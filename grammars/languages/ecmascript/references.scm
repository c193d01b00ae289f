(comment) @comment
(string_fragment) @string
(template_string) @verbatim

(import_statement source: (_) @import)
(export_statement source: (_) @import)
(call_expression function: (import) arguments: (arguments . (string) @import))
((call_expression function: (identifier) @_function arguments: (arguments . (string) @import))
  (#eq? @_function "require"))
