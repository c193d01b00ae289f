#include "tools.h"

namespace files {
namespace {

/// Arguments named *_line are whole numbers, and the others strings.
Json inputSchema(const std::vector<std::string>& required, const std::vector<std::string>& optional = {}) {
    Json schema{{"type", "object"}, {"required", required}};
    for (const auto* names : {&required, &optional})
        for (const std::string& name : *names)
            schema["properties"][name]["type"] = name.ends_with("_line") ? "integer" : "string";
    return schema;
}

std::vector<mslop::Tool> makeTools() {
    return {
        {"read_file",
         "Read a text file, or a range of its lines. Each line comes after its number and a tab, which are not in the "
         "file.",
         inputSchema({"path"}, {"start_line", "end_line"}), readFile},
        {"list_directory", "List a folder; \".\" is the project.", inputSchema({"path"}), listDirectory},
        {"find_files", "List files by glob, such as src/**/*.{h,cpp}. A glob with no slash matches in every folder.",
         inputSchema({"glob"}), findFiles},
        {"search_files",
         "Find the lines that match an RE2 regex; (?i) ignores case. `glob` narrows it to a file, folder or glob.",
         inputSchema({"pattern"}, {"glob"}), searchFiles},
        {.name = "write_file",
         .description =
             "Create a file, with its folders, or replace all of one. To change part of a file, use edit_file.",
         .input_schema = inputSchema({"path", "content"}),
         .plan = planWrite},
        {.name = "edit_file",
         .description = "Replace old_text, which must occur exactly once, whitespace included.",
         .input_schema = inputSchema({"path", "old_text", "new_text"}),
         .plan = planEdit},
        {.name = "set_file_slice",
         .description = "Replace lines start_line to end_line, both included. end_line = start_line - 1 inserts. "
                        "Earlier edits shift the numbers.",
         .input_schema = inputSchema({"path", "start_line", "end_line", "new_content"}),
         .plan = planSlice},
        {.name = "delete_file",
         .description = "Delete a file.",
         .input_schema = inputSchema({"path"}),
         .plan = planDelete},
        {.name = "move_file",
         .description = "Move or rename a file to a path that is free.",
         .input_schema = inputSchema({"from", "to"}),
         .plan = planMove},
    };
}

} // namespace
} // namespace files

MSLOP_PLUGIN(
    R"({"name": "files", "version": "1.0", "description": "Read, find, search and edit the files of a project"})",
    mslop::Tools<files::makeTools>)
