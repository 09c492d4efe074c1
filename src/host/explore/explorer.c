// Keeps a queue of plans for each reason to follow a path, and serves the most promising first.
#include "host/explore/explorer.h"

enum { MAX_SECOND_OPINIONS = 8, MAX_CHALLENGES = 12, STEPS_FOR_CHALLENGES = 300000, MAX_OTHER_CASES = 32 };

typedef struct Choice {
    uint64_t place; // first, to serve as a key
    uint32_t way;
    uint32_t other_cases; // at a switch, a bit for each other way that was open
    const struct Choice *previous;
} Choice;

// A way out of a branch: anywhere, or with `place` set, where certain calls lead to it.
typedef struct {
    const IrNode *node;
    uint32_t way;
    uint64_t place;
    uint32_t taken, planned; // the last entry point in which it was; 0 for none
} Edge;

typedef struct {
    const Edge *goal; // NULL for the first path, and for a challenge
    const Choice *choices;
    uint64_t failing_place; // 0 for none
    bool is_challenge;
} Plan;

struct Explorer {
    Arena arena;
    GHashTable *edges; // a set
    // Of Plan, in the order in which they are served.
    GQueue challenges; // a path with an error, but for one case of a switch
    GQueue plans;      // to a way that no path has taken
    GQueue repeats;    // to one that only another entry point has
    GQueue opinions;   // to one that was taken, but not through these calls
    GQueue failures;
    uint32_t entry, challenges_left, opinions_left;
    int64_t challenge_steps;
    bool has_begun;

    // The path under way.
    Plan plan;
    bool is_challenged;
    GHashTable *choices; // a set, by place
};

static guint hash_edge(const void *key)
{
    const Edge *edge = key;
    return g_direct_hash(edge->node) + edge->way + (guint)edge->place;
}

static gboolean edges_equal(const void *first, const void *second)
{
    const Edge *a = first, *b = second;
    return a->node == b->node && a->way == b->way && a->place == b->place;
}

Explorer *explorer_new(void)
{
    Explorer *explorer = g_new0(Explorer, 1);
    explorer->edges = g_hash_table_new(hash_edge, edges_equal);
    explorer->choices = g_hash_table_new(g_int64_hash, g_int64_equal);
    return explorer;
}

void explorer_restart(Explorer *explorer)
{
    g_queue_clear(&explorer->challenges);
    g_queue_clear(&explorer->plans);
    g_queue_clear(&explorer->repeats);
    g_queue_clear(&explorer->opinions);
    g_queue_clear(&explorer->failures);
    explorer->challenges_left = MAX_CHALLENGES;
    explorer->challenge_steps = 0;
    explorer->opinions_left = MAX_SECOND_OPINIONS;
    g_hash_table_remove_all(explorer->choices);
    explorer->plan = (Plan){0};
    explorer->has_begun = false;
    explorer->entry++;
}

void explorer_free(Explorer *explorer)
{
    explorer_restart(explorer);
    g_hash_table_unref(explorer->edges);
    g_hash_table_unref(explorer->choices);
    arena_clear(&explorer->arena);
    g_free(explorer);
}

static Edge *find_edge(Explorer *explorer, const IrNode *node, uint32_t way, uint64_t place)
{
    Edge key = {node, way, place}, *edge = g_hash_table_lookup(explorer->edges, &key);
    if (!edge) {
        edge = arena_copy(&explorer->arena, &key, sizeof key);
        g_hash_table_add(explorer->edges, edge);
    }
    return edge;
}

static bool is_taken(const Explorer *explorer, const Edge *edge)
{
    return edge->taken == explorer->entry;
}

static const Plan *pop_plan(const Explorer *explorer, GQueue *queue)
{
    const Plan *plan = g_queue_pop_head(queue);
    while (plan && is_taken(explorer, plan->goal))
        plan = g_queue_pop_head(queue);
    return plan;
}

bool explorer_next(Explorer *explorer, bool has_findings)
{
    explorer->is_challenged = false;
    if (!explorer->has_begun)
        return explorer->has_begun = true;
    const Plan *plan = g_queue_pop_head(&explorer->challenges);
    if (!plan)
        plan = pop_plan(explorer, &explorer->plans);
    if (!plan && has_findings)
        plan = pop_plan(explorer, &explorer->repeats);
    if (!plan && has_findings && explorer->opinions_left && (plan = pop_plan(explorer, &explorer->opinions)))
        explorer->opinions_left--;
    if (!plan && !(plan = pop_plan(explorer, &explorer->failures)))
        return false;
    explorer->plan = *plan;
    g_hash_table_remove_all(explorer->choices);
    for (const Choice *choice = plan->choices; choice; choice = choice->previous)
        if (!g_hash_table_contains(explorer->choices, choice))
            g_hash_table_add(explorer->choices, (void *)choice);
    return true;
}

void explorer_hurry(Explorer *explorer)
{
    explorer->opinions_left = 0;
}

bool explorer_supposes_failure(const Explorer *explorer)
{
    return explorer->plan.failing_place != 0;
}

static const Choice *with_choice(Explorer *explorer, const Fork *fork, uint32_t way)
{
    Choice choice = {fork->place, way, .previous = explorer->plan.choices};
    for (uint32_t other = 0; fork->node->kind == IR_SWITCH && other < MIN(fork->way_count, MAX_OTHER_CASES);
         other++)
        choice.other_cases |= (uint32_t)(other != way && fork->ways[other] >= WAY_OPEN) << other;
    return arena_copy(&explorer->arena, &choice, sizeof choice);
}

static void add_plan(Explorer *explorer, Edge *goal, const Choice *choices, uint64_t failing_place)
{
    goal->planned = explorer->entry;
    GQueue *queue = goal->taken ? &explorer->repeats : &explorer->plans;
    if (goal->place || failing_place)
        queue = failing_place ? &explorer->failures : &explorer->opinions;
    g_queue_push_tail(queue,
                      arena_copy(&explorer->arena, &(Plan){goal, choices, failing_place}, sizeof(Plan)));
}

// Past its goal a path takes every new way that it meets, so a hundred branches in a row need two paths.
static uint32_t fresh_choice(Explorer *explorer, const Fork *fork)
{
    bool is_roaming = explorer->plan.goal && is_taken(explorer, explorer->plan.goal);
    uint64_t place = is_roaming && explorer->plan.goal->place ? fork->place : 0;
    uint32_t best = 0, best_rank = 0;
    for (uint32_t way = 0; way < fork->way_count; way++) {
        uint32_t rank = fork->ways[way];
        if (is_roaming && rank >= WAY_OPEN &&
            !is_taken(explorer, find_edge(explorer, fork->node, way, place)))
            rank += WAY_LIKELY;
        if (rank > best_rank) {
            best = way;
            best_rank = rank;
        }
    }
    return best;
}

static void plan_way(Explorer *explorer, const Fork *fork, uint32_t way, uint64_t place)
{
    Edge *edge = find_edge(explorer, fork->node, way, place);
    if (!is_taken(explorer, edge) && edge->planned != explorer->entry)
        add_plan(explorer, edge, with_choice(explorer, fork, way), explorer->plan.failing_place);
}

uint32_t explorer_choose(Explorer *explorer, const Fork *fork)
{
    const Choice *earlier = g_hash_table_lookup(explorer->choices, &fork->place);
    bool repeats = earlier && fork->ways[earlier->way] != WAY_CLOSED;
    uint32_t chosen = repeats ? earlier->way : fresh_choice(explorer, fork);
    explorer_passed(explorer, fork->node, chosen);
    find_edge(explorer, fork->node, chosen, fork->place)->taken = explorer->entry;
    for (uint32_t way = 0; way < fork->way_count; way++) {
        if (fork->ways[way] != WAY_CLOSED)
            plan_way(explorer, fork, way, 0);
        // A helper that went each way in some call may have gone only one way in the call that a finding
        // rests on.
        if (fork->ways[way] >= WAY_OPEN && !explorer->plan.failing_place)
            plan_way(explorer, fork, way, fork->place);
    }
    if (!earlier) {
        explorer->plan.choices = with_choice(explorer, fork, chosen);
        g_hash_table_add(explorer->choices, (void *)explorer->plan.choices);
    }
    return chosen;
}

void explorer_challenge(Explorer *explorer)
{
    if (explorer->is_challenged || explorer->plan.failing_place)
        return;
    explorer->is_challenged = true;
    const Choice *choices = explorer->plan.choices;
    for (const Choice *guess = choices; guess; guess = guess->previous)
        for (uint32_t way = 0; way < MAX_OTHER_CASES && explorer->challenges_left; way++) {
            if (!(guess->other_cases >> way & 1))
                continue;
            Choice other = {guess->place, way, .previous = choices};
            Plan plan = {.choices = arena_copy(&explorer->arena, &other, sizeof other), .is_challenge = true};
            g_queue_push_tail(&explorer->challenges, arena_copy(&explorer->arena, &plan, sizeof plan));
            explorer->challenges_left--;
        }
}

int64_t explorer_charge(Explorer *explorer, int64_t steps)
{
    if (!explorer->plan.is_challenge)
        return steps;
    explorer->challenge_steps += steps;
    if (explorer->challenge_steps > STEPS_FOR_CHALLENGES) {
        g_queue_clear(&explorer->challenges);
        explorer->challenges_left = 0;
    }
    return 0;
}

void explorer_passed(Explorer *explorer, const IrNode *node, uint32_t way)
{
    find_edge(explorer, node, way, 0)->taken = explorer->entry;
}

void explorer_suppose_failure(Explorer *explorer, const IrNode *node, uint32_t way, uint64_t place)
{
    Edge *edge = find_edge(explorer, node, way, 0);
    if (!explorer->plan.failing_place && !edge->taken && edge->planned != explorer->entry)
        add_plan(explorer, edge, explorer->plan.choices, place);
}

bool explorer_fails_at(const Explorer *explorer, uint64_t place)
{
    return explorer->plan.failing_place == place;
}
