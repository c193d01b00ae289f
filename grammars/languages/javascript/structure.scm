(field_definition property: (_) @name) @definition.field
(field_definition value: (_) @value @members)
(field_definition
  property: (_) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.function
