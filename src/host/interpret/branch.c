// Weighs the sides of a branch by their effects, and asks the explorer where one needs a path of its own.
#include "host/interpret/branch.h"

#include "host/interpret/arithmetic.h"
#include "host/interpret/expression.h"
#include "host/interpret/setting.h"
#include "host/interpret/weak.h"
#include "host/memory/memory.h"
#include "host/opencl/status.h"
#include "query/syntax.h"

enum { LONGEST_CHOICE = 8, MOST_NAMES = 24 };

static uint32_t side_flags(const Machine *m, const Branch *branch, const IrNode *side)
{
    // `c ? "a" : "b"` chooses a text, wherever that goes.
    bool chooses_text =
        side && branch->node->kind == IR_CONDITIONAL && ir_without_casts(side)->kind == IR_STRING;
    return flags_of(m, side) | (chooses_text && m->frame->forks ? EFFECT_BUILDS_TEXT : 0);
}

static bool gives_up(uint32_t flags)
{
    return flags & (EFFECT_ENDS_PROGRAM | EFFECT_ENDS_IN_ERROR);
}

// Whether code with these effects changes what OpenCL sees, in a way that no join can express.
static bool needs_own_path(const Machine *m, uint32_t flags)
{
    if (m->weak.before)
        return false;
    return flags & (EFFECT_OPENCL | EFFECT_BUILDS_TEXT) ||
           (m->frame->forks && flags & (EFFECT_RETURNS | EFFECT_BREAKS));
}

static bool is_in_main(const Machine *m)
{
    return !m->frame->site && is_main(m->entry);
}

static bool only_ends_program(const Machine *m, uint32_t flags)
{
    return !(flags & EFFECT_OPENCL) &&
           (flags & EFFECT_ENDS_PROGRAM || (is_in_main(m) && flags & EFFECT_ENDS_IN_ERROR));
}

static Way way_of(const Machine *m, uint32_t flags)
{
    // Nothing more is to be learned from a path that only ends the program.
    if (only_ends_program(m, flags))
        return WAY_CLOSED;
    if (flags & (EFFECT_ENDS_PROGRAM | EFFECT_ENDS_IN_JUMP))
        return WAY_OUT;
    return flags & EFFECT_OPENCL ? WAY_LIKELY : WAY_OPEN;
}

static uint32_t likeliest_way(const Fork *fork)
{
    uint32_t best = 0;
    for (uint32_t way = 0; way < fork->way_count; way++)
        best = fork->ways[way] > fork->ways[best] ? way : best;
    return best;
}

uint32_t take_fork(Machine *m, Fork fork, Number tested, Freedom freedom, uint32_t *index)
{
    if (m->life.is_repeating) {
        uint32_t way = set_up_way(m->world->set_up, fork.place, likeliest_way(&fork));
        return way < fork.way_count && fork.ways[way] != WAY_CLOSED ? way : likeliest_way(&fork);
    }
    Decision decision = {fork, .freedom = freedom, .condition = tested, .caller = m->frame->site};
    uint32_t recorded = explorer_decide(m->world->explorer, &decision);
    if (index)
        *index = recorded + 1;
    return decision.way;
}

// Away from OpenCL, one possibility is as good as another. But a set-up must show each kernel that it may
// make, wherever the name is chosen, and the pass that collects kernels needs nothing else.
static bool is_worth_paths(const Machine *m, const Fork *fork)
{
    // A helper's short table of names is a choice of its caller's, which other paths must make differently.
    bool is_table =
        fork->node->kind == IR_SWITCH && m->frame->caller->forks && fork->way_count <= LONGEST_CHOICE;
    if (m->world->observer.observe)
        return m->frame->forks || is_table;
    uint32_t flags = flags_of(m, fork->node);
    if (m->world->cycle && !m->frame->forks)
        return flags & EFFECT_BUILDS_TEXT && fork->way_count <= MOST_NAMES &&
               holds_text(m->frame->function->result);
    return (m->frame->forks || is_table) && (m->world->cycle || fork->node->kind == IR_INDEX ||
                                             flags & (EFFECT_MAKES_KERNELS | EFFECT_BUILDS_TEXT));
}

static uint32_t choose(Machine *m, Fork fork, Number tested, uint32_t *index)
{
    uint32_t best = likeliest_way(&fork);
    m->symbols.doubts++;
    m->symbols.forks++;
    if (fork.ways[best] == WAY_CLOSED || !is_worth_paths(m, &fork))
        return best;
    fork.place = place_of(m, fork.node);
    // A helper provides for the cases of all its callers, so its test says nothing of what this one may pass.
    bool is_borrowed = m->frame->site && !is_main(m->entry) && number_freedom(tested) == FREEDOM_LATENT;
    return take_fork(m, fork, tested, is_borrowed ? FREEDOM_GUESS : number_freedom(tested), index);
}

// Calls succeed on a path, so the code that handles a failure needs a path that supposes one.
static void plan_failure(Machine *m, const Branch *branch, Truth truth)
{
    uint32_t other = flags_of(m, truth == TRUTH_YES ? branch->no : branch->yes);
    // Nothing runs after `main`, but a jump within it leads to clean-up.
    bool has_sequel = !is_in_main(m) || m->control.handler || other & EFFECT_GOES_TO;
    bool skips_work = truth == TRUTH_YES && flags_of(m, branch->yes) & EFFECT_OPENCL;
    const Status *status = branch->condition.status;
    // Ways out that do nothing themselves are all alike until there is something new to release.
    bool leaves =
        has_sequel &&
        (skips_work || other & EFFECT_RETURNS || (m->control.handler && other & EFFECT_ENDS_PROGRAM)) &&
        m->calls.made_before_exit != status->made_before + 1;
    if (leaves)
        m->calls.made_before_exit = status->made_before + 1;
    // A helper hands a failed map on as a null pointer, which each of its callers has to test.
    bool maps = status->call->kind == IR_CALL && status->call->api && status->call->api->action == ACTION_MAP;
    if (maps && other & EFFECT_RETURNS && m->frame->site && m->frame->function->result->kind == TYPE_POINTER)
        explorer_suppose_failure(m->world->explorer, m->frame->site->node, 0, status->place);
    else if (leaves || other & EFFECT_OPENCL || forgets_to_leave(status))
        explorer_suppose_failure(m->world->explorer, branch->node, truth == TRUTH_YES, status->place);
}

// A test that expects an error gets it, where the success that we suppose would end the program.
static bool passes_test(const Machine *m, const Branch *branch, Truth truth)
{
    const Status *status = branch->condition.status;
    if (!status || !is_meant_to_fail(status) || has_failed(m))
        return false;
    uint32_t flags = flags_of(m, truth == TRUTH_YES ? branch->yes : branch->no);
    return gives_up(flags) || (flags & EFFECT_RETURNS && is_test(m->frame->function));
}

static bool leaves_function(uint32_t flags)
{
    return flags & EFFECT_ENDS_PROGRAM || (flags & EFFECT_ENDS_IN_JUMP && flags & EFFECT_RETURNS);
}

// A function that ends in a `throw` or an `exit()`, after its last OpenCL call, means to return before that.
static bool is_last_chance(const Machine *m, const IrNode *branch)
{
    const IrNode *body = m->frame->function->body;
    if (!m->frame->site || !body->count ||
        !only_ends_program(m, flags_of(m, body->children[body->count - 1])))
        return false;
    for (uint32_t i = body->count; i > 0 && !(flags_of(m, body->children[i - 1]) & EFFECT_OPENCL); i--)
        if (holds_node(body->children[i - 1], branch))
            return true;
    return false;
}

Truth decide(Machine *m, Branch *branch)
{
    Truth truth = path_truth(m->symbols.path, branch->condition.number);
    if (!is_running(m))
        return TRUTH_NO;
    Number setting = truth == TRUTH_UNKNOWN ? setting_behind(m, branch->node->children[0]) : number_unknown();
    if (!number_is_unknown(setting))
        truth = path_truth(m->symbols.path, setting);
    if (truth != TRUTH_UNKNOWN) {
        if (passes_test(m, branch, truth))
            return !truth;
        const IrNode *taken = truth ? branch->yes : branch->no, *other = truth ? branch->no : branch->yes;
        if (branch->condition.status && !has_failed(m)) {
            branch->condition.status->must_fail |= only_ends_program(m, flags_of(m, taken));
            note_status_branch(m, branch->condition.status, taken, other);
        } else if (branch->condition.status) {
            note_failure_branch(m, branch->condition.status, taken);
        }
        if (m->frame->forks)
            explorer_passed(m->world->explorer, branch->node, truth == TRUTH_NO);
        if (branch->condition.number.sum && (flags_of(m, taken) | flags_of(m, other)) & EFFECT_OPENCL)
            evidence_retest(m->world->evidence, number_freedom(branch->condition.number));
        if (m->frame->forks && branch->condition.number.sum &&
            (flags_of(m, other) & EFFECT_OPENCL || (!other && leaves_function(flags_of(m, taken)))))
            explorer_blocked(m->world->explorer, branch->node, truth, branch->condition.number);
        if (branch->condition.status && !m->weak.before)
            plan_failure(m, branch, truth);
        return truth;
    }

    uint32_t yes = side_flags(m, branch, branch->yes), no = side_flags(m, branch, branch->no);
    uint8_t ways[] = {way_of(m, yes), way_of(m, no)};
    if (has_failed(m) && !m->calls.search.query && m->frame->forks &&
        leaves_function(yes) != leaves_function(no)) {
        truth = leaves_function(yes); // this may be the check, in a form that we could not follow
    } else if (needs_own_path(m, yes | no)) {
        // Two ways that both leave are alike but for the work in them.
        if (ways[0] == ways[1] && gives_up(yes) != gives_up(no))
            ways[gives_up(yes)] = WAY_LIKELY;
        else if (ways[0] == WAY_OUT && ways[1] == WAY_OUT && no & ~yes & EFFECT_OPENCL)
            ways[1] = WAY_LIKELY;
        else if (leaves_function(yes) && !gives_up(yes) && is_last_chance(m, branch->node))
            ways[0] = WAY_LIKELY;
        truth = choose(m, (Fork){0, branch->node, 2, ways}, branch->condition.number, &branch->decision) == 0;
        m->loops.could_have_broken |=
            (truth ? no : yes) & EFFECT_BREAKS && number_freedom(branch->condition.number) == FREEDOM_GUESS;
    } else if (gives_up(yes) != gives_up(no)) {
        truth = gives_up(no);
    } else {
        m->symbols.doubts++;
        return TRUTH_UNKNOWN;
    }
    assume(m, truth ? branch->condition.number : number_not(branch->condition.number));
    assume(m, truth ? setting : number_not(setting));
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
           flags_of(found->m, node) & EFFECT_HAS_LABEL;
}

// The effects of the statements from each case up to its break.
static uint32_t *case_flags(Machine *m, const IrNode *body, const Cases *found)
{
    uint32_t *flags = ARENA_ARRAY(&m->arena, uint32_t, found->cases.count), following = 0;
    g_autoptr(GHashTable) by_case = g_hash_table_new(NULL, NULL);
    for (uint32_t i = body->count; i-- > 0;) {
        uint32_t own = flags_of(m, body->children[i]);
        following = own & (EFFECT_ENDS_IN_JUMP | EFFECT_ENDS_PROGRAM) ? own : own | following;
        for (const IrNode *node = body->children[i]; node && node->kind == IR_CASE; node = ir_child(node, 1))
            g_hash_table_insert(by_case, (void *)node, GUINT_TO_POINTER(following));
    }
    for (uint32_t i = 0; i < found->cases.count; i++) {
        flags[i] = GPOINTER_TO_UINT(g_hash_table_lookup(by_case, found->cases.items[i]));
        flags[i] &= flags[i] & EFFECT_RETURNS ? ~0U : ~(uint32_t)EFFECT_ENDS_IN_JUMP;
    }
    return flags;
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
           !(flags_of(m, statement) & (EFFECT_OPENCL | EFFECT_BUILDS_TEXT));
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
        Value label = evaluate(m, (*chosen)->children[0]);
        Truth is_same = are_same_constant(value, label);
        matches[i] = is_same == TRUTH_UNKNOWN ? number_apply(OP_EQ, number, number_of_value(m, label))
                                              : number_of(is_same == TRUTH_YES);
        Truth truth = path_truth(m->symbols.path, matches[i]);
        if (truth == TRUTH_YES && m->frame->forks)
            explorer_passed(m->world->explorer, node, i);
        if (truth == TRUTH_YES)
            return true;
        is_known &= truth == TRUTH_NO;
        if (truth == TRUTH_NO && matches[i].sum && m->frame->forks && flags_of(m, node) & EFFECT_OPENCL)
            explorer_blocked(m->world->explorer, node, i, number);
        ways[i] = truth == TRUTH_NO ? WAY_CLOSED : WAY_OPEN;
    }
    *chosen = fallback;
    if (is_known || !needs_own_path(m, flags_of(m, node)))
        return is_known;

    // With no default, the author knows that one of the cases applies.
    const uint32_t *flags = case_flags(m, body, &found);
    for (uint32_t i = 0; i < count; i++)
        if (found.cases.items[i] == fallback && !only_complains(m, body, fallback))
            ways[count] = MIN(way_of(m, flags[i]), WAY_OPEN);
        else if (ways[i] != WAY_CLOSED)
            ways[i] = way_of(m, flags[i]);
    uint32_t way = choose(m, (Fork){0, node, count + 1, ways}, number, NULL);
    for (uint32_t i = 0; i < count; i++)
        if (found.cases.items[i] != fallback && (way == count || way == i))
            assume(m, way == i ? matches[i] : number_not(matches[i]));
    *chosen = way < count ? found.cases.items[way] : fallback;
    return true;
}

// What tells one entry of a table from another; NULL for an entry that is neither a kernel nor a name.
static const void *entry_identity(const Machine *m, Value table, uint32_t index)
{
    Value entry = peek(pointer_at(table, (uint64_t)index * pointer_size(m)));
    if (entry.kind == VALUE_HANDLE)
        return model_is_nameless(entry.object) ? NULL : model_identity(entry.object);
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
        Truth truth = path_truth(m->symbols.path, number_apply(OP_EQ, index, number_of(count)));
        if (truth == TRUTH_YES)
            return number_of(count);
        ways[count] = truth == TRUTH_NO ? WAY_CLOSED : WAY_OPEN;
        open += truth != TRUTH_NO;
        differ |= entry_identity(m, table, count) != entry_identity(m, table, 0);
    }
    if (!differ || !open || count > LONGEST_CHOICE || !m->frame->forks || m->weak.before ||
        m->loops.widened_since)
        return index;
    Number chosen = number_of(choose(m, (Fork){0, node, count, ways}, index, NULL));
    assume(m, number_apply(OP_EQ, index, chosen));
    return chosen;
}
