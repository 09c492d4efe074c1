// Evaluates conditions, and puts them into words.
#include "cldiag/matmul/diagnose/condition.h"

bool atom_holds(Atom atom, Shape shape)
{
    const int64_t x = shape.size[atom.x], y = shape.size[atom.y];
    switch (atom.kind) {
    case ATOM_NONE:
        break;
    case ATOM_MULTIPLE:
        return x % atom.a == 0;
    case ATOM_EQUAL:
        return x == y;
    case ATOM_AT_MOST:
        return x <= atom.a;
    case ATOM_NO_LARGER:
        return x <= y;
    case ATOM_ABOVE:
        return x > atom.a;
    case ATOM_SAME_BLOCKS:
        return ceil_div(x, atom.a) == ceil_div(y, atom.b);
    case ATOM_NO_MORE_BLOCKS:
        return ceil_div(x, atom.a) <= ceil_div(y, atom.b);
    case ATOM_PRODUCT:
        return x * y <= atom.a;
    case ATOM_LAST_START:
        return (x - 1) * y < atom.a;
    case ATOM_BLOCK_PARITY:
        return ceil_div(x, atom.a) % 2 == atom.b;
    case ATOM_NOT_REMAINDER:
        return x % atom.a != atom.b;
    case ATOM_REMAINDER_AT_MOST:
        return x % atom.a <= atom.b;
    }
    return false;
}

unsigned condition_broken(const Condition *condition, Shape shape)
{
    unsigned broken = 0;
    for (int i = 0; i < condition->count; i++) {
        const Atom *atoms = condition->clauses[i].atoms;
        broken |= (unsigned)!(atom_holds(atoms[0], shape) || atom_holds(atoms[1], shape)) << i;
    }
    return broken;
}

const Atom *condition_find(const Condition *condition, AtomKind kind)
{
    for (int i = 0; i < 2 * condition->count; i++)
        if (condition->clauses[i / 2].atoms[i % 2].kind == kind)
            return &condition->clauses[i / 2].atoms[i % 2];
    return NULL;
}

static const char *blocks_text(Arena *arena, Atom atom)
{
    const char x = dim_letter(atom.x), y = dim_letter(atom.y);
    const bool same = atom.kind == ATOM_SAME_BLOCKS;
    if (atom.a != atom.b)
        return arena_printf(arena, "%c has %s %d-blocks %s %c has %d-blocks", x, same ? "as many" : "no more",
                            atom.a, same ? "as" : "than", y, atom.b);
    return same ? arena_printf(arena, "%c and %c have the same number of %d-blocks", x, y, atom.a)
                : arena_printf(arena, "%c has no more %d-blocks than %c", x, atom.a, y);
}

static const char *atom_text(Arena *arena, Atom atom)
{
    const char x = dim_letter(atom.x), y = dim_letter(atom.y);
    switch (atom.kind) {
    case ATOM_NONE:
        break;
    case ATOM_MULTIPLE:
        return arena_printf(arena, "%c is a multiple of %d", x, atom.a);
    case ATOM_EQUAL:
        return arena_printf(arena, "%c equals %c", x, y);
    case ATOM_AT_MOST:
        return arena_printf(arena, "%c is %s%d", x, atom.a == 1 ? "" : "at most ", atom.a);
    case ATOM_NO_LARGER:
        return arena_printf(arena, "%c is at most %c", x, y);
    case ATOM_ABOVE:
        return arena_printf(arena, "%c is at least %d", x, atom.a + 1);
    case ATOM_SAME_BLOCKS:
    case ATOM_NO_MORE_BLOCKS:
        return blocks_text(arena, atom);
    case ATOM_PRODUCT:
        return arena_printf(arena, "%c*%c is at most %d", x, y, atom.a);
    case ATOM_LAST_START:
        return arena_printf(arena, "(%c-1)*%c is below %d", x, y, atom.a);
    case ATOM_BLOCK_PARITY:
        return arena_printf(arena, "%c has an %s number of %d-blocks", x, atom.b ? "odd" : "even", atom.a);
    case ATOM_NOT_REMAINDER:
        return atom.b ? arena_printf(arena, "%c %% %d is not %d", x, atom.a, atom.b)
                      : arena_printf(arena, "%c is not a multiple of %d", x, atom.a);
    case ATOM_REMAINDER_AT_MOST:
        return arena_printf(arena, "%c %% %d is at most %d", x, atom.a, atom.b);
    }
    return "";
}

static bool is_multiple_of(Clause clause, int step)
{
    return clause.atoms[0].kind == ATOM_MULTIPLE && clause.atoms[0].a == step && !clause.atoms[1].kind;
}

// Words clause `index`, and with it any others that ask for the same multiple. Adds them all to *done.
static const char *clause_text(Arena *arena, const Condition *condition, int index, unsigned *done)
{
    const Atom *atoms = condition->clauses[index].atoms;
    if (atoms[1].kind)
        return arena_printf(arena, "%s%s or %s", condition->count > 1 ? "either " : "",
                            atom_text(arena, atoms[0]), atom_text(arena, atoms[1]));
    char letters[MAX_CLAUSES];
    int count = 0;
    for (int i = index; i < condition->count && atoms[0].kind == ATOM_MULTIPLE; i++)
        if (is_multiple_of(condition->clauses[i], atoms[0].a)) {
            letters[count++] = dim_letter(condition->clauses[i].atoms[0].x);
            *done |= 1U << i;
        }
    if (count == 3)
        return arena_printf(arena, "M, K and N are multiples of %d", atoms[0].a);
    if (count == 2)
        return arena_printf(arena, "%c and %c are multiples of %d", letters[0], letters[1], atoms[0].a);
    return atom_text(arena, atoms[0]);
}

const char *condition_text(Arena *arena, const Condition *condition)
{
    const char *text = "";
    unsigned done = 0;
    for (int i = 0; i < condition->count; i++)
        if (!(done & 1U << i))
            text = arena_printf(arena, "%s%s%s", text, i ? ", and " : "",
                                clause_text(arena, condition, i, &done));
    return text;
}
