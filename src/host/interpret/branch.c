// Weighs the sides of a branch by their traits, and asks the explorer where one needs a path of its own.
#include "host/interpret/branch.h"

#include "host/interpret/arithmetic.h"
#include "host/interpret/expression.h"
#include "host/interpret/setting.h"
#include "host/memory/memory.h"
#include "host/opencl/status.h"
#include "query/syntax.h"

enum { LONGEST_CHOICE = 8 };

static uint32_t side_flags(const Machine *m, const Branch *branch, const IrNode *side)
{
    // `c ? "a" : "b"` chooses a text, wherever that goes.
    bool chooses_text =
        side && branch->node->kind == IR_CONDITIONAL && ir_without_casts(side)->kind == IR_STRING;
    return flags_of(m, side) | (chooses_text && m->frame->forks ? TRAIT_BUILDS_TEXT : 0);
}

static bool gives_up(uint32_t flags)
{
    return flags & (TRAIT_ENDS_PROGRAM | TRAIT_ENDS_IN_ERROR);
}

// Whether code with these traits changes what OpenCL sees, in a way that no join can express.
static bool needs_own_path(const Machine *m, uint32_t flags)
{
    if (m->weak_before)
        return false;
    return flags & (TRAIT_OPENCL | TRAIT_BUILDS_TEXT) ||
           (m->frame->forks && flags & (TRAIT_RETURNS | TRAIT_BREAKS));
}

static bool is_in_main(const Machine *m)
{
    return !m->frame->site && is_main(m->entry);
}

static bool only_ends_program(const Machine *m, uint32_t flags)
{
    return !(flags & TRAIT_OPENCL) &&
           (flags & TRAIT_ENDS_PROGRAM || (is_in_main(m) && flags & TRAIT_ENDS_IN_ERROR));
}

static Way way_of(const Machine *m, uint32_t flags)
{
    // Nothing more is to be learned from a path that only ends the program.
    if (only_ends_program(m, flags))
        return WAY_CLOSED;
    if (flags & (TRAIT_ENDS_PROGRAM | TRAIT_ENDS_IN_JUMP))
        return WAY_OUT;
    return flags & TRAIT_OPENCL ? WAY_LIKELY : WAY_OPEN;
}

// Away from OpenCL, one possibility is as good as another.
static uint32_t choose(Machine *m, const IrNode *node, uint8_t *ways, uint32_t count)
{
    uint32_t best = 0;
    for (uint32_t way = 0; way < count; way++)
        best = ways[way] > ways[best] ? way : best;
    m->doubts++;
    // A rehearsal only wants to see every kernel made.
    bool is_idle = !m->checker && node->kind != IR_INDEX &&
                   !(flags_of(m, node) & (TRAIT_MAKES_KERNELS | TRAIT_BUILDS_TEXT));
    if (ways[best] == WAY_CLOSED || !m->frame->forks || is_idle)
        return best;
    return explorer_choose(m->world->explorer, &(Fork){place_of(m, node), node, count, ways});
}

// Calls succeed on a path, so the code that handles a failure needs a path that supposes one.
static void plan_failure(Machine *m, const Branch *branch, Truth truth)
{
    uint32_t other = flags_of(m, truth == TRUTH_YES ? branch->no : branch->yes);
    // Nothing runs after `main`, but a jump within it leads to clean-up.
    bool has_sequel = !is_in_main(m) || other & TRAIT_GOES_TO;
    bool skips_work = truth == TRUTH_YES && flags_of(m, branch->yes) & TRAIT_OPENCL;
    const Status *status = branch->condition.status;
    // Ways out that do nothing themselves are all alike until there is something new to release.
    bool leaves =
        has_sequel && (skips_work || other & TRAIT_RETURNS) && m->made_before_exit != status->made_before + 1;
    if (leaves)
        m->made_before_exit = status->made_before + 1;
    if (leaves || other & TRAIT_OPENCL)
        explorer_suppose_failure(m->world->explorer, branch->node, truth == TRUTH_YES, status->place);
}

// A test that expects an error gets it, where the success that we suppose would end the program.
static bool passes_test(const Machine *m, const Branch *branch, Truth truth)
{
    const Status *status = branch->condition.status;
    if (!status || !is_meant_to_fail(status) || m->has_failed)
        return false;
    uint32_t flags = flags_of(m, truth == TRUTH_YES ? branch->yes : branch->no);
    return gives_up(flags) || (flags & TRAIT_RETURNS && is_test(m->frame->function));
}

static bool leaves_function(uint32_t flags)
{
    return flags & TRAIT_ENDS_PROGRAM || (flags & TRAIT_ENDS_IN_JUMP && flags & TRAIT_RETURNS);
}

Truth decide(Machine *m, const Branch *branch)
{
    Truth truth = truth_of(m, branch->condition.number);
    if (!is_running(m))
        return TRUTH_NO;
    Number setting = truth == TRUTH_UNKNOWN ? setting_behind(m, branch->node->children[0]) : number_unknown();
    if (!number_is_unknown(setting))
        truth = truth_of(m, setting);
    if (truth != TRUTH_UNKNOWN) {
        if (passes_test(m, branch, truth))
            return !truth;
        if (branch->condition.status && !m->has_failed)
            branch->condition.status->must_fail |=
                only_ends_program(m, flags_of(m, truth == TRUTH_YES ? branch->yes : branch->no));
        if (m->frame->forks)
            explorer_passed(m->world->explorer, branch->node, truth == TRUTH_NO);
        if (branch->condition.status && !m->weak_before)
            plan_failure(m, branch, truth);
        return truth;
    }

    uint32_t yes = side_flags(m, branch, branch->yes), no = side_flags(m, branch, branch->no);
    uint8_t ways[] = {way_of(m, yes), way_of(m, no)};
    if (m->has_failed && m->frame->forks && leaves_function(yes) != leaves_function(no)) {
        truth = leaves_function(yes); // this may be the check, in a form that we could not follow
    } else if (needs_own_path(m, yes | no)) {
        // Two ways that both leave are alike but for the work in them.
        if (ways[0] == ways[1] && gives_up(yes) != gives_up(no))
            ways[gives_up(yes)] = WAY_LIKELY;
        truth = choose(m, branch->node, ways, 2) == 0;
    } else if (gives_up(yes) != gives_up(no)) {
        truth = gives_up(no);
    } else {
        m->doubts++;
        return TRUTH_UNKNOWN;
    }
    if (!m->weak_before)
        assume(m, branch->condition.number, truth);
    if (!m->weak_before && !number_is_unknown(setting))
        assume(m, setting, truth);
    return truth;
}

typedef struct {
    Machine *m;
    LIST(const IrNode *) cases;
} Cases;

static bool collect_case(const IrNode *node, void *data)
{
    Cases *found = data;
    if (node->kind == IR_CASE) {
        LIST_PUSH(&found->m->arena, &found->cases, node);
        return true;
    }
    return node->kind >= IR_BLOCK && node->kind != IR_DECLARE && node->kind != IR_SWITCH &&
           flags_of(found->m, node) & TRAIT_HAS_LABEL;
}

// The traits of the statements from a case up to its break.
static uint32_t case_flags(const Machine *m, const IrNode *body, const IrNode *label)
{
    uint32_t flags = 0;
    bool has_begun = false;
    for (uint32_t i = 0; i < body->count && !(flags & (TRAIT_ENDS_IN_JUMP | TRAIT_ENDS_PROGRAM)); i++) {
        for (const IrNode *node = body->children[i]; node && node->kind == IR_CASE; node = ir_child(node, 1))
            has_begun |= node == label;
        flags |= has_begun ? flags_of(m, body->children[i]) : 0;
    }
    return flags & TRAIT_RETURNS ? flags : flags & ~(uint32_t)TRAIT_ENDS_IN_JUMP;
}

static bool is_text(const IrNode *node)
{
    return node->kind == IR_STRING;
}

// `default: complain("no such shape")` is for what cannot happen, even where we do not see that it exits.
static bool only_complains(const Machine *m, const IrNode *body, const IrNode *fallback)
{
    uint32_t at = 0;
    while (at < body->count && body->children[at] != fallback)
        at++;
    const IrNode *statement = ir_child(fallback, 1), *after = ir_child(body, at + 1);
    return statement && statement->kind == IR_CALL && find_where(statement, is_text) &&
           (!after || after->kind == IR_BREAK) &&
           !(flags_of(m, statement) & (TRAIT_OPENCL | TRAIT_BUILDS_TEXT));
}

// With no default, the author knows that one of the cases applies.
static Way way_of_default(const Machine *m, const IrNode *body, const IrNode *fallback)
{
    if (!fallback || only_complains(m, body, fallback))
        return WAY_CLOSED;
    return MIN(way_of(m, case_flags(m, body, fallback)), WAY_OPEN);
}

bool choose_case(Machine *m, const IrNode *node, Value value, const IrNode **chosen)
{
    const IrNode *body = node->children[1], *fallback = NULL;
    Cases found = {m};
    ir_walk(body, collect_case, &found);
    uint32_t count = found.cases.count;
    Number number = number_of_value(m, value), *matches = ARENA_ARRAY(&m->arena, Number, count);
    uint8_t *ways = arena_alloc(&m->arena, count + 1); // the last is the default
    bool is_known = true;
    if (value.kind == VALUE_INT && value.status && !value.status->expected_error)
        value.status->is_tested_for_success = true;
    for (uint32_t i = 0; i < count; i++) {
        *chosen = found.cases.items[i];
        if (!ir_child(*chosen, 0)) {
            fallback = *chosen;
            continue;
        }
        matches[i] =
            number_compare(m, OP_EQ, number, number_of_value(m, evaluate(m, (*chosen)->children[0])));
        Truth truth = truth_of(m, matches[i]);
        if (truth == TRUTH_YES)
            return true;
        is_known &= truth == TRUTH_NO;
        ways[i] = truth == TRUTH_NO ? WAY_CLOSED : WAY_OPEN;
    }
    *chosen = fallback;
    if (is_known || !needs_own_path(m, flags_of(m, node)))
        return is_known;

    for (uint32_t i = 0; i < count; i++)
        ways[i] = ways[i] == WAY_CLOSED ? WAY_CLOSED : way_of(m, case_flags(m, body, found.cases.items[i]));
    ways[count] = way_of_default(m, body, fallback);
    uint32_t way = choose(m, node, ways, count + 1);
    for (uint32_t i = 0; i < count; i++)
        if (way == count || way == i)
            assume(m, matches[i], way == i);
    *chosen = way < count ? found.cases.items[way] : fallback;
    return true;
}

// What tells one entry of a table from another; NULL for an entry that is neither a kernel nor a name.
static const void *entry_identity(const Machine *m, Value table, uint32_t index)
{
    Value entry = peek(pointer_at(table, (uint64_t)index * pointer_size(m)));
    if (entry.kind == VALUE_HANDLE)
        return model_identity(entry.object);
    return entry.kind == VALUE_POINTER && entry.block->kind == BLOCK_LITERAL ? entry.block : NULL;
}

Number choose_index(Machine *m, const IrNode *node, Value table, Number index)
{
    bool is_name = node->type->kind == TYPE_POINTER && node->type->target->size == 1;
    if (!is_name && node->type->handle != HANDLE_KERNEL)
        return index;
    uint8_t ways[LONGEST_CHOICE + 1];
    uint32_t count = 0, open = 0;
    bool differ = false;
    for (; count <= LONGEST_CHOICE && entry_identity(m, table, count); count++) {
        Truth truth = truth_of(m, number_compare(m, OP_EQ, index, number_of(count)));
        if (truth == TRUTH_YES)
            return number_of(count);
        ways[count] = truth == TRUTH_NO ? WAY_CLOSED : WAY_OPEN;
        open += truth != TRUTH_NO;
        differ |= entry_identity(m, table, count) != entry_identity(m, table, 0);
    }
    if (!differ || !open || count > LONGEST_CHOICE || !m->frame->forks || m->weak_before || m->widened_since)
        return index;
    Number chosen = number_of(choose(m, node, ways, count));
    assume(m, number_compare(m, OP_EQ, index, chosen), true);
    return chosen;
}
