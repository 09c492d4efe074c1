// Records paths and claims, and describes each witness while its symbols still exist.
#include "witness/state.h"

enum { MAX_NAMED_VALUES = 3 };

static guint hash_case(const void *key)
{
    const Case *one = key;
    return g_direct_hash(one->claim.subject) + span_hash(&one->claim.span) + g_direct_hash(one->place);
}

static gboolean cases_equal(const void *first, const void *second)
{
    const Case *a = first, *b = second;
    return a->claim.subject == b->claim.subject && a->place == b->place &&
           span_equal(a->claim.span, b->claim.span);
}

Evidence *evidence_new(void)
{
    Evidence *evidence = g_new(Evidence, 1);
    *evidence = (Evidence){solver_new(),
                           .places = g_hash_table_new(g_int64_hash, g_int64_equal),
                           .case_set = g_hash_table_new(hash_case, cases_equal),
                           .shared_sites = g_hash_table_new(g_int64_hash, g_int64_equal),
                           .first_sites = g_hash_table_new(NULL, NULL),
                           .decided = g_hash_table_new(NULL, NULL)};
    return evidence;
}

void evidence_end_entry(Evidence *evidence)
{
    g_hash_table_remove_all(evidence->places);
    g_hash_table_remove_all(evidence->case_set);
    g_hash_table_remove_all(evidence->shared_sites);
    evidence->cases = (__typeof__(evidence->cases)){0};
    evidence->is_on_trial = evidence->has_given_up = false;
    arena_clear(&evidence->arena);
}

void evidence_free(Evidence *evidence)
{
    evidence_end_entry(evidence);
    solver_free(evidence->solver);
    g_hash_table_unref(evidence->places);
    g_hash_table_unref(evidence->case_set);
    g_hash_table_unref(evidence->shared_sites);
    g_hash_table_unref(evidence->decided);
    g_hash_table_unref(evidence->first_sites);
    arena_clear(&evidence->verdicts);
    g_free(evidence);
}

void evidence_begin_path(Evidence *evidence, PathCondition *path)
{
    evidence->path_number++;
    evidence->path = path;
    evidence->route = ARENA_NEW(&evidence->arena, Route);
    evidence->refuted = 0;
    g_hash_table_remove_all(evidence->decided);
    g_hash_table_remove_all(evidence->first_sites);
}

const Route *evidence_route(const Evidence *evidence)
{
    return evidence->route;
}

// NULL where this path has made none at that place.
static Decision *decision_at(const Evidence *evidence, uint64_t place)
{
    uint32_t found = GPOINTER_TO_UINT(g_hash_table_lookup(evidence->decided, (void *)(uintptr_t)place));
    return found ? &evidence->route->decisions.items[found - 1] : NULL;
}

static void note_symbol(const Atom *atom, void *data)
{
    int64_t *only = data;
    if (atom->kind == ATOM_SYMBOL)
        *only = *only < 0 || *only == atom->id ? atom->id : 0;
}

void evidence_retest(Evidence *evidence, Freedom freedom)
{
    evidence->unsure_tests += freedom != FREEDOM_INPUT;
}

// A branch that comes round again goes the same way, so it is one decision, about more values.
uint32_t evidence_decide(Evidence *evidence, Decision decision)
{
    Route *route = evidence->route;
    int64_t only = -1;
    evidence_retest(evidence, decision.freedom);
    number_visit(decision.condition, note_symbol, &only);
    decision.symbol = MAX(only, 0);
    Decision *earlier = decision_at(evidence, decision.fork.place);
    if (earlier) {
        earlier->freedom = MAX(earlier->freedom, decision.freedom);
        earlier->symbol = earlier->symbol == decision.symbol ? decision.symbol : 0;
        return earlier - route->decisions.items;
    }
    decision.assumption = path_length(evidence->path);
    decision.fork.ways = arena_copy(&evidence->arena, decision.fork.ways, decision.fork.way_count);
    LIST_PUSH(&evidence->arena, &route->decisions, decision);
    g_hash_table_insert(evidence->decided, (void *)(uintptr_t)decision.fork.place,
                        GUINT_TO_POINTER(route->decisions.count));
    return route->decisions.count - 1;
}

void evidence_distrust(Evidence *evidence, uint32_t decision)
{
    evidence->route->decisions.items[decision].freedom = FREEDOM_GUESS;
}

void evidence_fail(Evidence *evidence, const Site *site, const char *function)
{
    evidence->route->failing_place = site->place;
    evidence->route->failure =
        (Note){site->span, arena_printf(&evidence->arena, "if %s fails here", function), NOTE_CONDITION};
}

void evidence_follows(Evidence *evidence, const IrFunction *function, bool is_same)
{
    const char *text = is_same ? arena_printf(&evidence->arena, "when '%s' is called again", function->name)
                               : arena_printf(&evidence->arena, "after a call of '%s'", function->name);
    evidence->route->earlier_call = (Note){function->span, text, NOTE_CONDITION};
}

const IrNode *evidence_last_pass(Evidence *evidence, const IrNode *loop)
{
    const IrNode *outer = evidence->ending_loop;
    evidence->ending_loop = loop;
    return outer;
}

static void count_path(PathCount *count, uint32_t path)
{
    count->paths += count->last_path != path;
    count->last_path = path;
}

static Place *find_place(Evidence *evidence, uint64_t key)
{
    Place *place = g_hash_table_lookup(evidence->places, &key);
    if (!place) {
        place = arena_copy(&evidence->arena, &(Place){key}, sizeof *place);
        g_hash_table_add(evidence->places, place);
    }
    return place;
}

void evidence_visit(Evidence *evidence, uint64_t place)
{
    Place *visited = find_place(evidence, place);
    count_path(&visited->visits, evidence->path_number);
    evidence->place = visited;
}

void evidence_step(Evidence *evidence, const Site *site, Number guard, Freedom freedom)
{
    evidence_visit(evidence, site->place);
    evidence->site = site;
    evidence->misfit = (Misfit){0};
    evidence->guard = number_is_unknown(guard) ? number_of(1) : guard;
    evidence->guard_freedom = number_is_unknown(guard) ? FREEDOM_GUESS : freedom;
}

bool evidence_is_settled(const Evidence *evidence)
{
    return evidence->is_on_trial && !evidence->awaited;
}

void evidence_excuse(Evidence *evidence, uint64_t place, int status)
{
    Place *excused = find_place(evidence, place);
    excused->is_excused = true;
    excused->expected_status = status;
}

const Route *evidence_refuted(const Evidence *evidence, uint32_t *decision)
{
    *decision = evidence->refuted - 1;
    return evidence->refuted ? evidence->route : NULL;
}

const PathCondition *evidence_path(const Evidence *evidence)
{
    return evidence->path;
}

// "when 'n' is 257", or NULL where a symbol has no name that the user would know.
static const char *values_text(Evidence *evidence, Number condition)
{
    g_autoptr(GPtrArray) symbols = conditions_symbols((Conditions){&condition, 1});
    if (symbols->len == 0 || symbols->len > MAX_NAMED_VALUES)
        return NULL;
    const char *text = "when";
    for (guint i = 0; i < symbols->len; i++) {
        const Atom *symbol = symbols->pdata[i];
        if (!symbol->name)
            return NULL;
        Number value = number_of(example_get(path_example(evidence->path), symbol));
        text = arena_printf(&evidence->arena, "%s%s '%s' is %s", text, i ? " and" : "", symbol->name,
                            number_text(&evidence->arena, value));
    }
    return text;
}

static bool is_running(const Site *site, const Site *caller)
{
    while (site && site->caller != caller)
        site = site->caller;
    return site;
}

static Factor factor_of(Evidence *evidence, const Decision *decision, Number premise, bool has_example)
{
    Factor factor = {.freedom = decision->freedom,
                     .is_in_sight = is_running(evidence->site, decision->caller)};
    factor.is_asked = numbers_share_symbol(premise, decision->condition);
    if (has_example && decision->freedom != FREEDOM_GUESS)
        factor.text = values_text(evidence, decision->condition);
    return factor;
}

static void take_witness(Evidence *evidence, Case *one, const Claim *claim, bool is_in_doubt)
{
    const Route *route = evidence->route;
    *one = (Case){*claim,
                  one->place,
                  one->hits,
                  route,
                  .is_in_doubt = is_in_doubt,
                  .guard_freedom = evidence->guard_freedom,
                  .ending_loop = evidence->ending_loop,
                  .misfit = evidence->misfit,
                  .verdict = ARENA_NEW(&evidence->verdicts, Verdict)};
    if (claim->rank == 0)
        return;
    one->example = is_in_doubt ? NULL : values_text(evidence, claim->premise);
    one->factor_count = route->decisions.count;
    one->factors = ARENA_ARRAY(&evidence->arena, Factor, one->factor_count);
    for (uint32_t i = 0; i < one->factor_count; i++)
        one->factors[i] = factor_of(evidence, &route->decisions.items[i], claim->premise, !is_in_doubt);
}

static void compare_routes(const Evidence *evidence, const Case *one)
{
    for (uint32_t i = 0; i < one->factor_count; i++) {
        const Decision *then = &one->witness->decisions.items[i],
                       *now = decision_at(evidence, then->fork.place);
        one->factors[i].is_elsewhere |= now && now->way != then->way;
    }
}

static void blame_refutation(Evidence *evidence, uint32_t assumption)
{
    const Route *route = evidence->route;
    for (uint32_t i = 0; i < route->decisions.count && assumption < path_length(evidence->path); i++)
        if (route->decisions.items[i].assumption <= assumption)
            evidence->refuted = i + 1;
}

const Verdict *evidence_claim(Evidence *evidence, const Claim *claim)
{
    Case key = {*claim, evidence->place}, *one = g_hash_table_lookup(evidence->case_set, &key);
    if (!one) {
        one = arena_copy(&evidence->arena, &key, sizeof key);
        g_hash_table_add(evidence->case_set, one);
    }
    bool is_first_here = one->hits.last_path != evidence->path_number;
    count_path(&one->hits, evidence->path_number);
    evidence->awaited -= is_first_here && one->awaited_path == evidence->path_number;
    if (one->witness && is_first_here)
        compare_routes(evidence, one);
    if (one->witness &&
        (evidence->is_on_trial || (claim->rank <= one->claim.rank && !(one->is_in_doubt && is_first_here))))
        return NULL;
    uint32_t refuted;
    Feasibility feasibility =
        path_check(evidence->path, evidence->solver, number_and(evidence->guard, claim->premise), &refuted);
    if (feasibility > PATH_IN_DOUBT && claim->rank) {
        blame_refutation(evidence, refuted);
        evidence->has_given_up |= feasibility == PATH_UNDECIDED;
    }
    if (feasibility > PATH_IN_DOUBT ||
        (one->witness && feasibility == PATH_IN_DOUBT && claim->rank <= one->claim.rank))
        return NULL;
    if (!one->witness)
        LIST_PUSH(&evidence->arena, &evidence->cases, one);
    take_witness(evidence, one, claim, feasibility == PATH_IN_DOUBT);
    return one->verdict;
}
