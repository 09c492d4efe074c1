// A header picks a group: the files that include it. The group with the most to gain gets a layer of all that
// its files have in common, and the same is done again for the other files, and within the group.
#include "project/shared_headers.h"

#include "base/hash.h"
#include "project/flags/flags.h"

#include <inttypes.h>

enum {
    // To precompile a layer costs about as much as to read it twice, and then LEAST_GAIN bytes more.
    LEAST_FILES = 4,
    LEAST_GAIN = 400 << 10,
    LEAST_LAYER = 16 << 10,
    CANDIDATES = 16, // headers whose groups are weighed for each layer
    MAX_DEPTH = 64,
};

typedef struct Member Member;
typedef LIST(Member *) Members;

// Two files share a header only if their flags make the same of it, and find the same for all that it
// includes.
typedef struct {
    uint64_t stamp;
    const char *name;
    uint64_t size;
    Members includers; // within the group that is being divided
    uint32_t tally;
} Header;

typedef LIST(Header *) Headers;

struct Member {
    Sharer *sharer;
    Headers headers; // those in none of its layers so far, each after the one that includes it
    unsigned layer_count;
};

typedef struct {
    Arena *arena;
    Disk *disk;
    GHashTable *headers; // by stamp
} Planner;

typedef struct {
    Planner *planner;
    Member *member;
    uint64_t seed;
    GHashTable *places; // a name to its place among the member's headers
} Walk;

// 0 for what the prelude has.
static uint64_t size_of(Disk *disk, const char *name)
{
    return name[0] == '/' && !is_opencl_header(name) ? disk_file(disk, name)->size : 0;
}

static uint64_t add_header(Walk *walk, const char *name, unsigned depth);

static uint64_t add_includes(Walk *walk, const char *path, unsigned first, unsigned depth)
{
    uint64_t stamp = 0;
    for (uint32_t i = 0; i < disk_file(walk->planner->disk, path)->scan.includes.count; i++) {
        const char *name = walk->member->sharer->includes.found->pdata[first + i];
        stamp = hash_number(stamp, name && depth < MAX_DEPTH ? add_header(walk, name, depth + 1) : 0);
    }
    return stamp;
}

// Gives its stamp.
static uint64_t add_header(Walk *walk, const char *name, unsigned depth)
{
    Planner *p = walk->planner;
    Headers *headers = &walk->member->headers;
    void *place, *first;
    if (g_hash_table_lookup_extended(walk->places, name, NULL, &place)) {
        const Header *known = headers->items[GPOINTER_TO_UINT(place)];
        return known ? known->stamp : hash_text(0, name); // or it includes itself
    }
    uint32_t index = headers->count;
    g_hash_table_insert(walk->places, (void *)name, GUINT_TO_POINTER(index));
    LIST_PUSH(p->arena, headers, NULL);
    uint64_t stamp = hash_text(walk->seed, name);
    if (g_hash_table_lookup_extended(walk->member->sharer->includes.reached, name, NULL, &first))
        stamp = hash_number(stamp, add_includes(walk, name, GPOINTER_TO_UINT(first), depth));
    Header *header = g_hash_table_lookup(p->headers, &stamp);
    if (!header) {
        header = arena_copy(p->arena, &(Header){stamp, name, size_of(p->disk, name)}, sizeof *header);
        g_hash_table_insert(p->headers, &header->stamp, header);
    }
    headers->items[index] = header;
    return stamp;
}

// The compiler takes what it finds through -idirafter for the system's, but not if it is named by its path.
static bool is_movable(const Header *header, const Host *host)
{
    for (char **flag = (char **)host->flags->pdata; *flag; flag++)
        if ((g_str_has_prefix(*flag, "-idirafter") || g_str_has_prefix(*flag, "-isystem")) &&
            path_is_within(header->name, flag_include_folder(*flag)))
            return false;
    return header->size && !strpbrk(header->name, "\"\\\n");
}

// 0 for none.
static uint64_t libraries_of(const Sharer *sharer)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    uint64_t sum = 0;
    for (unsigned i = 0; i < sharer->includes.found->len; i++) {
        const char *name = sharer->includes.found->pdata[i];
        if (name && names_large_library(name) && g_hash_table_add(seen, (void *)name))
            sum += hash_text(0, name);
    }
    return sum;
}

// Gives a digest, for each file, of its libraries.
static uint64_t *share_libraries(Arena *arena, Sharers sharers)
{
    uint64_t *digests = ARENA_ARRAY(arena, uint64_t, sharers.count);
    g_autoptr(GHashTable) counts = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t i = 0; i < sharers.count; i++) {
        digests[i] = libraries_of(sharers.items[i]);
        unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, &digests[i]));
        g_hash_table_insert(counts, &digests[i], GUINT_TO_POINTER(count + 1));
    }
    for (uint32_t i = 0; i < sharers.count; i++)
        sharers.items[i]->shared.has_libraries =
            digests[i] && GPOINTER_TO_UINT(g_hash_table_lookup(counts, &digests[i])) >= LEAST_FILES;
    return digests;
}

// Files that share other libraries have other layers below these.
static Member *member_new(Planner *p, Sharer *sharer, uint64_t libraries)
{
    Member *member = arena_copy(p->arena, &(Member){sharer}, sizeof *member);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    Walk walk = {p, member, sharer->shared.has_libraries ? libraries : 0, places};
    for (char **flag = (char **)sharer->host->flags->pdata; *flag; flag++)
        if (!flag_include_folder(*flag) || g_str_has_prefix(*flag, "-isystem"))
            walk.seed = hash_text(walk.seed, *flag);
    add_includes(&walk, sharer->host->file->path, 0, 0);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < member->headers.count; i++)
        if (is_movable(member->headers.items[i], sharer->host))
            member->headers.items[kept++] = member->headers.items[i];
    member->headers.count = kept;
    return member;
}

static int greatest_gain_first(const void *first, const void *second)
{
    const Header *a = first, *b = second;
    uint64_t left = a->size * (a->includers.count - 1), right = b->size * (b->includers.count - 1);
    if (left == right)
        return (a->stamp > b->stamp) - (a->stamp < b->stamp);
    return left > right ? -1 : 1;
}

// Gives copies of the headers that enough of the group include, each with its includers.
static GArray *rank_headers(Planner *p, Members group)
{
    Headers seen = {0};
    for (uint32_t m = 0; m < group.count; m++) {
        for (uint32_t i = 0; i < group.items[m]->headers.count; i++) {
            Header *header = group.items[m]->headers.items[i];
            if (!header->includers.count)
                LIST_PUSH(p->arena, &seen, header);
            LIST_PUSH(p->arena, &header->includers, group.items[m]);
        }
    }
    GArray *ranked = g_array_new(FALSE, FALSE, sizeof(Header));
    for (uint32_t i = 0; i < seen.count; i++) {
        if (seen.items[i]->includers.count >= LEAST_FILES)
            g_array_append_vals(ranked, seen.items[i], 1);
        seen.items[i]->includers = (Members){0};
    }
    g_array_sort(ranked, greatest_gain_first);
    return ranked;
}

static void tally(Members group, int step)
{
    for (uint32_t m = 0; m < group.count; m++)
        for (uint32_t i = 0; i < group.items[m]->headers.count; i++)
            group.items[m]->headers.items[i]->tally += step;
}

// In bytes that need not be read again; 0 where a layer would not repay itself.
static uint64_t gain_of(Members group)
{
    if (group.count < LEAST_FILES)
        return 0;
    uint64_t size = 0;
    Headers headers = group.items[0]->headers;
    tally(group, 1);
    for (uint32_t i = 0; i < headers.count; i++)
        size += headers.items[i]->tally == group.count ? headers.items[i]->size : 0;
    tally(group, -1);
    uint64_t gain = size * (group.count - 2);
    return size >= LEAST_LAYER && gain >= LEAST_GAIN ? gain : 0;
}

// In the order of the last member, which is known to work.
static void add_layer(Planner *p, Members group)
{
    const char **layer = ARENA_ARRAY(p->arena, const char *, group.items[0]->headers.count + 2),
               **next = layer + 1;
    uint64_t stamp = 0;
    tally(group, 1);
    for (uint32_t m = 0; m < group.count; m++) {
        Member *member = group.items[m];
        uint32_t kept = 0;
        for (uint32_t i = 0; i < member->headers.count; i++) {
            Header *header = member->headers.items[i];
            if (header->tally < group.count) {
                member->headers.items[kept++] = header;
            } else if (m + 1 == group.count) {
                *next++ = header->name;
                stamp += header->stamp;
                header->tally = 0;
            }
        }
        member->headers.count = kept;
        member->sharer->shared.layers[member->layer_count++] = layer;
    }
    tally(group, -1);
    layer[0] = arena_printf(p->arena, "%016" PRIx64, stamp);
}

// Leaves out those that have their layer at this depth.
static Members unserved(Members *includers, unsigned depth)
{
    uint32_t kept = 0;
    for (uint32_t m = 0; m < includers->count; m++)
        if (includers->items[m]->layer_count == depth)
            includers->items[kept++] = includers->items[m];
    includers->count = kept;
    return *includers;
}

static void divide(Planner *p, Members members, unsigned depth)
{
    g_autoptr(GArray) ranked = rank_headers(p, members);
    for (unsigned first = 0; first < ranked->len; first++) {
        Members best = unserved(&g_array_index(ranked, Header, first).includers, depth);
        uint64_t most = gain_of(best);
        for (unsigned index = first + 1; most && index < MIN(ranked->len, first + CANDIDATES); index++) {
            Members group = unserved(&g_array_index(ranked, Header, index).includers, depth);
            uint64_t gain = gain_of(group);
            best = gain > most ? group : best;
            most = MAX(most, gain);
        }
        if (most)
            add_layer(p, best);
        if (most && depth + 1 < MAX_SHARED_LAYERS)
            divide(p, best, depth + 1);
    }
}

void choose_shared_headers(Arena *arena, Disk *disk, Sharers sharers)
{
    if (sharers.count < LEAST_FILES)
        return;
    const uint64_t *libraries = share_libraries(arena, sharers);
    g_autoptr(GHashTable) headers = g_hash_table_new(g_int64_hash, g_int64_equal);
    Planner p = {arena, disk, headers};
    Members members = {0};
    for (uint32_t i = 0; i < sharers.count; i++)
        LIST_PUSH(arena, &members, member_new(&p, sharers.items[i], libraries[i]));
    divide(&p, members, 0);
}
