// Builds guards, folding what is constant, and evaluates them and formulas under a valuation.
#include "kernel/body/guard.h"

// Divisions share their operands, so a hash function's formula would take exponential time to follow.
enum { LARGEST_GUARD = 256, DEEPEST_DIVISION = 5 };

static const Guard never = {GUARD_NEVER, .size = 1};
static const Guard opaque[] = {{GUARD_OPAQUE, false, .size = 1}, {GUARD_OPAQUE, true, .size = 1}};

const Guard *guard_never(void)
{
    return &never;
}

const Guard *guard_opaque(bool varies)
{
    return &opaque[varies];
}

static bool compare(const Guard *comparison, int64_t left, int64_t right)
{
    return comparison->kind == GUARD_LESS ? left < right : left == right;
}

// A negative operand of an unsigned comparison has wrapped around, at a width that we do not track.
static bool is_decided(const Guard *comparison, Number left, Number right)
{
    return !left.sum && !right.sum &&
           (!comparison->is_unsigned || (left.constant >= 0 && right.constant >= 0));
}

const Guard *guard_compare(Arena *arena, Guard comparison)
{
    if (number_is_unknown(comparison.left) || number_is_unknown(comparison.right))
        return guard_opaque(comparison.varies);
    if (is_decided(&comparison, comparison.left, comparison.right))
        return compare(&comparison, comparison.left.constant, comparison.right.constant) ? NULL : &never;
    comparison.size = 1;
    return arena_copy(arena, &comparison, sizeof comparison);
}

const Guard *guard_not(Arena *arena, const Guard *guard)
{
    if (!guard || guard == &never)
        return guard ? NULL : &never;
    if (guard->kind == GUARD_OPAQUE || guard->kind == GUARD_NOT)
        return guard->kind == GUARD_NOT ? guard->first : guard;
    return arena_copy(arena, &(Guard){GUARD_NOT, guard->varies, .size = guard->size + 1, .first = guard},
                      sizeof *guard);
}

const Guard *guard_and(Arena *arena, const Guard *a, const Guard *b)
{
    if (!a || b == &never || a == b)
        return b;
    if (!b || a == &never)
        return a;
    Guard both = {GUARD_AND, a->varies || b->varies, .size = a->size + b->size + 1, .first = a, .second = b};
    return both.size > LARGEST_GUARD ? guard_opaque(false) : arena_copy(arena, &both, sizeof both);
}

const Guard *guard_or(Arena *arena, const Guard *a, const Guard *b)
{
    return guard_not(arena, guard_and(arena, guard_not(arena, a), guard_not(arena, b)));
}

static Number value_at_depth(Number formula, const Valuation *valuation, int depth);

static Number atom_value(const Atom *atom, const Valuation *valuation, int depth)
{
    if (atom->kind == ATOM_SYMBOL)
        return valuation->value_of(valuation, atom);
    Number left = value_at_depth(atom->left, valuation, depth + 1),
           right = value_at_depth(atom->right, valuation, depth + 1);
    if (left.sum || right.sum || left.constant < 0 || right.constant <= 0)
        return number_unknown();
    return number_of(atom->kind == ATOM_QUOTIENT ? left.constant / right.constant
                                                 : left.constant % right.constant);
}

static Number value_at_depth(Number formula, const Valuation *valuation, int depth)
{
    if (number_is_unknown(formula) || depth > DEEPEST_DIVISION)
        return number_unknown();
    int64_t total = formula.constant;
    for (uint32_t i = 0; formula.sum && i < formula.sum->count; i++) {
        const Term *term = &formula.sum->terms[i];
        int64_t product = term->coefficient;
        for (int f = 0; f < NUMBER_MAX_FACTORS && term->factors[f]; f++) {
            Number factor = atom_value(term->factors[f], valuation, depth);
            if (factor.sum || __builtin_mul_overflow(product, factor.constant, &product))
                return number_unknown();
        }
        if (__builtin_add_overflow(total, product, &total))
            return number_unknown();
    }
    return number_of(total);
}

Number formula_value(Number formula, const Valuation *valuation)
{
    return value_at_depth(formula, valuation, 0);
}

static bool comes_out(const Guard *guard, bool wanted, const Valuation *valuation)
{
    switch (guard->kind) {
    case GUARD_NEVER:
        return !wanted;
    case GUARD_NOT:
        return comes_out(guard->first, !wanted, valuation);
    case GUARD_AND:
        return comes_out(guard->first, wanted, valuation) == wanted
                   ? comes_out(guard->second, wanted, valuation)
                   : !wanted;
    case GUARD_LESS:
    case GUARD_EQUAL: {
        Number left = formula_value(guard->left, valuation), right = formula_value(guard->right, valuation);
        if (is_decided(guard, left, right))
            return compare(guard, left.constant, right.constant) == wanted;
        break;
    }
    case GUARD_OPAQUE:
        break;
    }
    return guard->varies && valuation->is_hopeful;
}

bool guard_holds(const Guard *guard, const Valuation *valuation)
{
    return !guard || comes_out(guard, true, valuation);
}

static void visit_symbols(Number formula, SymbolVisitor *visit, void *data, int depth)
{
    for (uint32_t i = 0; formula.sum && i < formula.sum->count; i++) {
        for (int f = 0; f < NUMBER_MAX_FACTORS && formula.sum->terms[i].factors[f]; f++) {
            const Atom *atom = formula.sum->terms[i].factors[f];
            if (atom->kind == ATOM_SYMBOL) {
                visit(atom, data);
            } else if (depth < DEEPEST_DIVISION) {
                visit_symbols(atom->left, visit, data, depth + 1);
                visit_symbols(atom->right, visit, data, depth + 1);
            }
        }
    }
}

void formula_symbols(Number formula, SymbolVisitor *visit, void *data)
{
    visit_symbols(formula, visit, data, 0);
}
