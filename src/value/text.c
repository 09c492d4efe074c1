// Texts are arrays of pieces, which a join copies.
#include "value/text.h"

#include <string.h>

// A string built in a loop must not grow without bound.
enum { MAX_PIECES = 4096 };

static Text *new_text(Arena *arena, uint32_t count)
{
    Text *text = arena_alloc(arena, sizeof *text + count * sizeof(TextPiece));
    text->count = count;
    return text;
}

const Text *text_of_piece(Arena *arena, TextPiece piece)
{
    Text *text = new_text(arena, 1);
    text->pieces[0] = piece;
    return text;
}

const Text *text_of_bytes(Arena *arena, const char *bytes, size_t length)
{
    return length ? text_of_piece(arena, (TextPiece){PIECE_BYTES, bytes, length}) : new_text(arena, 0);
}

const Text *text_join(Arena *arena, const Text *first, const Text *second)
{
    first = first ? first : text_of_piece(arena, (TextPiece){PIECE_UNKNOWN});
    second = second ? second : text_of_piece(arena, (TextPiece){PIECE_UNKNOWN});
    if (first->count + second->count > MAX_PIECES)
        return NULL;
    Text *joined = new_text(arena, first->count + second->count);
    memcpy(joined->pieces, first->pieces, first->count * sizeof(TextPiece));
    memcpy(joined->pieces + first->count, second->pieces, second->count * sizeof(TextPiece));
    return joined;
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
