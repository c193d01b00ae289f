(import_require_clause source: (_) @import)
