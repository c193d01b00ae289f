; Macros and includes are read before the parse.

(function_definition declarator: (_) @declarator) @definition.function
(function_definition body: (_) @body)
(compound_statement) @body

(declaration declarator: (_) @declarator) @definition.variable
(declaration declarator: (init_declarator value: (_) @value @members))
(field_declaration declarator: (_) @declarator) @definition.field
(type_definition declarator: (_) @declarator) @definition.type

; A type that is defined inside another declaration stands beside it if it has a name of its own.
(declaration type: (_ name: (_) body: (_)) @nested)
(field_declaration type: (_ name: (_) body: (_)) @nested)
(type_definition type: (_ name: (_) body: (_)) @nested)
(declaration type: (_ !name body: (_) @members))
(field_declaration type: (_ !name body: (_) @members))
(type_definition type: (_ !name body: (_) @members))

(struct_specifier name: (_) @name body: (_) @members) @definition.struct
(union_specifier name: (_) @name body: (_) @members) @definition.union
(enum_specifier name: (_) @name body: (_) @members) @definition.enum
(enumerator name: (_) @name) @definition.constant
