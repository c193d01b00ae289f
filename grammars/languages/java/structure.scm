(package_declaration [(identifier) (scoped_identifier)] @package) @keep
(import_declaration) @keep

(class_declaration name: (_) @name body: (_) @members) @definition.class
(record_declaration name: (_) @name body: (_) @members) @definition.record
(enum_declaration name: (_) @name body: (_) @members) @definition.enum
[(interface_declaration name: (_) @name body: (_) @members)
 (annotation_type_declaration name: (_) @name body: (_) @members)] @definition.interface

[(method_declaration name: (_) @name)
 (annotation_type_element_declaration name: (_) @name)
 (constructor_declaration name: (_) @name body: (_) @body)
 (compact_constructor_declaration name: (_) @name body: (_) @body)] @definition.function
[(method_declaration body: (_) @body) (lambda_expression body: (_) @body) (static_initializer (block) @body)]
(block) @drop

[(field_declaration declarator: (_ name: (_) @name)) (constant_declaration declarator: (_ name: (_) @name))] @definition.field
[(field_declaration declarator: (_ value: (_) @value @members))
 (constant_declaration declarator: (_ value: (_) @value @members))]
(enum_constant name: (_) @name) @definition.constant
(enum_constant [(argument_list) (class_body)] @members)
