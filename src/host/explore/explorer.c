// Keeps a queue of plans for each reason to follow a path, and serves the most promising first.
#include "host/explore/explorer.h"

enum { MAX_DETOURS = 16 };

// A way out of a branch, through whichever calls.
typedef struct {
    const IrNode *node;
    uint32_t way;
    bool is_telling;
    uint32_t taken, planned, unblocked; // the last entry point in which it was; 0 for none
} Edge;

typedef struct {
    const Edge *goal;   // NULL for a path that is not after new code
    const Route *route; // of which it repeats the first `count` decisions
    uint32_t count;
    uint64_t changed_place; // of the one that goes `way` instead; 0 for none
    uint32_t way;
    uint64_t failing_place; // 0 for none
} Plan;

struct Explorer {
    Evidence *evidence;
    Arena arena;
    GHashTable *edges; // a set
    // Of Plan, in the order in which they are served.
    GQueue plans;   // to a way that no path has taken, or round a contradiction
    GQueue repeats; // to one that only another entry point has
    GQueue blocked; // to one that an earlier decision closed
    GQueue failures;
    uint32_t entry, detours_left;
    bool has_begun;

    // The path under way.
    Plan plan;
    bool is_rerun;
    LIST(Edge *) new_edges;
    GHashTable *ways; // a fork's place to 1 + the way to take
};

static guint hash_edge(const void *key)
{
    const Edge *edge = key;
    return g_direct_hash(edge->node) + edge->way;
}

static gboolean edges_equal(const void *first, const void *second)
{
    const Edge *a = first, *b = second;
    return a->node == b->node && a->way == b->way;
}

Explorer *explorer_new(Evidence *evidence)
{
    Explorer *explorer = g_new(Explorer, 1);
    *explorer = (Explorer){evidence, .edges = g_hash_table_new(hash_edge, edges_equal),
                           .ways = g_hash_table_new(NULL, NULL)};
    return explorer;
}

void explorer_restart(Explorer *explorer)
{
    g_queue_clear(&explorer->plans);
    g_queue_clear(&explorer->repeats);
    g_queue_clear(&explorer->blocked);
    g_queue_clear(&explorer->failures);
    explorer->detours_left = MAX_DETOURS;
    explorer->has_begun = false;
    explorer->entry++;
}

void explorer_free(Explorer *explorer)
{
    explorer_restart(explorer);
    g_hash_table_unref(explorer->edges);
    g_hash_table_unref(explorer->ways);
    arena_clear(&explorer->arena);
    g_free(explorer);
}

static Edge *find_edge(Explorer *explorer, const IrNode *node, uint32_t way)
{
    Edge key = {node, way}, *edge = g_hash_table_lookup(explorer->edges, &key);
    if (!edge) {
        edge = arena_copy(&explorer->arena, &key, sizeof key);
        g_hash_table_add(explorer->edges, edge);
    }
    return edge;
}

static bool is_taken(const Explorer *explorer, const Edge *edge)
{
    return edge && edge->taken == explorer->entry;
}

static void set_way(Explorer *explorer, uint64_t place, uint32_t way)
{
    g_hash_table_insert(explorer->ways, (void *)(uintptr_t)place, GUINT_TO_POINTER(way + 1));
}

static void begin_path(Explorer *explorer, Plan plan, bool is_rerun)
{
    explorer->plan = plan;
    explorer->is_rerun = is_rerun;
    explorer->new_edges.count = 0;
    g_hash_table_remove_all(explorer->ways);
    for (uint32_t i = 0; i < plan.count; i++)
        set_way(explorer, plan.route->decisions.items[i].fork.place, plan.route->decisions.items[i].way);
    if (plan.changed_place)
        set_way(explorer, plan.changed_place, plan.way);
}

static Plan variation(const Route *route, uint32_t decision, uint32_t way)
{
    return (Plan){NULL,
                  route,
                  route->decisions.count,
                  route->decisions.items[decision].fork.place,
                  way,
                  route->failing_place};
}

static void add_plan(Explorer *explorer, Plan plan)
{
    GQueue *queue = plan.failing_place                                        ? &explorer->failures
                    : plan.goal && plan.goal->taken && !plan.goal->is_telling ? &explorer->repeats
                                                                              : &explorer->plans;
    g_queue_push_tail(queue, arena_copy(&explorer->arena, &plan, sizeof plan));
}

// A claim was lost because its path cannot run, but the contradiction may have nothing to do with it.
static void plan_detours(Explorer *explorer)
{
    uint32_t index;
    const Route *route = evidence_refuted(explorer->evidence, &index);
    const Decision *decision = route ? &route->decisions.items[index] : NULL;
    for (uint32_t way = 0; decision && way < decision->fork.way_count && explorer->detours_left; way++)
        if (way != decision->way && decision->fork.ways[way] >= WAY_OUT) {
            add_plan(explorer, variation(route, index, way));
            explorer->detours_left--;
        }
}

static const Plan *pop_plan(const Explorer *explorer, GQueue *queue)
{
    const Plan *plan = g_queue_pop_head(queue);
    while (plan && is_taken(explorer, plan->goal))
        plan = g_queue_pop_head(queue);
    return plan;
}

bool explorer_next(Explorer *explorer, bool with_repeats)
{
    if (!explorer->has_begun) {
        begin_path(explorer, (Plan){0}, false);
        return explorer->has_begun = true;
    }
    plan_detours(explorer);
    const Plan *plan = pop_plan(explorer, &explorer->plans);
    if (!plan)
        plan = pop_plan(explorer, &explorer->blocked);
    if (!plan && with_repeats)
        plan = pop_plan(explorer, &explorer->repeats);
    if (!plan && !(plan = pop_plan(explorer, &explorer->failures)))
        return false;
    begin_path(explorer, *plan, false);
    return true;
}

void explorer_rerun(Explorer *explorer, const Route *route, uint32_t decision, uint32_t way)
{
    begin_path(explorer, variation(route, decision, way), true);
}

bool explorer_supposes_failure(const Explorer *explorer)
{
    return explorer->plan.failing_place != 0;
}

// Past its goal a path takes every new way that it meets, so a hundred branches in a row need two paths.
static uint32_t best_way(Explorer *explorer, const Fork *fork)
{
    bool is_roaming = is_taken(explorer, explorer->plan.goal);
    uint32_t best = 0, best_rank = 0;
    for (uint32_t way = 0; way < fork->way_count; way++) {
        uint32_t rank = fork->ways[way];
        if (is_roaming && rank >= WAY_OPEN && !is_taken(explorer, find_edge(explorer, fork->node, way)))
            rank += WAY_LIKELY;
        if (rank > best_rank) {
            best = way;
            best_rank = rank;
        }
    }
    return best;
}

static void plan_for(Explorer *explorer, Edge *goal, Plan plan)
{
    if (explorer->is_rerun || is_taken(explorer, goal) || goal->planned == explorer->entry)
        return;
    goal->planned = explorer->entry;
    plan.goal = goal;
    plan.route = evidence_route(explorer->evidence);
    plan.count = plan.route->decisions.count;
    add_plan(explorer, plan);
}

uint32_t explorer_decide(Explorer *explorer, Decision *decision)
{
    const Fork *fork = &decision->fork;
    uint32_t planned = GPOINTER_TO_UINT(g_hash_table_lookup(explorer->ways, (void *)(uintptr_t)fork->place));
    bool is_planned = planned && planned <= fork->way_count && fork->ways[planned - 1] != WAY_CLOSED;
    decision->way = is_planned ? planned - 1 : best_way(explorer, fork);
    if (!planned)
        set_way(explorer, fork->place, decision->way);
    explorer_passed(explorer, fork->node, decision->way);
    for (uint32_t way = 0; way < fork->way_count; way++)
        if (fork->ways[way] >= WAY_OUT)
            plan_for(explorer, find_edge(explorer, fork->node, way),
                     (Plan){.changed_place = fork->place, way, explorer->plan.failing_place});
    return evidence_decide(explorer->evidence, *decision);
}

void explorer_passed(Explorer *explorer, const IrNode *node, uint32_t way)
{
    Edge *edge = explorer->is_rerun ? NULL : find_edge(explorer, node, way);
    if (edge && !is_taken(explorer, edge)) {
        edge->taken = explorer->entry;
        LIST_PUSH(&explorer->arena, &explorer->new_edges, edge);
    }
}

void explorer_mark_telling(Explorer *explorer)
{
    for (uint32_t i = 0; i < explorer->new_edges.count; i++)
        explorer->new_edges.items[i]->is_telling = true;
}

// One try for each way: the latest decision about the same symbols goes another way.
void explorer_blocked(Explorer *explorer, const IrNode *node, uint32_t way, Number tested)
{
    Edge *edge = find_edge(explorer, node, way);
    if (explorer->is_rerun || explorer->plan.failing_place || edge->taken ||
        edge->planned == explorer->entry || edge->unblocked == explorer->entry)
        return;
    edge->unblocked = explorer->entry;
    const Route *route = evidence_route(explorer->evidence);
    for (uint32_t i = route->decisions.count; i-- > 0;) {
        const Decision *decision = &route->decisions.items[i];
        bool other = decision->way == 0;
        if (decision->fork.way_count != 2 || decision->fork.ways[other] < WAY_OPEN ||
            !numbers_share_symbol(decision->condition, tested))
            continue;
        Plan plan = {edge, route, i + 1, decision->fork.place, other};
        g_queue_push_tail(&explorer->blocked, arena_copy(&explorer->arena, &plan, sizeof plan));
        return;
    }
}

void explorer_suppose_failure(Explorer *explorer, const IrNode *node, uint32_t way, uint64_t place)
{
    Edge *edge = find_edge(explorer, node, way);
    if (!explorer->plan.failing_place && !edge->taken)
        plan_for(explorer, edge, (Plan){.failing_place = place});
}

bool explorer_fails_at(const Explorer *explorer, uint64_t place)
{
    return explorer->plan.failing_place == place;
}
