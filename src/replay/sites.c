// Makes each stack a chain of sites. A site's place is a hash of its frame and of its callers'.
#include "replay/sites.h"

#include <inttypes.h>
#include <xxhash.h>

Sites sites_begin(Arena *arena)
{
    return (Sites){arena, g_hash_table_new(g_int64_hash, g_int64_equal)};
}

void sites_end(Sites *sites)
{
    g_hash_table_unref(sites->by_place);
}

static const char *intern_path(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, "/");
    return g_intern_string(absolute);
}

static Span span_of(const TraceFrame *frame)
{
    g_autofree char *file = g_strndup(frame->file.text, frame->file.length);
    if (file[0] && frame->line)
        return (Span){intern_path(file), .line = frame->line};
    g_autofree char *name =
        g_strdup_printf("%.*s(%.*s+0x%" PRIx64 ")", (int)frame->module.length, frame->module.text,
                        (int)frame->function.length, frame->function.text, frame->offset);
    return (Span){intern_path(name)};
}

const Site *site_of(Sites *sites, const TraceStack *stack)
{
    const Site *caller = NULL;
    for (const TraceFrame *frame = stack->frames + stack->count; frame-- > stack->frames;) {
        uint64_t place = (caller ? caller->place : 0) + frame->offset;
        place = XXH3_64bits_withSeed(frame->module.text, frame->module.length, place);
        place = XXH3_64bits_withSeed(frame->function.text, frame->function.length, place + frame->line);
        Site *site = g_hash_table_lookup(sites->by_place, &place);
        if (!site) {
            site = ARENA_NEW(sites->arena, Site);
            *site = (Site){span_of(frame), place, .caller = caller};
            g_hash_table_insert(sites->by_place, &site->place, site);
        }
        caller = site;
    }
    return caller;
}

const Site *site_caller_with_line(const Site *site)
{
    const Site *caller = site->caller;
    while (caller && (!caller->span.line || span_equal(caller->span, site->span)))
        caller = caller->caller;
    return caller;
}
