// A claim that no change of a decision puts right is true whenever its step runs, whatever we guessed on the
// way there. Any other is true only of its witness, so from the first decision that matters onwards, each one
// that matters must be a free choice of the program's input.
#include "witness/trial.h"

#include "witness/state.h"

typedef struct {
    Evidence *evidence;
    Rerun *rerun;
    void *data;
    uint32_t current; // the index of the case that is being tried
} Trial;

static RerunResult result_now(const Evidence *evidence, const Case *one)
{
    if (one->hits.last_path == evidence->path_number)
        return RERUN_RECURS;
    return one->place->visits.last_path == evidence->path_number ? RERUN_CLEAN : RERUN_UNREACHED;
}

static bool is_contested(const Case *one)
{
    return one->hits.paths < one->place->visits.paths;
}

static bool shares_decision(const Case *one, const Route *witness, uint32_t index)
{
    return one->witness == witness && index < one->factor_count;
}

// One run serves all the claims that share the witness. It stops once those that need it have recurred.
static void await_claims(const Trial *trial, const Route *witness, uint32_t index)
{
    Evidence *evidence = trial->evidence;
    evidence->awaited = 0;
    for (uint32_t i = trial->current; i < evidence->cases.count; i++) {
        Case *one = evidence->cases.items[i];
        if (shares_decision(one, witness, index) &&
            (i == trial->current || !one->factors[index].is_elsewhere)) {
            one->awaited_path = evidence->path_number + 1;
            evidence->awaited++;
        }
    }
}

// A run that was stopped says nothing against a claim, which it might have made later.
static void record_results(const Evidence *evidence, const Route *witness, uint32_t index)
{
    for (uint32_t i = 0; i < evidence->cases.count; i++) {
        Case *one = evidence->cases.items[i];
        RerunResult result = result_now(evidence, one);
        if (evidence_is_settled(evidence) && result != RERUN_RECURS)
            one->hits.paths += result == RERUN_CLEAN;
        else if (shares_decision(one, witness, index))
            one->factors[index].result = MAX(one->factors[index].result, result);
    }
}

// That a loop runs at all is taken for granted, unless the rest of the path says otherwise.
static bool is_worth_trying(const Case *one, uint8_t way)
{
    return way > WAY_IN_TRIAL || (way == WAY_IN_TRIAL && one->is_in_doubt);
}

static RerunResult try_decision(Trial *trial, const Case *one, uint32_t index)
{
    const Decision *decision = &one->witness->decisions.items[index];
    Factor *factor = &one->factors[index];
    bool has_other_way = false;
    for (uint32_t way = 0; way < decision->fork.way_count; way++)
        has_other_way |= way != decision->way && is_worth_trying(one, decision->fork.ways[way]);
    if (!has_other_way || factor->result)
        return has_other_way ? factor->result : RERUN_RECURS;
    for (uint32_t way = 0; way < decision->fork.way_count; way++) {
        if (way == decision->way || !is_worth_trying(one, decision->fork.ways[way]))
            continue;
        await_claims(trial, one->witness, index);
        factor->is_untried = !trial->rerun(one->witness, index, way, trial->data);
        if (factor->is_untried)
            break;
        record_results(trial->evidence, one->witness, index);
    }
    return factor->result;
}

// The latest decisions are the likeliest to matter, should the budget run out.
static bool survives_every_change(Trial *trial, const Case *one)
{
    for (uint32_t i = one->factor_count; i-- > 0 && !is_contested(one);)
        if (!one->factors[i].is_elsewhere)
            try_decision(trial, one, i);
    return !is_contested(one);
}

static void add_condition(Evidence *evidence, Verdict *verdict, Span span, const char *text)
{
    LIST_PUSH(&evidence->verdicts, &verdict->conditions,
              (Note){span, arena_printf(&evidence->verdicts, "%s", text), NOTE_CONDITION});
}

// For a decision that no named value explains.
static const char *phrase_of(const Decision *decision)
{
    const IrNode *node = decision->fork.node;
    if (node->kind == IR_SWITCH || node->kind == IR_INDEX)
        return "for one of the values that this can have";
    return (decision->way == 0) != (node->op == OP_OR) ? "when this is true" : "when this is false";
}

static Span tested_span(const Decision *decision)
{
    const IrNode *node = decision->fork.node, *test = ir_child(node, node->kind == IR_INDEX);
    return (test ? test : node)->span;
}

static void add_decision(Evidence *evidence, const Case *one, uint32_t index)
{
    const Decision *decision = &one->witness->decisions.items[index];
    const char *values = one->factors[index].text;
    add_condition(evidence, one->verdict, tested_span(decision), values ? values : phrase_of(decision));
}

// Inputs are free of each other. Two values that a caller or a device gives may be tied in ways that we
// cannot see, so one alone may decide, and only where the code that goes wrong has itself provided for that
// case.
typedef struct {
    Freedom freedom;
    uint32_t count, symbol;
    bool are_about_one, are_in_sight;
} Deciders;

static bool add_decider(Deciders *deciders, const Decision *decision, const Factor *factor)
{
    deciders->freedom = MAX(deciders->freedom, factor->freedom);
    if (decision->condition.sum) {
        deciders->are_about_one &=
            decision->symbol && (!deciders->count++ || decision->symbol == deciders->symbol);
        deciders->symbol = decision->symbol;
    }
    deciders->are_in_sight &= factor->freedom == FREEDOM_INPUT || factor->is_in_sight;
    return deciders->freedom == FREEDOM_INPUT ||
           (deciders->freedom == FREEDOM_LATENT && deciders->are_about_one && deciders->are_in_sight);
}

static bool is_free(const Factor *factor)
{
    return factor->freedom == FREEDOM_INPUT || (factor->freedom == FREEDOM_LATENT && factor->is_in_sight);
}

// Saves runs: most claims that fall do so by one of their latest decisions.
static bool falls_early(Trial *trial, const Case *one)
{
    bool lacks_cause = is_contested(one) ||
                       (one->claim.needs_cause && !one->claim.is_partial && !one->witness->failing_place);
    uint32_t first_free = 0;
    while (first_free < one->factor_count && !is_free(&one->factors[first_free]))
        first_free++;
    for (uint32_t i = one->factor_count; i-- > first_free;) {
        RerunResult result = try_decision(trial, one, i);
        if (result == RERUN_UNTRIED)
            return false;
        if (!is_free(&one->factors[i]) &&
            (result == RERUN_CLEAN || (result == RERUN_UNREACHED && lacks_cause)))
            return true;
        lacks_cause &= result != RERUN_CLEAN;
    }
    return lacks_cause;
}

static bool has_free_deciders(Trial *trial, const Case *one)
{
    Deciders deciders = {.are_about_one = true, .are_in_sight = true};
    bool has_begun = false, is_explained = !is_contested(one);
    if (one->guard_freedom != FREEDOM_INPUT || falls_early(trial, one))
        return false;
    for (uint32_t i = 0; i < one->factor_count; i++) {
        const Factor *factor = &one->factors[i];
        RerunResult result = try_decision(trial, one, i);
        trial->evidence->has_given_up |= result == RERUN_UNTRIED;
        if (result == RERUN_UNTRIED)
            return false;
        bool bounds_premise = factor->is_asked && one->claim.is_partial;
        is_explained |= result == RERUN_CLEAN;
        has_begun |= result == RERUN_CLEAN || bounds_premise;
        if (!has_begun || (result == RERUN_RECURS && !bounds_premise))
            continue;
        if (!add_decider(&deciders, &one->witness->decisions.items[i], factor))
            return false;
        add_decision(trial->evidence, one, i);
    }
    one->verdict->is_latent = deciders.freedom == FREEDOM_LATENT;
    return is_explained;
}

static void describe_premise(Evidence *evidence, const Case *one)
{
    if (one->example && one->verdict->conditions.count == 0) {
        uint32_t index = one->factor_count;
        while (index > 0 && !one->factors[index - 1].is_asked)
            index--;
        add_condition(evidence, one->verdict,
                      index ? tested_span(&one->witness->decisions.items[index - 1]) : one->claim.span,
                      one->example);
    }
}

// A guess stands for one value, which may well be tied to the rest. A test of it proves nothing about them.
static bool rests_on_tested_guess(const Case *one)
{
    for (uint32_t i = 0; i < one->factor_count; i++)
        if (one->factors[i].is_asked && one->factors[i].freedom == FREEDOM_GUESS)
            return true;
    return false;
}

static bool stands(Trial *trial, const Case *one)
{
    if (one->claim.rank == 0)
        return !is_contested(one);
    if (one->claim.needs_cause && !one->witness->failing_place)
        return !one->is_in_doubt && has_free_deciders(trial, one) && one->verdict->conditions.count;
    if (!one->claim.is_partial && rests_on_tested_guess(one))
        return false;
    if (!one->claim.is_partial && survives_every_change(trial, one))
        return true;
    return !one->is_in_doubt && has_free_deciders(trial, one);
}

bool try_claims(Evidence *evidence, Rerun *rerun, void *data)
{
    Trial trial = {evidence, rerun, data};
    evidence->is_on_trial = true;
    // The reruns may bring further claims.
    for (; trial.current < evidence->cases.count; trial.current++) {
        const Case *one = evidence->cases.items[trial.current];
        Verdict *verdict = one->verdict;
        verdict->stands = stands(&trial, one) && !may_suit_another_kernel(one);
        verdict->is_excused = one->place->is_excused;
        verdict->expected_status = one->place->expected_status;
        describe_premise(evidence, one);
        if (one->ending_loop)
            add_condition(evidence, verdict, one->ending_loop->children[0]->span,
                          "in the last pass of this loop");
        if (one->witness->earlier_call.message)
            add_condition(evidence, verdict, one->witness->earlier_call.span,
                          one->witness->earlier_call.message);
        if (one->witness->failing_place)
            add_condition(evidence, verdict, one->witness->failure.span, one->witness->failure.message);
    }
    bool is_complete = !evidence->has_given_up;
    evidence_end_entry(evidence);
    return is_complete;
}
