#include "report/coverage.h"

void coverage_add_site(Coverage *coverage, KernelSite site)
{
    SiteTally *tally = site.is_launch ? &coverage->launches : &coverage->arguments;
    tally->by_shortfall[site.shortfall]++;
    LIST_PUSH(&coverage->arena, &coverage->sites, site);
    if (site.shortfall)
        LIST_PUSH(&coverage->arena, &tally->gaps,
                  (Gap){site.value.file ? site.value : site.call,
                        arena_printf(&coverage->arena, "%s", site.reason)});
}

unsigned tally_total(const SiteTally *tally)
{
    unsigned total = 0;
    for (Shortfall shortfall = 0; shortfall < SHORTFALL_COUNT; shortfall++)
        total += tally->by_shortfall[shortfall];
    return total;
}
