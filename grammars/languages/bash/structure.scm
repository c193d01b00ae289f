(function_definition name: (_) @name body: (_) @body) @definition.function

(declaration_command . (variable_assignment) .) @wrapper
(variable_assignment name: (variable_name) @name) @definition.variable
(variable_assignment value: (_) @value)

((command name: (_) @_command) @keep (#any-of? @_command "source" "."))
[(command) (pipeline) (test_command) (unset_command)] @drop
[(case_statement) (c_style_for_statement) (for_statement) (if_statement) (while_statement)
 (list) (negated_command) (redirected_statement) (subshell)] @statement
