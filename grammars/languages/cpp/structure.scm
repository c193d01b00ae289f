(template_declaration) @wrapper
(friend_declaration) @wrapper
(linkage_specification body: [(declaration) (function_definition)]) @wrapper

(namespace_definition name: (_) @name body: (_) @members) @definition.namespace
(namespace_alias_definition name: (_) @name) @definition.namespace
(class_specifier name: (_) @name body: (_) @members) @definition.class
(alias_declaration name: (_) @name) @definition.type
(concept_definition name: (_) @name) @definition.concept

(field_declaration default_value: (_) @value @members)
(lambda_expression body: (_) @body)
