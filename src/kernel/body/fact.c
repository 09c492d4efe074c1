// Computes with what is known of values. Integers are mathematical ones, and wrap only where that shows: in a
// narrow type, and where an unsigned one is compared, divided or hashed.
#include "kernel/body/walker.h"

#include "symbolic/operators.h"

// Leaving one out only makes work-items seem to agree, which no finding rests on.
Number sources_merge(Number a, Number b)
{
    if (!a.sum || !b.sum || a.sum == b.sum)
        return a.sum || !b.sum ? a : b;
    Number both = number_add(a, number_mul(b, number_of(1009)));
    return number_is_unknown(both) ? a : both;
}

Fact fact_derive(Number number, Fact a, Fact b)
{
    Fact fact = {number, .origin = MAX(a.origin, b.origin), .has_id = a.has_id || b.has_id};
    if (!number_is_unknown(number))
        return fact;
    fact.source = sources_merge(fact_source(a), fact_source(b));
    if (fact.origin == ORIGIN_FORMULA && fact.source.sum)
        fact.origin = ORIGIN_LOST;
    return fact;
}

Fact fact_forget(Fact fact)
{
    return (Fact){number_unknown(), fact.region, ORIGIN_LOST, .source = fact_source(fact)};
}

void fact_escape(Fact fact)
{
    if (fact.region)
        fact.region->has_unseen_use = fact.region->may_read = fact.region->may_write = true;
}

static bool are_same(const Fact *a, const Fact *b)
{
    return a->number.sum == b->number.sum && a->number.constant == b->number.constant &&
           number_equal(a->source, b->source) && a->origin == b->origin && a->unset == b->unset &&
           a->lanes == b->lanes && a->holder == b->holder;
}

Fact fact_choose(Fact condition, Fact yes, Fact no)
{
    if (yes.region != no.region) {
        fact_escape(yes);
        fact_escape(no);
        return fact_unknown(ORIGIN_LOST, sources_merge(fact_source(yes), fact_source(no)));
    }
    if (are_same(&yes, &no))
        return yes;
    Fact fact = fact_derive(number_choice(condition.number, yes.number, no.number), yes, no);
    fact.region = yes.region;
    fact.origin = MAX(fact.origin, condition.origin);
    if (number_is_unknown(fact.number) && fact.origin == ORIGIN_FORMULA)
        fact.origin = ORIGIN_LOST;
    return fact;
}

static Number opaque_test(Walker *walker, Origin origin, Number source, bool varies)
{
    Variable test = {VARIABLE_OPAQUE, .origin = origin, .source = source, .varies = varies};
    return walker_symbol(walker, test, (Interval){0, 1});
}

Number walker_unknown_condition(Walker *walker, bool varies)
{
    return opaque_test(walker, ORIGIN_LOST, number_of(0), varies);
}

Number fact_truth(Walker *walker, Fact fact)
{
    // The host may pass a null buffer.
    if (fact.region)
        return fact.region->var ? number_of(1) : opaque_test(walker, ORIGIN_SHARED_DATA, number_of(0), false);
    Number truth = number_truth(fact.number), source = fact_source(fact);
    if (!number_is_unknown(truth))
        return truth;
    return opaque_test(walker, fact.origin == ORIGIN_FORMULA ? ORIGIN_LOST : fact.origin, source,
                       variables_in(source) & (POSITION_VARIABLES | variable_bits(VARIABLE_PASS)));
}

static Number wrapped(Number number, const IrType *type)
{
    return interval_within(number_interval(number, NULL), type_interval(type))
               ? number
               : number_wrap(number, type->size, type->is_signed);
}

Fact fact_convert(Fact fact, const IrType *type)
{
    if (type->kind == TYPE_POINTER || type->kind == TYPE_IMAGE || type->kind == TYPE_ARRAY ||
        type->kind == TYPE_RECORD)
        return fact;
    if (fact.region) {
        fact_escape(fact);
        return fact_unknown(ORIGIN_LOST, fact_source(fact));
    }
    if (number_is_unknown(fact.number) || (type->kind == TYPE_INT && type->size >= 4))
        return fact;
    Number number = type->kind == TYPE_BOOL                ? number_truth(fact.number)
                    : type->kind == TYPE_INT && type->size ? wrapped(fact.number, type)
                                                           : number_unknown();
    return fact_derive(number, fact, fact);
}

static Number is_negative(Number number)
{
    return number_less(number, number_of(0));
}

// What has wrapped around is greater than all that has not.
static Number unsigned_less(Number a, Number b)
{
    Number is_plain = number_not(is_negative(a)), is_less = number_less(a, b);
    return number_choice(is_negative(b), number_or(is_plain, is_less), number_and(is_plain, is_less));
}

static Number as_unsigned(Walker *walker, Number number, const IrType *type)
{
    if (type->size < sizeof(int64_t))
        return wrapped(number, type);
    if (number_interval(number, NULL).low >= 0)
        return number;
    Variable huge = {VARIABLE_OPAQUE, .origin = ORIGIN_LOST};
    return number_choice(is_negative(number), walker_symbol(walker, huge, interval_from(0)), number);
}

// Such a product is meant to overflow.
static bool is_hash(IrOp op, Number a, Number b)
{
    if (op == OP_SHL)
        return !b.sum && (b.constant >= 16 || !a.sum);
    return op == OP_MUL && ((!a.sum && a.constant >= 1 << 24) || (!b.sum && b.constant >= 1 << 24));
}

static Number comparison(IrOp op, Number a, Number b, const IrType *type)
{
    if (type->is_signed)
        return number_apply(op, a, b);
    if (op == OP_EQ || op == OP_NE) {
        bool is_all_ones = type->size == 4 && (number_is(a, UINT32_MAX) || number_is(b, UINT32_MAX));
        return is_all_ones ? number_apply(op, wrapped(a, type), wrapped(b, type)) : number_apply(op, a, b);
    }
    Number is_less = op == OP_LT || op == OP_GE ? unsigned_less(a, b) : unsigned_less(b, a);
    return op == OP_LT || op == OP_GT ? is_less : number_not(is_less);
}

Number integer_apply(Walker *walker, IrOp op, Number a, Number b, const IrType *type)
{
    if (number_is_unknown(a) || number_is_unknown(b) || type->kind != TYPE_INT || !type->size)
        return number_unknown();
    if (op >= OP_EQ)
        return comparison(op, a, b, type);
    // Such a count is more likely a value that we chose than one that the program means to be cut.
    if ((op == OP_SHL || op == OP_SHR) && !b.sum && (uint64_t)b.constant >= 8 * type->size)
        return number_unknown();
    if (!type->is_signed && (op == OP_DIV || op == OP_MOD || op == OP_SHR)) {
        a = as_unsigned(walker, a, type);
        b = as_unsigned(walker, b, type);
    }
    // number_apply() takes these two for quotients, which round the other way below 0.
    if (op == OP_SHR && number_interval(a, NULL).low < 0)
        a = number_sub(a, number_bits(ATOM_AND, a, number_sub(number_power_of_two(b), number_of(1))));
    if (op == OP_BIT_AND && number_interval(a.sum ? a : b, NULL).low < 0)
        return number_bits(ATOM_AND, a, b);
    Number result = number_apply(op, a, b);
    return is_hash(op, a, b) && type->size < sizeof(int64_t) ? wrapped(result, type) : result;
}
