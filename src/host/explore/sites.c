#include "host/explore/sites.h"

#include <stdlib.h>
#include <string.h>

struct SiteSet {
    Arena arena;
    GHashTable *sites;
};

static guint hash_site(const void *key)
{
    const KernelSite *site = key;
    return span_hash(&site->call) * 31 + site->ordinal * 2 + site->is_launch;
}

static gboolean same_site(const void *first, const void *second)
{
    const KernelSite *a = first, *b = second;
    return span_equal(a->call, b->call) && a->ordinal == b->ordinal && a->is_launch == b->is_launch;
}

SiteSet *site_set_new(void)
{
    return g_memdup2(&(SiteSet){.sites = g_hash_table_new(hash_site, same_site)}, sizeof(SiteSet));
}

void site_set_free(SiteSet *set)
{
    g_hash_table_unref(set->sites);
    arena_clear(&set->arena);
    g_free(set);
}

void site_set_add(SiteSet *set, KernelSite site)
{
    KernelSite *known = g_hash_table_lookup(set->sites, &site);
    if (!known) {
        g_hash_table_add(set->sites, arena_copy(&set->arena, &site, sizeof site));
        return;
    }
    bool is_ambiguous = known->is_ambiguous || site.is_ambiguous ||
                        (known->parameter && site.parameter && strcmp(known->parameter, site.parameter) != 0);
    if (site.shortfall < known->shortfall)
        *known = site;
    known->is_ambiguous = is_ambiguous;
}

static int compare_sites(const void *first, const void *second)
{
    const KernelSite *a = first, *b = second;
    const int64_t orders[] = {g_strcmp0(a->call.file, b->call.file), (int64_t)a->call.begin - b->call.begin,
                              (int64_t)a->call.end - b->call.end, a->is_launch - b->is_launch,
                              (int64_t)a->ordinal - b->ordinal};
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
        if (orders[i])
            return orders[i] < 0 ? -1 : 1;
    return 0;
}

KernelSites site_set_list(const SiteSet *set, Arena *arena)
{
    KernelSites list = {ARENA_ARRAY(arena, KernelSite, g_hash_table_size(set->sites))};
    GHashTableIter each;
    g_hash_table_iter_init(&each, set->sites);
    for (void *site; g_hash_table_iter_next(&each, &site, NULL);)
        list.items[list.count++] = *(const KernelSite *)site;
    if (list.count)
        qsort(list.items, list.count, sizeof *list.items, compare_sites);
    return list;
}

static KernelSite site_of(const Spelling *spelling, uint32_t ordinal)
{
    return (KernelSite){spelling->span, ordinal, spelling->kind == SPELLS_LAUNCH};
}

// Its values are then only a guess at how many arguments it sets.
static bool is_list_checked(const SiteSet *set, const Spelling *spelling)
{
    KernelSite key = site_of(spelling, 0);
    for (const KernelSite *site; (site = g_hash_table_lookup(set->sites, &key)); key.ordinal++)
        if (site->shortfall)
            return false;
    return spelling->is_open && key.ordinal;
}

static void add_unreached(SiteSet *set, const Spelling *spelling)
{
    if (is_list_checked(set, spelling))
        return;
    for (uint32_t i = 0; i < spelling->values.count; i++) {
        KernelSite site = site_of(spelling, i);
        site.value = spelling->values.items[i]->span;
        site.shortfall = SHORTFALL_UNREACHED;
        site.reason = "no path reaches this call: it is switched off, or lies past a bound on the work";
        site_set_add(set, site);
    }
}

void site_set_complete(SiteSet *set, const GPtrArray *spellings)
{
    for (guint i = 0; i < spellings->len; i++)
        add_unreached(set, spellings->pdata[i]);
    for (guint i = 0; i < spellings->len; i++) {
        const Spelling *spelling = spellings->pdata[i];
        KernelSite key = site_of(spelling, 0);
        while (spelling->is_left_to_callers && g_hash_table_remove(set->sites, &key))
            key.ordinal++;
    }
}
