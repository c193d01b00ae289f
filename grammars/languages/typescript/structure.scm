(ambient_declaration) @wrapper

(abstract_class_declaration name: (_) @name body: (_) @members) @definition.class
(interface_declaration name: (_) @name body: (_) @members) @definition.interface
(enum_declaration name: (_) @name body: (_) @members) @definition.enum
(enum_assignment name: (_) @name) @definition.constant
(enum_body name: (_) @item.constant)
(type_alias_declaration name: (_) @name) @definition.type
(type_alias_declaration value: (object_type) @members)
[(internal_module name: (_) @name body: (_) @members) (module name: (_) @name body: (_) @members)] @definition.namespace

[(function_signature name: (_) @name)
 (method_signature name: (_) @name)
 (abstract_method_signature name: (_) @name)] @definition.function
(property_signature name: (_) @name) @definition.field

(public_field_definition name: (_) @name) @definition.field
(public_field_definition value: (_) @value @members)
(public_field_definition
  name: (_) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.function

; Properties in these describe a value; they define nothing.
[(type_annotation) (type_arguments) (type_parameters)] @opaque
