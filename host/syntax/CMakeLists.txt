add_subdirectory("${PROJECT_SOURCE_DIR}/grammars" "${PROJECT_BINARY_DIR}/grammars")

slop_add_module(syntax slop_workspace slop_tree_sitter)
