; What JavaScript and TypeScript share.

(export_statement) @wrapper
(lexical_declaration kind: _ . (variable_declarator) .) @wrapper
(variable_declaration . (variable_declarator) .) @wrapper
(expression_statement (assignment_expression)) @wrapper

(function_declaration name: (_) @name body: (_) @body) @definition.function
(generator_function_declaration name: (_) @name body: (_) @body) @definition.function
(method_definition name: (_) @name body: (_) @body) @definition.function
(class_declaration name: (_) @name body: (_) @members) @definition.class
(class_static_block body: (_) @body)

[(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]

(variable_declarator name: (identifier) @name) @definition.variable
(variable_declarator name: (identifier) value: (_) @value @members)
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function body: (_) @body)
          (function_expression body: (_) @body)
          (generator_function body: (_) @body)]) @definition.function
(variable_declarator name: (identifier) @name value: (class)) @definition.class

(pair
  key: (_) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.function
(assignment_expression
  left: (_) @name
  right: [(arrow_function body: (_) @body)
          (function_expression body: (_) @body)
          (generator_function body: (_) @body)]) @definition.function
(assignment_expression left: (_) @name right: (class body: (_) @members)) @definition.class
(assignment_expression left: (member_expression) @name right: (_) @members) @definition.variable
((assignment_expression left: (_) @_left right: (_) @value) (#not-eq? @_left "module.exports"))

(export_statement
  "default" @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.function
(export_statement "default" @name value: (class body: (_) @members)) @definition.class

; A function that is called at once is a module's wrapping, not a body.
(call_expression
  function: (parenthesized_expression
    [(arrow_function body: (statement_block) @members) (function_expression body: (_) @members)]))
(call_expression
  function: (parenthesized_expression (function_expression))
  arguments: (arguments (function_expression body: (_) @members)))
(call_expression function: (function_expression body: (_) @members))
(call_expression
  function: (member_expression object: (parenthesized_expression (function_expression body: (_) @members))))

(import_statement) @keep
((call_expression function: (identifier) @_function) @keep (#eq? @_function "require"))
[(expression_statement) (if_statement) (try_statement) (switch_statement) (return_statement)] @statement
[(for_statement) (for_in_statement) (while_statement) (do_statement) (throw_statement)] @drop
