(function_item name: (_) @name body: (_) @body) @definition.function
(function_signature_item name: (_) @name) @definition.function

(struct_item name: (_) @name) @definition.struct
(struct_item body: (field_declaration_list) @members)
(union_item name: (_) @name body: (_) @members) @definition.union
(enum_item name: (_) @name body: (_) @members) @definition.enum
(enum_variant name: (_) @name) @definition.constant
(field_declaration name: (_) @name) @definition.field
[(type_item name: (_) @name) (associated_type name: (_) @name)] @definition.type
(trait_item name: (_) @name body: (_) @members) @definition.trait

(impl_item
  type: [(type_identifier) @name
         (scoped_type_identifier name: (_) @name)
         (generic_type type: [(type_identifier) @name (scoped_type_identifier name: (_) @name)])
         (reference_type type: (_) @name)
         (dynamic_type trait: (_) @name)
         (abstract_type) @name
         (array_type) @name
         (bounded_type) @name
         (function_type) @name
         (never_type) @name
         (pointer_type) @name
         (primitive_type) @name
         (tuple_type) @name
         (unit_type) @name]
  body: (_) @members) @definition.impl

(mod_item name: (_) @name) @definition.module
(mod_item body: (_) @members)

[(const_item name: (_) @name) (static_item name: (_) @name)] @definition.constant
[(const_item value: (_) @value @members) (static_item value: (_) @value @members)]
(closure_expression body: (_) @body)

(macro_definition name: (_) @name) @definition.macro
(macro_definition (macro_rule right: (_) @value))

; A macro's arguments may define anything, so they stay as they are.
[(macro_invocation) (use_declaration)] @keep
