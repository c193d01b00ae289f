/* Version 1 of the plugin ABI, frozen. Never edit it: plugins built from it must load in every later release. */
#ifndef MANUAL_SLOP_ABI_V1_H
#define MANUAL_SLOP_ABI_V1_H

#include <stddef.h>
#include <stdint.h>

#define MSLOP_ABI_VERSION 1

#ifdef _WIN32
#define MSLOP_EXPORT __declspec(dllexport)
#else
#define MSLOP_EXPORT __attribute__((visibility("default")))
#endif

typedef struct mslop_bytes {
    const char* data;
    size_t size;
} mslop_bytes;

typedef int32_t mslop_status;
#define MSLOP_OK 0
#define MSLOP_ERROR 1

typedef struct mslop_sink {
    uint32_t struct_size;
    void* context;
    void (*write)(void* context, mslop_bytes bytes);
} mslop_sink;

#define MSLOP_MANIFEST_MARK "manual-slop-manifest:"

typedef struct mslop_plugin {
    uint32_t struct_size;
    uint32_t abi_version;
    mslop_bytes manifest;
    const void* (*extension)(const char* id);
} mslop_plugin;

MSLOP_EXPORT const mslop_plugin* mslop_plugin_entry(void);

#define MSLOP_TOOLS "manual-slop.tools/1"

typedef struct mslop_host {
    uint32_t struct_size;
    void* context;
    mslop_status (*call)(void* context, mslop_bytes service, mslop_bytes arguments, const mslop_sink* answer);
    int32_t (*cancelled)(void* context);
} mslop_host;

typedef mslop_status (*mslop_tool_function)(mslop_bytes tool, mslop_bytes arguments, const mslop_host* host,
                                            const mslop_sink* answer);

typedef struct mslop_tools {
    uint32_t struct_size;
    mslop_status (*list)(const mslop_sink* answer);
    mslop_tool_function read;
    mslop_tool_function plan;
    mslop_tool_function invoke;
} mslop_tools;

#define MSLOP_PROVIDER "manual-slop.provider/1"

typedef struct mslop_exchange mslop_exchange;

typedef struct mslop_provider {
    uint32_t struct_size;
    mslop_status (*describe)(const mslop_sink* answer);
    mslop_exchange* (*open)(void);
    mslop_status (*step)(mslop_exchange* exchange, mslop_bytes input, const mslop_sink* answer);
    void (*close)(mslop_exchange* exchange);
} mslop_provider;

#define MSLOP_AGENT "manual-slop.agent/1"

typedef struct mslop_agent {
    uint32_t struct_size;
    mslop_status (*describe)(const mslop_sink* answer);
} mslop_agent;

#endif
