(package_clause (package_identifier) @package) @keep
(import_declaration) @keep

(function_declaration name: (_) @name) @definition.function
(method_declaration
  receiver: (parameter_list
    (parameter_declaration
      type: [(type_identifier) @owner
             (generic_type type: (_) @owner)
             (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])])))
(method_declaration name: (_) @name) @definition.function
[(function_declaration body: (_) @body) (method_declaration body: (_) @body) (func_literal body: (_) @body)]

([(type_declaration) (const_declaration) (var_declaration)] @wrapper (#not-match? @wrapper "^\\w+\\s*\\("))

[(type_spec name: (_) @name) (type_alias name: (_) @name)] @definition.type
(type_spec type: [(struct_type (field_declaration_list) @members) (interface_type) @members])
(field_declaration (field_identifier) @name) @definition.field
(method_elem name: (_) @name) @definition.function

(const_spec (identifier) @name) @definition.constant
(var_spec (identifier) @name) @definition.variable
[(const_spec value: (_) @value) (var_spec value: (_) @value @members)]
(composite_literal type: (_) body: (_) @members)
