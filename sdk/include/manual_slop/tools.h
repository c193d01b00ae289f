/* Tools that a model can call. Every function may run on any thread, several at once. */
#ifndef MANUAL_SLOP_TOOLS_H
#define MANUAL_SLOP_TOOLS_H

#include "plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

#define MSLOP_TOOLS "manual-slop.tools/1"

/* A tool's only way to the project. Usable on the calling thread until the function that received it returns. */
typedef struct mslop_host {
    uint32_t struct_size;
    void* context;
    /* Runs a read-only service, such as "files.read", under the host's path policy. */
    mslop_status (*call)(void* context, mslop_bytes service, mslop_bytes arguments, const mslop_sink* answer);
    /* Nonzero once nobody waits for the answer. */
    int32_t (*cancelled)(void* context);
} mslop_host;

/* `arguments` has been checked against the tool's input schema. */
typedef mslop_status (*mslop_tool_function)(mslop_bytes tool, mslop_bytes arguments, const mslop_host* host,
                                            const mslop_sink* answer);

typedef struct mslop_tools {
    uint32_t struct_size;
    /* Required. Answers [{name, description, input_schema, read_only?, aliases?, needs_program?}]. */
    mslop_status (*list)(const mslop_sink* answer);
    /* Runs a read-only tool at once, and answers plain text for the model. */
    mslop_tool_function read;
    /* Answers the [effect] that a mutating tool wants, with no side effects. The host performs them once approved. */
    mslop_tool_function plan;
    /* Runs a call whose plan was the "invoke" effect, once approved, and answers plain text for the model. */
    mslop_tool_function invoke;
} mslop_tools;

#ifdef __cplusplus
}
#endif
#endif
