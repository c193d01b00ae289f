#include "store/store.h"
#include "runtime/host.h"

namespace slop::runtime {
namespace {

const PartFactory<store::Store> store_part{[](Host& host) {
    auto store = std::make_unique<store::Store>(host.project());
    QObject::connect(&host, &Host::closing, [store = store.get()] { store->drain(); });
    return store;
}};

} // namespace
} // namespace slop::runtime
