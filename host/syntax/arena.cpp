#include "syntax/arena.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <tree_sitter/api.h>

namespace slop::syntax {
namespace {

thread_local Arena* current_arena = nullptr;

// Small blocks grow in steps and larger ones by doubling. Each is preceded by its capacity.
constexpr std::size_t block_step = 16;
constexpr std::size_t small_block = 512;

std::size_t capacityFor(std::size_t size) {
    return size <= small_block ? std::max(block_step, (size + block_step - 1) & ~(block_step - 1))
                               : std::bit_ceil(size);
}

std::size_t sizeClass(std::size_t capacity) {
    return capacity <= small_block ? capacity / block_step : small_block / block_step + std::countr_zero(capacity);
}

std::size_t capacityOf(void* block) {
    return static_cast<std::size_t*>(block)[-1];
}

void* allocateHook(std::size_t size) {
    return current_arena ? current_arena->allocate(size) : std::malloc(size);
}

void* zeroedHook(std::size_t count, std::size_t size) {
    return current_arena ? std::memset(current_arena->allocate(count * size), 0, count * size)
                         : std::calloc(count, size);
}

void* reallocateHook(void* block, std::size_t size) {
    return current_arena ? current_arena->reallocate(block, size) : std::realloc(block, size);
}

void releaseHook(void* block) {
    if (current_arena)
        current_arena->release(block);
    else
        std::free(block);
}

[[maybe_unused]] const bool hooks_installed =
    (ts_set_allocator(allocateHook, zeroedHook, reallocateHook, releaseHook), true);

} // namespace

Arena::Scope::Scope(Arena& arena) {
    current_arena = &arena;
}

Arena::Scope::~Scope() {
    current_arena = nullptr;
}

void* Arena::allocate(std::size_t size) {
    const std::size_t capacity = capacityFor(size);
    void*& first = released_[sizeClass(capacity)];
    if (void* block = first) {
        first = *static_cast<void**>(block);
        return block;
    }
    auto* header = static_cast<std::size_t*>(memory_.allocate(sizeof(std::size_t) + capacity, alignof(std::size_t)));
    *header = capacity;
    return header + 1;
}

void* Arena::reallocate(void* block, std::size_t size) {
    if (!block)
        return allocate(size);
    if (size <= capacityOf(block))
        return block;
    void* moved = std::memcpy(allocate(size), block, capacityOf(block));
    release(block);
    return moved;
}

void Arena::release(void* block) {
    if (!block)
        return;
    void*& first = released_[sizeClass(capacityOf(block))];
    *static_cast<void**>(block) = first;
    first = block;
}

} // namespace slop::syntax
