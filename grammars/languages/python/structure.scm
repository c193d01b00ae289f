(decorated_definition) @wrapper
(function_definition name: (_) @name body: (_) @body) @definition.function
(function_definition body: (block . (expression_statement . (string) .) @doc))
(class_definition name: (_) @name body: (_) @members) @definition.class
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @definition.type

(expression_statement (assignment)) @wrapper
(assignment
  left: [(identifier) @name (pattern_list (identifier) @name) (tuple_pattern (identifier) @name)]) @definition.variable
(assignment right: (assignment) @nested)
((assignment left: (_) @_left right: (_) @value) (#not-eq? @_left "__all__"))
(expression_statement . (string) .) @doc

[(import_statement) (import_from_statement) (future_import_statement)] @keep
[(expression_statement) (assert_statement) (delete_statement) (pass_statement) (raise_statement)] @drop
[(for_statement) (if_statement) (match_statement) (try_statement) (while_statement) (with_statement)] @statement
