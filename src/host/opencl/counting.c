#include "host/opencl/counting.h"

#include "model/comparison.h"

void count_site(Machine *m, Call *call, Site *at)
{
    KernelSite site = comparison_of(call);
    SpellingKind kind = site.is_launch ? SPELLS_LAUNCH : SPELLS_ARGUMENTS;
    const Spelling *spelling = spelling_at(m->world->spellings, call->site->node, kind);
    Frame *helper = NULL;
    for (Frame *frame = m->frame; spelling && spelling->passes_on && frame->site; frame = frame->caller) {
        const Spelling *outer = spelling_at(m->world->spellings, frame->site->node, kind);
        if (!outer)
            break;
        spelling = outer;
        helper = frame;
    }
    if (!spelling) {
        site_set_add(m->world->sites, site);
        return;
    }

    int64_t index = 0;
    bool has_index = value_constant(call_value(call, ROLE_ARG_INDEX), &index);
    site.ordinal = helper && !site.is_launch ? helper->arguments_set : index;
    if (helper && has_index)
        helper->arguments_set++;
    if (!spelling->is_open)
        site.ordinal %= MAX(spelling->values.count, 1);
    // Each item of a list is judged by itself: a path that ends after the first says nothing of the others.
    else if (site.ordinal)
        at->place = hash_mix(at->place, site.ordinal);
    site.call = spelling->span;
    if (site.ordinal < spelling->values.count)
        call->spelled = site.value = spelling->values.items[site.ordinal]->span;
    site_set_add(m->world->sites, site);
}
