/* The entry point of a Manual Slop plugin, and the types that every extension shares.
 *
 * Every struct starts with its size. Fields are only ever appended, and a reader treats a field past
 * `struct_size` as zero. Payloads are UTF-8 JSON unless a function says otherwise. */
#ifndef MANUAL_SLOP_PLUGIN_H
#define MANUAL_SLOP_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MSLOP_ABI_VERSION 1

#ifdef _WIN32
#define MSLOP_EXPORT __declspec(dllexport)
#else
#define MSLOP_EXPORT __attribute__((visibility("default")))
#endif

/* Borrowed bytes with no terminator. As an argument they live until the function returns. */
typedef struct mslop_bytes {
    const char* data;
    size_t size;
} mslop_bytes;

/* With MSLOP_ERROR, what was written to the sink is a plain-text message that names the cause. */
typedef int32_t mslop_status;
#define MSLOP_OK 0
#define MSLOP_ERROR 1

/* Collects a function's answer; writes are copied and joined.
 * Usable on the calling thread until the function that received it returns. */
typedef struct mslop_sink {
    uint32_t struct_size;
    void* context;
    void (*write)(void* context, mslop_bytes bytes);
} mslop_sink;

/* A manifest is one string literal, this mark and then {name, version, description, permissions?}, so that the host
 * can find it in the library's file and show it to the user before any of the plugin's code runs. */
#define MSLOP_MANIFEST_MARK "manual-slop-manifest:"

typedef struct mslop_plugin {
    uint32_t struct_size;
    uint32_t abi_version; /* MSLOP_ABI_VERSION */
    /* With its mark. Lives as long as the process: a plugin is never unloaded. */
    mslop_bytes manifest;
    /* The extension with this id, such as MSLOP_TOOLS, or NULL. Any thread; the answer lives as long as the process. */
    const void* (*extension)(const char* id);
} mslop_plugin;

/* The one exported symbol. Called once, on any thread; it must not block. */
MSLOP_EXPORT const mslop_plugin* mslop_plugin_entry(void);

#ifdef __cplusplus
}
#endif
#endif
