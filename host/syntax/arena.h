#pragma once

#include <array>
#include <cstddef>
#include <memory_resource>

namespace slop::syntax {

/// The memory of one parse. A tree is millions of small blocks; here they cost a pointer bump and go all at once.
class Arena {
public:
    /// While it lives, tree-sitter allocates from the arena on this thread. What is allocated inside one must not be
    /// freed outside it, nor the reverse.
    class Scope {
    public:
        explicit Scope(Arena& arena);
        ~Scope();
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
    };

    void* allocate(std::size_t size);
    void* reallocate(void* block, std::size_t size);
    void release(void* block);

private:
    std::pmr::monotonic_buffer_resource memory_{std::size_t{64} << 10};
    /// For each size class, a list of released blocks, linked through their first bytes.
    std::array<void*, 96> released_{};
};

} // namespace slop::syntax
