#include "syntax/index.h"

namespace slop::syntax {

struct Index::State {};

Index::Index(const fs::path&) : state_(std::make_unique<State>()) {}

Index::~Index() = default;

} // namespace slop::syntax
