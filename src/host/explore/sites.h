// Each argument and launch that the user spells, with what the paths compared it to.
#pragma once

#include "host/explore/spelling.h"

// A set of KernelSite, by call, kind and ordinal. The texts are not copied.
typedef struct SiteSet SiteSet;

SiteSet *site_set_new(void);
void site_set_free(SiteSet *set);
// A site counts as checked if any path checked it.
void site_set_add(SiteSet *set, KernelSite site);
// In order of place.
KernelSites site_set_list(const SiteSet *set, Arena *arena);

// Adds the sites that no path came to, and takes out those that a helper's callers stand for.
void site_set_complete(SiteSet *set, const GPtrArray *spellings);
