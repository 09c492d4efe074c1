// Keeps what two values or texts have in common, and lets go of the rest.
#include "host/memory/join.h"

#include "host/memory/escape.h"
#include "host/memory/memory.h"
#include "host/memory/texts.h"

#include <string.h>

enum { LARGEST_CHOICE = 32 };

// `if (n % step) n += step - n % step` rounds up, and `if (n % step) groups++` makes a quotient's ceiling.
static bool rounds_up(Number plain, Number raised, Number *result)
{
    Number from, step;
    if (number_rounded_up(raised, &from, &step) && number_equal(from, plain)) {
        *result = number_round_up(plain, step);
        return true;
    }
    const Atom *quotient = number_atom(plain);
    if (!quotient || quotient->kind != ATOM_QUOTIENT || !number_is(number_sub(raised, plain), 1))
        return false;
    *result = number_div(number_round_up(quotient->left, quotient->right), quotient->right);
    return true;
}

// A widened pass stands for many, of which a formula could tell only one.
static Number join_numbers(Machine *m, Number when, Number yes, Number no, const IrType *type)
{
    Number result = no;
    if (number_equal(no, yes) || rounds_up(no, yes, &result) || rounds_up(yes, no, &result))
        return result;
    result = m->loops.widened_since ? number_unknown() : number_choice(when, yes, no);
    if (!number_is_unknown(result) && number_size(result) <= LARGEST_CHOICE)
        return result;
    Freedom freedom = MAX(MAX(number_freedom(no), number_freedom(yes)),
                          number_is_unknown(when) ? m->weak.freedom : number_freedom(when));
    Interval either = interval_hull(number_interval(no, NULL), number_interval(yes, NULL));
    return new_symbol(m, MAX(freedom, FREEDOM_LATENT), m->loops.widened_since ? type_interval(type) : either);
}

// A default name or path that the user may override is still one way to run the program.
static Value join_pointers(Machine *m, Value a, Value b, const IrType *type)
{
    if (a.block == b.block) {
        a.number = join_numbers(m, number_unknown(), b.number, a.number, type);
        return a;
    }
    const Text *first = text_at(m, a), *second = text_at(m, b);
    if (!first != !second)
        return first ? a : b;
    invalidate(m, a, MAY_DO_ANYTHING);
    invalidate(m, b, MAY_DO_ANYTHING);
    Value joined = fresh_value(m, type);
    if (joined.kind == VALUE_POINTER)
        joined.block->contents->either = arena_copy(&m->arena, (Value[]){a, b}, 2 * sizeof a);
    return joined;
}

Value join_values(Machine *m, Number when, Value yes, Value no, const IrType *type)
{
    if (no.kind == VALUE_UNSET || yes.kind == VALUE_UNSET)
        return no.kind == VALUE_UNSET ? yes : no;
    if (no.kind == VALUE_INT && yes.kind == VALUE_INT) {
        if (number_equal(no.number, yes.number))
            return yes;
        return value_of_number(join_numbers(m, when, yes.number, no.number, type));
    }
    // A pointer that may be null is null where something failed, and that path ends soon.
    if (value_is_null(no) || value_is_null(yes))
        return value_is_null(no) ? yes : no;
    if (no.kind == VALUE_POINTER && yes.kind == VALUE_POINTER)
        return join_pointers(m, no, yes, type);
    if (no.kind == yes.kind && no.kind != VALUE_RECORD && no.object == yes.object &&
        number_equal(no.number, yes.number))
        return yes;
    invalidate(m, no, MAY_DO_ANYTHING);
    invalidate(m, yes, MAY_DO_ANYTHING);
    return fresh_value(m, type);
}

static bool pieces_equal(const TextPiece *a, const TextPiece *b)
{
    if (a->kind != b->kind || a->kind == PIECE_UNKNOWN)
        return false;
    return a->kind == PIECE_FILE ? a->path == b->path
                                 : a->length == b->length && memcmp(a->bytes, b->bytes, a->length) == 0;
}

static bool has_piece(const Text *text, const TextPiece *piece)
{
    for (uint32_t i = 0; text && i < text->count; i++)
        if (pieces_equal(&text->pieces[i], piece))
            return true;
    return false;
}

// Whether `after` has every file that `before` has, and another.
static bool adds_file(const Text *before, const Text *after)
{
    for (uint32_t i = 0; before && i < before->count; i++)
        if (before->pieces[i].kind == PIECE_FILE && !has_piece(after, &before->pieces[i]))
            return false;
    for (uint32_t i = 0; after && i < after->count; i++)
        if (after->pieces[i].kind == PIECE_FILE && !has_piece(before, &after->pieces[i]))
            return true;
    return false;
}

const Text *join_texts(Machine *m, const Text *before, const Text *after)
{
    // A loop that reads a file piece by piece ends with all of it, once.
    if (adds_file(before, after))
        return after;
    if (holds_file(before))
        return before;
    if (!before || !after)
        return NULL;
    uint32_t shared = 0;
    for (; shared < MIN(before->count, after->count); shared++) {
        const TextPiece *a = &before->pieces[shared], *b = &after->pieces[shared];
        if (!pieces_equal(a, b) && (a->kind != PIECE_UNKNOWN || b->kind != PIECE_UNKNOWN))
            break;
    }
    const Text *common = text_first_pieces(&m->arena, before, shared);
    if (common->count == MAX(before->count, after->count))
        return common;
    return common->count ? text_join(&m->arena, common, NULL) : NULL;
}
