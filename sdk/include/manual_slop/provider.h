/* A model provider: a step machine that does no I/O. The host owns sockets, framing, retries, logging and keys. */
#ifndef MANUAL_SLOP_PROVIDER_H
#define MANUAL_SLOP_PROVIDER_H

#include "plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

#define MSLOP_PROVIDER "manual-slop.provider/1"

/* The state of one task, such as one reply. It is used by one thread at a time, not always the same one. */
typedef struct mslop_exchange mslop_exchange;

/* All four are required, may run on any thread, and must not block. */
typedef struct mslop_provider {
    uint32_t struct_size;
    /* Answers the provider's defaults, key variables and options (schemas/provider-description.json). */
    mslop_status (*describe)(const mslop_sink* answer);
    /* NULL on failure. */
    mslop_exchange* (*open)(void);
    /* Takes the task, then what arrives for its request (provider-input.json), and answers provider-output.json. */
    mslop_status (*step)(mslop_exchange* exchange, mslop_bytes input, const mslop_sink* answer);
    /* Called once for each exchange, at any point. */
    void (*close)(mslop_exchange* exchange);
} mslop_provider;

#ifdef __cplusplus
}
#endif
#endif
