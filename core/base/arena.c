#include "core/base/arena.h"

#include "core/base/mem.h"

#include <string.h>

enum { BLOCK_WORDS = 8 * 1024 };

struct arena_block {
    struct arena_block *older;
    size_t used;
    size_t capacity;
    uint64_t words[];
};

void *arena_alloc(arena *a, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / 2 / size) {
        abort();
    }

    const size_t words = (count * size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    struct arena_block *block = a->newest;
    if (!block || block->capacity - block->used < words) {
        const size_t capacity = MAX_OF(words, BLOCK_WORDS);
        block = mem_alloc(1, sizeof *block + capacity * sizeof(uint64_t));
        block->capacity = capacity;
        block->older = a->newest;
        a->newest = block;
    }

    block->used += words;
    return block->words + block->used - words;
}

const char *arena_copy(arena *a, slice text)
{
    return text.size ? memcpy(arena_alloc(a, text.size + 1, 1), text.data, text.size) : "";
}

const char *arena_strdup(arena *a, const char *text)
{
    return text ? arena_copy(a, slice_of(text)) : NULL;
}

void arena_free(arena *a)
{
    while (a->newest) {
        struct arena_block *older = a->newest->older;
        free(a->newest);
        a->newest = older;
    }
}

const char *arena_printf(arena *memory, const char *format, ...)
{
    buf text = {0};
    BUF_PRINTF_REST(&text, format);
    const char *kept = arena_copy(memory, buf_slice(&text));
    buf_free(&text);
    return kept;
}

const char *arena_take_buf(arena *memory, buf *text)
{
    const char *kept = text->size ? arena_copy(memory, buf_slice(text)) : NULL;
    buf_free(text);
    return kept;
}
