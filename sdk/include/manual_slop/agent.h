/* The launch profile of an agent program that speaks the Agent Client Protocol. The host starts and confines it. */
#ifndef MANUAL_SLOP_AGENT_H
#define MANUAL_SLOP_AGENT_H

#include "plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

#define MSLOP_AGENT "manual-slop.agent/1"

typedef struct mslop_agent {
    uint32_t struct_size;
    /* Required. Answers {label, command, model_option?, models?, env?, pass_env?, home_variable?, auth_method?}.
     * Any thread; it must not block. */
    mslop_status (*describe)(const mslop_sink* answer);
} mslop_agent;

#ifdef __cplusplus
}
#endif
#endif
