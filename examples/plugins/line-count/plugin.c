/* A read-only tool in C99 with no library: its arguments are those of the host's "files.read" service. */
#include <manual_slop/tools.h>
#include <stdio.h>
#include <string.h>

static const char manifest[] = MSLOP_MANIFEST_MARK
    "{\"name\": \"line-count\", \"version\": \"1\", \"description\": \"Counts the lines of a file\"}";

static mslop_bytes text(const char* string) {
    const mslop_bytes bytes = {string, strlen(string)};
    return bytes;
}

static mslop_status list(const mslop_sink* answer) {
    answer->write(answer->context,
                  text("[{\"name\": \"count_lines\", \"description\": \"Count a file's lines.\", \"read_only\": true,"
                       "  \"input_schema\": {\"type\": \"object\", \"required\": [\"path\"],"
                       "                     \"properties\": {\"path\": {\"type\": \"string\"}}}}]"));
    return MSLOP_OK;
}

typedef struct tally {
    unsigned long lines;
    int at_line_start;
    /* The start of what arrived, which is the message if the service fails. */
    char head[256];
    size_t head_size;
} tally;

static void add(void* context, mslop_bytes bytes) {
    tally* seen = context;
    for (size_t at = 0; at < bytes.size; ++at) {
        seen->lines += (unsigned long)seen->at_line_start;
        seen->at_line_start = bytes.data[at] == '\n';
        if (seen->head_size + 1 < sizeof seen->head)
            seen->head[seen->head_size++] = bytes.data[at];
    }
}

static mslop_status count(mslop_bytes tool, mslop_bytes arguments, const mslop_host* host, const mslop_sink* answer) {
    tally seen = {0, 1, {0}, 0};
    const mslop_sink sink = {sizeof sink, &seen, add};
    const mslop_status status = host->call(host->context, text("files.read"), arguments, &sink);
    (void)tool;
    if (status == MSLOP_OK)
        snprintf(seen.head, sizeof seen.head, "%lu lines", seen.lines);
    answer->write(answer->context, text(seen.head));
    return status;
}

static const void* extension(const char* id) {
    static const mslop_tools tools = {sizeof tools, list, count, NULL, NULL};
    return strcmp(id, MSLOP_TOOLS) == 0 ? &tools : NULL;
}

const mslop_plugin* mslop_plugin_entry(void) {
    static const mslop_plugin plugin = {sizeof plugin, MSLOP_ABI_VERSION, {manifest, sizeof manifest - 1}, extension};
    return &plugin;
}
