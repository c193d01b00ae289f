(comment) @comment
(string_content) @string
(string) @verbatim
(expression_statement . (string) .) @doc

(import_statement name: [(dotted_name) @import (aliased_import name: (_) @import)])
(import_from_statement
  module_name: (_) @import
  [name: (dotted_name) @member name: (aliased_import name: (_) @member) (wildcard_import)])
