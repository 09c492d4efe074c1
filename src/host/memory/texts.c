// A string is one cell at its first byte, however long it is.
#include "host/memory/texts.h"

#include "host/interpret/symbols.h"
#include "host/memory/join.h"
#include "host/memory/memory.h"

#include <inttypes.h>
#include <string.h>

const Text *text_of_literal(Machine *m, const IrNode *literal)
{
    const char *bytes = literal->string->bytes, *gap = strstr(bytes, IR_MISSING_TEXT);
    const Text *text = text_of_piece(
        &m->arena, (TextPiece){PIECE_BYTES, bytes, gap ? (size_t)(gap - bytes) : strlen(bytes), literal});
    while (gap) {
        bytes = gap + strlen(IR_MISSING_TEXT);
        gap = strstr(bytes, IR_MISSING_TEXT);
        TextPiece piece = {PIECE_BYTES, bytes, gap ? (size_t)(gap - bytes) : strlen(bytes), literal};
        text = text_join(&m->arena, text_join(&m->arena, text, NULL), text_of_piece(&m->arena, piece));
    }
    return text;
}

const Text *text_of_file(Machine *m, const Text *path)
{
    return text_of_piece(&m->arena, (TextPiece){PIECE_FILE, .path = path});
}

const Text *text_of_integer(Machine *m, Value value)
{
    int64_t constant;
    if (!value_constant(value, &constant))
        return NULL;
    const char *digits = arena_printf(&m->arena, "%" PRId64, constant);
    return text_of_bytes(&m->arena, digits, strlen(digits));
}

bool holds_file(const Text *text)
{
    for (uint32_t i = 0; text && i < text->count; i++)
        if (text->pieces[i].kind == PIECE_FILE)
            return true;
    return false;
}

bool names_kernel_file(const Text *text)
{
    static const char *const endings[] = {".cl", ".ocl", ".clc", ".opencl"};
    const TextPiece *last = text && text->count ? &text->pieces[text->count - 1] : NULL;
    for (size_t i = 0; last && last->kind == PIECE_BYTES && i < G_N_ELEMENTS(endings); i++) {
        size_t length = strlen(endings[i]);
        if (last->length >= length && memcmp(last->bytes + last->length - length, endings[i], length) == 0)
            return true;
    }
    return false;
}

// The bytes that are known before the first piece that is not.
static int64_t known_length(const Text *text, bool *is_whole)
{
    int64_t length = 0;
    uint32_t i = 0;
    for (; text && i < text->count && text->pieces[i].kind == PIECE_BYTES; i++)
        length += (int64_t)text->pieces[i].length;
    *is_whole = text && i == text->count;
    return length;
}

Number text_length(Machine *m, const Text *text)
{
    bool is_whole;
    int64_t length = known_length(text, &is_whole);
    if (is_whole)
        return number_of(length);
    return text ? opaque_result(m, (Opaque){OPAQUE_LENGTH, number_of((intptr_t)text)}, FREEDOM_GUESS,
                                interval_from(length))
                : fresh_at_least(m, 0);
}

Number text_identity(Machine *m, Value pointer)
{
    const char *known = text_known(&m->arena, text_at(m, pointer));
    if (known || pointer.kind != VALUE_POINTER)
        return known ? number_of(g_str_hash(known)) : fresh_number(m);
    const HostBlock *block = pointer.block;
    Opaque string = {OPAQUE_STRING, number_of((int64_t)hash_mix((uintptr_t)block, block->writes)),
                     pointer.number};
    return opaque_result(m, string,
                         block->writes ? FREEDOM_GUESS : MAX(block->contents->freedom, FREEDOM_LATENT),
                         ANY_INTEGER);
}

// The bytes from `begin` up to `end`, which lie within the known length. INT64_MAX means all the rest.
static const Text *slice(Machine *m, const Text *text, int64_t begin, int64_t end)
{
    const Text *part = text_of_bytes(&m->arena, "", 0);
    for (uint32_t i = 0; i < text->count && end > 0; i++) {
        TextPiece piece = text->pieces[i];
        if (piece.kind == PIECE_BYTES) {
            int64_t length = (int64_t)piece.length, skipped = MIN(begin, length);
            piece.bytes += skipped;
            piece.length = MIN(end, length) - skipped;
            begin -= skipped;
            end -= length;
        }
        if (piece.kind != PIECE_BYTES || piece.length)
            part = text_join(&m->arena, part, text_of_piece(&m->arena, piece));
    }
    return part;
}

const Text *text_prefix(Machine *m, const Text *text, Number length)
{
    bool is_whole;
    int64_t known = known_length(text, &is_whole);
    return text && !length.sum && length.constant <= known ? slice(m, text, 0, length.constant) : text;
}

// The string that the pointer points into or just past. A symbolic offset means the end of one.
static const Cell *string_around(Value pointer)
{
    const struct Contents *contents = pointer.block->contents;
    const Cell *nearest = NULL;
    for (uint32_t i = 0; i < contents->cells.count; i++) {
        const Cell *cell = &contents->cells.items[i];
        if (cell->is_text && number_equal(cell->offset, pointer.number))
            return cell;
        if (cell->is_text && !cell->offset.sum && cell->offset.constant <= pointer.number.constant &&
            (!nearest || cell->offset.constant > nearest->offset.constant))
            nearest = cell;
    }
    if (!nearest)
        return NULL;
    Extent array = array_around(pointer.block->type, nearest->offset.constant, 1);
    return pointer.number.constant < array.end ? nearest : NULL;
}

const Text *text_at(Machine *m, Value pointer)
{
    if (pointer.kind != VALUE_POINTER)
        return NULL;
    const Cell *cell = string_around(pointer);
    if (!cell) {
        const Cell *first = cell_at(pointer);
        bool is_empty =
            first ? value_is_null(first->value)
                  : !pointer.number.sum && fill_at(pointer.block, pointer.number.constant) == FILL_ZERO;
        return is_empty && pointer.pointee && pointer.pointee->size == 1 ? text_of_bytes(&m->arena, "", 0)
                                                                         : NULL;
    }
    Number skipped = number_sub(pointer.number, cell->offset);
    bool is_whole;
    if (number_is(skipped, 0))
        return cell->text;
    if (skipped.sum || skipped.constant > known_length(cell->text, &is_whole))
        return NULL;
    return slice(m, cell->text, skipped.constant, INT64_MAX);
}

static bool extends(const Text *text, const Text *start)
{
    return start && start->count && start->count < text->count &&
           start->pieces[0].bytes == text->pieces[0].bytes;
}

// A widened pass that appends stands for any number of passes that do.
static void replace_text(Machine *m, HostBlock *block, Number offset, const Text *text)
{
    Value start = {VALUE_POINTER, .number = offset, .block = block, .pointee = &(IrType){.size = 1}};
    const Cell *cell = cell_at(start);
    bool was_unset = !cell && fill_at(block, offset.constant) == FILL_UNSET;
    // A buffer that is used again holds a piece of the file that is being read now, not of the last one.
    bool is_refilled = m->loops.depth && text && text->count == 1 && holds_file(text);
    if (is_weak(m, block) && !was_unset && !is_refilled)
        text = join_texts(m, text_at(m, start), text);
    else if (block->contents->serial < m->loops.widened_since && text && !holds_file(text) &&
             extends(text, text_at(m, start)))
        text = text_join(&m->arena, text, NULL);
    put_cell(m, block, (Cell){offset, 1, .is_text = true, .text = text}, NULL);
}

void put_text(Machine *m, Value pointer, const Text *text, const IrNode *at)
{
    if (pointer.kind != VALUE_POINTER)
        return;
    touch(m, pointer, number_unknown(), true, at);
    const Cell *cell = string_around(pointer);
    if (!cell || number_equal(cell->offset, pointer.number)) {
        bool starts_file = !cell && pointer.number.sum && holds_file(text);
        replace_text(m, pointer.block, starts_file ? number_of(pointer.number.constant) : pointer.number,
                     text);
        return;
    }
    Number kept = number_sub(pointer.number, cell->offset);
    bool is_whole;
    int64_t known = known_length(cell->text, &is_whole);
    const Text *start = text_prefix(m, cell->text, kept);
    if (is_whole && !number_exceeds(number_of(known + 1), kept))
        start = text_join(&m->arena, start, NULL);
    replace_text(m, pointer.block, cell->offset, text_join(&m->arena, start, text));
}

void forget_text_from(Machine *m, Value pointer)
{
    if (pointer.kind != VALUE_POINTER || number_is(pointer.number, 0) ||
        (pointer.pointee && pointer.pointee->size > 1))
        return;
    const Cell *cell = string_around(pointer);
    if (cell && cell->text && !holds_file(cell->text))
        put_text(m, pointer, NULL, NULL);
}

Value text_value(Machine *m, const Text *text, BlockKind kind)
{
    HostBlock *block = block_new(m, kind, number_unknown(), NULL, FILL_UNKNOWN);
    put_cell(m, block, (Cell){.size = 1, .is_text = true, .text = text}, NULL);
    return pointer_to(block, NULL);
}

bool store_character(Machine *m, Value pointer, Value character, const IrNode *at)
{
    const Cell *cell = pointer.kind == VALUE_POINTER ? string_around(pointer) : NULL;
    if (!cell)
        return false;
    touch(m, pointer, number_of(1), true, at);
    Number index = number_sub(pointer.number, cell->offset);
    if (value_is_null(character))
        replace_text(m, pointer.block, cell->offset, text_prefix(m, cell->text, index));
    else if (!holds_file(cell->text))
        replace_text(m, pointer.block, cell->offset, NULL);
    return true;
}
