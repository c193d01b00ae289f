#include "runtime/host.h"
#include "syntax/indexer.h"

namespace slop::runtime {
namespace {

const PartFactory<syntax::Index> index_part{[](Host& host) { return std::make_unique<syntax::Index>(host.project()); }};

const PartFactory<syntax::Indexer> indexer_part{[](Host& host) {
    auto indexer =
        std::make_unique<syntax::Indexer>(host.bus(), host.get<syntax::Index>(), host.get<workspace::Project>());
    QObject::connect(&host, &Host::serving, indexer.get(), &syntax::Indexer::startSoon);
    QObject::connect(&host, &Host::closing, indexer.get(), &syntax::Indexer::stop);
    return indexer;
}};

} // namespace
} // namespace slop::runtime
