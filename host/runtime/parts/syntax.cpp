#include "runtime/host.h"
#include "syntax/index.h"

namespace slop::runtime {
namespace {

const PartFactory<syntax::Index> index_part{[](Host& host) { return std::make_unique<syntax::Index>(host.project()); }};

} // namespace
} // namespace slop::runtime
