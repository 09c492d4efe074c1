// Strings that may be known only in part: kernel sources, names, paths and build options.
#pragma once

#include "ir/ir.h"

typedef struct Text Text;
typedef struct PieceStore PieceStore;

typedef enum { PIECE_BYTES, PIECE_FILE, PIECE_UNKNOWN } PieceKind;

typedef struct {
    PieceKind kind;
    const char *bytes; // of PIECE_BYTES; not terminated
    size_t length;
    const IrNode *literal; // the IR_STRING that `bytes` points into, if any
    const Text *path;      // of PIECE_FILE, which is that file's whole content
} TextPiece;

// Immutable. A NULL text is a wholly unknown one.
struct Text {
    uint32_t count;
    const IrNode *opener; // of the path of a PIECE_FILE: the call that opened the file; may be NULL
    const TextPiece *pieces;
    PieceStore *store; // holds `pieces` at its start
};

const Text *text_of_piece(Arena *arena, TextPiece piece);
// The bytes are not copied.
const Text *text_of_bytes(Arena *arena, const char *bytes, size_t length);
const Text *text_join(Arena *arena, const Text *first, const Text *second);
const Text *text_first_pieces(Arena *arena, const Text *text, uint32_t count);
// The terminated string, or NULL unless every byte is known.
const char *text_known(Arena *arena, const Text *text);
