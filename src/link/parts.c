#include "link/parts.h"

#include "base/hash.h"
#include "link/dealings.h"
#include "query/types.h"

// A root with the units that it alone uses. Clusters that keep handles in the same places are joined.
typedef struct Cluster {
    const IrUnit *root;     // NULL for the common one
    struct Cluster *leader; // the one that it has joined, or NULL
    uint64_t digest;        // of all that a path which begins in it can reach
    uint32_t kinds_stored;  // in all that; a bit for each HandleKind
    LIST(struct Member *) members;
    Part *part; // of a leader
} Cluster;

// A unit's view of a Store.
typedef struct {
    Span name;
    const IrType *record; // of a field
    const IrVar *var;
} Declaration;

typedef struct Member {
    const IrUnit *unit;
    uint64_t digest;
    LIST(Declaration) stores;
    uint32_t kinds_stored;
    bool is_used;
    Cluster *cluster;
    const Cluster *last_walk;
} Member;

typedef struct {
    Arena scratch;
    const Linker *linker;
    EffectTable *effect_table;
    MentionTable *mentions; // NULL until it is needed
    Member *members;
    uint32_t count;
    GHashTable *by_unit;
    LIST(Cluster *) clusters;
    Cluster common;
} Division;

// With what the table of effects says of the unit's names, which may rest on any other unit.
static uint64_t digest_of(EffectTable *effect_table, const IrUnit *unit)
{
    uint64_t digest = unit->identity;
    for (uint32_t i = 0; i < unit->named_functions.count; i++) {
        const IrFunction *function = &unit->named_functions.items[i];
        Effects effects = function_effects(effect_table, function);
        digest = hash_number(digest, (uint64_t)effects.size << 32 | effects.flags << 1 |
                                         is_called(effect_table, function));
    }
    for (uint32_t i = 0; i < unit->named_vars.count; i++) {
        const IrVar *var = &unit->named_vars.items[i];
        if (var->storage >= STORAGE_STATIC)
            digest =
                hash_number(digest, may_change(effect_table, var) << 1 | is_opencl_state(effect_table, var));
    }
    return digest;
}

static void add_store(Arena *arena, Member *member, const IrType *type, Declaration declaration)
{
    if (!held_handle(type))
        return;
    LIST_PUSH(arena, &member->stores, declaration);
    member->kinds_stored |= 1U << held_handle(type);
}

static void find_stores(Arena *arena, Member *member)
{
    const IrUnit *unit = member->unit;
    for (uint32_t i = 0; i < unit->named_types.count; i++) {
        const IrType *type = &unit->named_types.items[i];
        for (uint32_t k = 0; k < type->field_count; k++)
            add_store(arena, member, type->fields[k].type, (Declaration){type->fields[k].span, type});
    }
    for (uint32_t i = 0; i < unit->named_vars.count; i++) {
        const IrVar *var = &unit->named_vars.items[i];
        Span name = var->storage == STORAGE_EXTERN ? (Span){var->link} : var->span;
        if (var->storage >= STORAGE_STATIC)
            add_store(arena, member, var->type, (Declaration){name, .var = var});
    }
}

// Adds to `units` all that they use, in turn, and to the cluster's digest each step on the way.
static void follow_uses(Division *division, Cluster *cluster, GPtrArray *units)
{
    for (guint i = 0; i < units->len; i++) {
        Member *member = g_hash_table_lookup(division->by_unit, units->pdata[i]);
        cluster->digest = hash_number(cluster->digest, member ? member->digest : 0);
        if (!member || member->last_walk == cluster)
            continue;
        member->last_walk = cluster;
        cluster->kinds_stored |= member->kinds_stored;
        linker_add_uses(division->linker, member->unit, cluster->root, units);
        if (cluster->root)
            member->cluster = member->cluster ? &division->common : cluster;
    }
}

static void add_root(Division *division, const IrUnit *root)
{
    Cluster *cluster = arena_copy(&division->scratch, &(Cluster){root}, sizeof *cluster);
    LIST_PUSH(&division->scratch, &division->clusters, cluster);
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    g_ptr_array_add(units, (void *)root);
    follow_uses(division, cluster, units);
}

static void mark_used(Division *division)
{
    g_autoptr(GPtrArray) uses = g_ptr_array_new();
    for (uint32_t i = 0; i < division->count; i++)
        linker_add_uses(division->linker, division->members[i].unit, division->members[i].unit, uses);
    for (guint i = 0; i < uses->len; i++)
        if (uses->pdata[i])
            ((Member *)g_hash_table_lookup(division->by_unit, uses->pdata[i]))->is_used = true;
}

// Of units that only use each other, the first becomes a root.
static void find_clusters(Division *division)
{
    Member *first = division->members, *end = first + division->count;
    mark_used(division);
    for (Member *member = first; member < end; member++)
        if (linker_has_main(division->linker, member->unit) || !member->is_used)
            add_root(division, member->unit);
    for (Member *member = first; member < end; member++)
        if (!member->cluster)
            add_root(division, member->unit);
}

static Cluster *leader_of(Cluster *cluster)
{
    while (cluster->leader) {
        if (cluster->leader->leader)
            cluster->leader = cluster->leader->leader;
        cluster = cluster->leader;
    }
    return cluster;
}

// The common cluster stays a leader.
static void join(Cluster *a, Cluster *b)
{
    a = leader_of(a);
    b = leader_of(b);
    if (a != b && b->root)
        b->leader = a;
    else if (a != b)
        a->leader = b;
}

// A field or a variable that can hold a handle from one entry point to another.
typedef struct {
    Span name; // first, to serve as a key
    Cluster *program, *library;
    bool is_in_many_programs;
} Store;

static void add_keeper(Division *division, GHashTable *stores, Span name, Cluster *cluster)
{
    Store *store = g_hash_table_lookup(stores, &name);
    if (!store) {
        store = arena_copy(&division->scratch, &(Store){name}, sizeof *store);
        g_hash_table_add(stores, store);
    }
    if (cluster->root && linker_has_main(division->linker, cluster->root)) {
        store->is_in_many_programs |= store->program && store->program != cluster;
        store->program = cluster;
    } else if (store->library) {
        join(store->library, cluster);
    } else {
        store->library = cluster;
    }
}

static MentionTable *read_all_mentions(const Division *division)
{
    MentionTable *table = mention_table_new(division->linker, division->effect_table);
    for (const Member *member = division->members; member < division->members + division->count; member++)
        for (uint32_t i = 0; i < member->unit->functions.count; i++)
            routine_of(table, member->unit->functions.items[i]);
    return table;
}

// NULL for a program, for the common cluster, and where there is nobody to borrow from.
static Dealings *dealings_of(Division *division, const Cluster *cluster)
{
    if (!cluster->root || linker_has_main(division->linker, cluster->root) || division->clusters.count == 1 ||
        !cluster->kinds_stored)
        return NULL;
    if (!division->mentions)
        division->mentions = read_all_mentions(division);
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    for (uint32_t i = 0; i < cluster->members.count; i++)
        g_ptr_array_add(units, (void *)cluster->members.items[i]->unit);
    return dealings_new(division->mentions, division->effect_table, units);
}

static bool is_borrowed(const Dealings *dealings, Declaration store)
{
    return dealings &&
           (store.var ? borrows_variable(dealings, store.var) : borrows_record(dealings, store.record));
}

static void add_keepers(Division *division, GHashTable *stores, Cluster *cluster)
{
    g_autoptr(Dealings) dealings = dealings_of(division, cluster);
    for (uint32_t i = 0; i < cluster->members.count; i++) {
        const Member *member = cluster->members.items[i];
        for (uint32_t k = 0; k < member->stores.count; k++)
            if (!is_borrowed(dealings, member->stores.items[k]))
                add_keeper(division, stores, member->stores.items[k].name, cluster);
    }
}

// Whoever uses a store must be evaluated with whoever fills it. But programs do not fill each other's.
static void join_keepers(Division *division)
{
    g_autoptr(GHashTable) stores = g_hash_table_new(span_hash, span_key_equal);
    for (uint32_t i = 0; i < division->clusters.count; i++)
        add_keepers(division, stores, division->clusters.items[i]);
    add_keepers(division, stores, &division->common);
    GHashTableIter each;
    g_hash_table_iter_init(&each, stores);
    for (void *key; g_hash_table_iter_next(&each, &key, NULL);) {
        const Store *store = key;
        if (store->program && store->library)
            join(store->is_in_many_programs ? &division->common : store->program, store->library);
    }
}

// Which cluster leads depends on the order of a hash table, and so must not show.
static Parts make_parts(Arena *arena, Division *division)
{
    Parts parts = {ARENA_ARRAY(arena, Part, division->clusters.count + 1)};
    for (uint32_t i = 0; i < division->clusters.count; i++) {
        Cluster *leader = leader_of(division->clusters.items[i]);
        if (leader->root && !leader->part) {
            leader->part = &parts.items[parts.count++];
            leader->part->name = division->clusters.items[i]->root->file;
        }
    }
    division->common.part = &parts.items[parts.count++];
    return parts;
}

// The copies of a function in a header. A template has several in one unit.
typedef struct {
    Span span; // first, to serve as a key
    const IrUnit *first_unit;
    Cluster *owner; // of all of them, or else the common one
} Copies;

static GHashTable *find_copies(Division *division)
{
    GHashTable *all = g_hash_table_new(span_hash, span_key_equal);
    for (const Member *member = division->members; member < division->members + division->count; member++) {
        Copies key = {.first_unit = member->unit, .owner = leader_of(member->cluster)};
        for (uint32_t i = 0; i < member->unit->functions.count; i++) {
            key.span = member->unit->functions.items[i]->span;
            Copies *copies = g_hash_table_lookup(all, &key);
            if (!copies)
                g_hash_table_add(all, arena_copy(&division->scratch, &key, sizeof key));
            else if (copies->owner != key.owner)
                copies->owner = &division->common;
        }
    }
    return all;
}

static void deal_functions(Arena *arena, Division *division)
{
    g_autoptr(GHashTable) all_copies = find_copies(division);
    for (const Member *member = division->members; member < division->members + division->count; member++) {
        uint64_t view = hash_number(member->cluster->digest, member->digest);
        for (uint32_t i = 0; i < member->unit->functions.count; i++) {
            const IrFunction *function = member->unit->functions.items[i];
            const Copies *copies = g_hash_table_lookup(all_copies, &function->span);
            if (copies->first_unit != member->unit && !is_main(function))
                continue;
            Part *part = (is_main(function) ? leader_of(member->cluster) : copies->owner)->part;
            LIST_PUSH(arena, &part->functions, function);
            part->kinds_stored |= member->cluster->kinds_stored;
            Effects effects = function_effects(division->effect_table, function);
            part->is_novel |= (effects.flags & EFFECT_IS_NOVEL) != 0;
            part->size += effects.size;
            part->digest = hash_number(part->digest, view + i);
        }
    }
}

static void settle(Division *division, Linker *linker)
{
    g_autoptr(GPtrArray) homeless = g_ptr_array_new();
    for (Member *member = division->members; member < division->members + division->count; member++) {
        LIST_PUSH(&division->scratch, &member->cluster->members, member);
        if (member->cluster->root)
            linker_set_home(linker, member->unit, member->cluster->root);
        else
            g_ptr_array_add(homeless, (void *)member->unit);
    }
    follow_uses(division, &division->common, homeless);
}

Parts parts_find(Arena *arena, const Project *project, Linker *linker, EffectTable *effect_table)
{
    g_autoptr(GHashTable) by_unit = g_hash_table_new(NULL, NULL);
    Division division = {.linker = linker, effect_table, .count = project->units.count, .by_unit = by_unit};
    division.members = ARENA_ARRAY(&division.scratch, Member, division.count);
    for (uint32_t i = 0; i < division.count; i++) {
        const IrUnit *unit = project->units.items[i];
        division.members[i] = (Member){unit, digest_of(effect_table, unit)};
        find_stores(&division.scratch, &division.members[i]);
        g_hash_table_insert(by_unit, (void *)unit, &division.members[i]);
    }
    find_clusters(&division);
    settle(&division, linker);
    join_keepers(&division);
    Parts parts = make_parts(arena, &division);
    deal_functions(arena, &division);
    g_clear_pointer(&division.mentions, mention_table_free);
    arena_clear(&division.scratch);
    return parts;
}
