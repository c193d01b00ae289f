// Compiles only while every field of the frozen ABI keeps its place and size in the current headers.
#include <manual_slop/agent.h>
#include <manual_slop/provider.h>
#include <manual_slop/tools.h>
#include <type_traits>

// A changed constant is a redefinition, which is a warning and, in CI, an error.
namespace v1 {
#include "abi_v1/manual_slop/tools.h"
}

template <class Function>
constexpr int arity = -1;
template <class Answer, class... Parameters>
constexpr int arity<Answer (*)(Parameters...)> = sizeof...(Parameters);

#define SAME_FIELD(type, field)                                                                                        \
    static_assert(offsetof(type, field) == offsetof(v1::type, field) &&                                                \
                  sizeof(type::field) == sizeof(v1::type::field) &&                                                    \
                  arity<decltype(type::field)> == arity<decltype(v1::type::field)>)

static_assert(sizeof(mslop_bytes) == sizeof(v1::mslop_bytes), "It is passed by value, so it can never grow");
static_assert(std::is_same_v<mslop_status, v1::mslop_status>);
SAME_FIELD(mslop_bytes, data);
SAME_FIELD(mslop_bytes, size);
SAME_FIELD(mslop_sink, struct_size);
SAME_FIELD(mslop_sink, context);
SAME_FIELD(mslop_sink, write);
SAME_FIELD(mslop_plugin, struct_size);
SAME_FIELD(mslop_plugin, abi_version);
SAME_FIELD(mslop_plugin, manifest);
SAME_FIELD(mslop_plugin, extension);
SAME_FIELD(mslop_host, struct_size);
SAME_FIELD(mslop_host, context);
SAME_FIELD(mslop_host, call);
SAME_FIELD(mslop_host, cancelled);
SAME_FIELD(mslop_tools, struct_size);
SAME_FIELD(mslop_tools, list);
SAME_FIELD(mslop_tools, read);
SAME_FIELD(mslop_tools, plan);
SAME_FIELD(mslop_tools, invoke);
SAME_FIELD(mslop_provider, struct_size);
SAME_FIELD(mslop_provider, describe);
SAME_FIELD(mslop_provider, open);
SAME_FIELD(mslop_provider, step);
SAME_FIELD(mslop_provider, close);
SAME_FIELD(mslop_agent, struct_size);
SAME_FIELD(mslop_agent, describe);
