// A text shares its pieces with those that continue it, so that appending does not copy.
#include "value/text.h"

#include <string.h>

// A string built in a loop must not grow without bound.
enum { MAX_PIECES = 4096 };

struct PieceStore {
    uint32_t used, capacity;
    TextPiece pieces[];
};

static PieceStore *new_store(Arena *arena, uint32_t capacity)
{
    PieceStore *store = arena_alloc(arena, sizeof *store + capacity * sizeof(TextPiece));
    store->capacity = capacity;
    return store;
}

static void append(PieceStore *store, const TextPiece *pieces, uint32_t count)
{
    memcpy(store->pieces + store->used, pieces, count * sizeof *pieces);
    store->used += count;
}

static const Text *new_text(Arena *arena, PieceStore *store, uint32_t count)
{
    Text text = {count, .pieces = store->pieces, .store = store};
    return arena_copy(arena, &text, sizeof text);
}

const Text *text_of_piece(Arena *arena, TextPiece piece)
{
    PieceStore *store = new_store(arena, 1);
    append(store, &piece, 1);
    return new_text(arena, store, 1);
}

const Text *text_of_bytes(Arena *arena, const char *bytes, size_t length)
{
    return length ? text_of_piece(arena, (TextPiece){PIECE_BYTES, bytes, length})
                  : new_text(arena, new_store(arena, 0), 0);
}

const Text *text_join(Arena *arena, const Text *first, const Text *second)
{
    first = first ? first : text_of_piece(arena, (TextPiece){PIECE_UNKNOWN});
    second = second ? second : text_of_piece(arena, (TextPiece){PIECE_UNKNOWN});
    uint32_t count = first->count + second->count;
    if (count > MAX_PIECES)
        return NULL;
    PieceStore *store = first->store;
    if (store->used != first->count || store->capacity < count) {
        store = new_store(arena, count + first->count / 2);
        append(store, first->pieces, first->count);
    }
    append(store, second->pieces, second->count);
    return new_text(arena, store, count);
}

const Text *text_first_pieces(Arena *arena, const Text *text, uint32_t count)
{
    return new_text(arena, text->store, count);
}

const char *text_known(Arena *arena, const Text *text)
{
    if (!text)
        return NULL;
    size_t length = 0;
    for (uint32_t i = 0; i < text->count; i++) {
        if (text->pieces[i].kind != PIECE_BYTES)
            return NULL;
        length += text->pieces[i].length;
    }
    char *string = arena_alloc(arena, length + 1), *end = string;
    for (uint32_t i = 0; i < text->count; i++)
        end = mempcpy(end, text->pieces[i].bytes, text->pieces[i].length);
    return string;
}
