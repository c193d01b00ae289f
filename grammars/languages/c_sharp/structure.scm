(file_scoped_namespace_declaration name: (_) @package) @keep
(using_directive) @keep
(namespace_declaration name: (_) @name body: (_) @members) @definition.namespace

(class_declaration name: (_) @name) @definition.class
(struct_declaration name: (_) @name) @definition.struct
(record_declaration name: (_) @name) @definition.record
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(delegate_declaration name: (_) @name) @definition.type
[(class_declaration body: (_) @members)
 (struct_declaration body: (_) @members)
 (record_declaration body: (_) @members)
 (interface_declaration body: (_) @members)
 (enum_declaration body: (_) @members)]

[(method_declaration name: (_) @name)
 (constructor_declaration name: (_) @name)
 (destructor_declaration "~" @name name: (_) @name.end)
 (operator_declaration "operator" @name operator: _ @name.end)
 (conversion_operator_declaration "operator" @name type: (_) @name.end)
 (local_function_statement name: (_) @name)] @definition.function
[(method_declaration body: [(block) @body (arrow_expression_clause (_) @body)])
 (constructor_declaration body: [(block) @body (arrow_expression_clause (_) @body)])
 (destructor_declaration body: [(block) @body (arrow_expression_clause (_) @body)])
 (operator_declaration body: [(block) @body (arrow_expression_clause (_) @body)])
 (conversion_operator_declaration body: [(block) @body (arrow_expression_clause (_) @body)])
 (local_function_statement body: [(block) @body (arrow_expression_clause (_) @body)])
 (accessor_declaration body: [(block) @body (arrow_expression_clause (_) @body)])
 (lambda_expression body: (_) @body)]

[(property_declaration name: (_) @name)
 (event_declaration name: (_) @name)
 (indexer_declaration "this" @name)] @definition.property
[(property_declaration accessors: (_) @members)
 (event_declaration accessors: (_) @members)
 (indexer_declaration accessors: (_) @members)
 (property_declaration value: (arrow_expression_clause (_) @body))
 (indexer_declaration value: (arrow_expression_clause (_) @body))
 (property_declaration "=" value: (_) @value)]

[(field_declaration (variable_declaration (variable_declarator name: (_) @name)))
 (event_field_declaration (variable_declaration (variable_declarator name: (_) @name)))] @definition.field
(field_declaration (variable_declaration (variable_declarator "=" (_) @value @members)))
(enum_member_declaration name: (_) @name) @definition.constant

(global_statement) @statement
