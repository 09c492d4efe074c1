// What is still referenced when a program ends, which is all that a run can be judged by.
#include "rules/history.h"
#include "rules/lifetime/leaks.h"
#include "rules/phrases.h"

// In a run, this many from one place are a leak even in a program that never tidies up.
enum { MANY_OBJECTS = 16 };
// And this many in one that had no chance to.
enum { MORE_THAN_IN_FLIGHT = 1024 };

// A bit for each kind to judge. An object that we lost track of may have been released as a foreign one.
static unsigned kinds_to_judge(const Model *model, bool events)
{
    unsigned kinds = events ? 1U << HANDLE_EVENT : ~(1U << HANDLE_EVENT);
    for (const GList *link = model_objects(model); link && !model_is_live(model); link = link->next) {
        const Object *object = link->data;
        if (object->is_foreign && object->references < 0)
            kinds &= ~(1U << object->kind);
    }
    return kinds;
}

static bool is_left_over(const Object *object, unsigned kinds)
{
    return is_unreleased(object) && !object->is_lost && (kinds >> object->kind & 1);
}

// The objects that one place in a run made and left over.
typedef struct {
    const Object *last;
    size_t count, abandoned;
} Litter;

// A run sees no handle being lost, only the program making another and never using this one again.
static bool is_abandoned(const Object *object, const Object *last)
{
    bool is_one_of_a_set = object->kind != HANDLE_MEM && object->kind != HANDLE_EVENT &&
                           (object->dependents > 0 || object->ingredients != last->ingredients);
    return object->used_at < last->made_at && !is_one_of_a_set;
}

static void report_litter(RuleContext *ctx, const Object *object, size_t count)
{
    Diagnostic *d = report(ctx, object->made->span, "%zu %ss from this call are never released", count,
                           api_handles[object->kind].noun);
    if (object->made->caller && object->made->caller->span.line)
        note_at(d, object->made->caller, "called from here");
    explain_retain(d, object);
}

// Gives the litters that are leaks, by place, and reports them.
static GHashTable *report_litters(RuleContext *ctx, unsigned kinds, size_t least)
{
    GHashTable *litters = g_hash_table_new(g_int64_hash, g_int64_equal);
    const GList *oldest = model_is_live(ctx->model) ? model_objects(ctx->model) : NULL;
    for (const GList *link = g_list_last((GList *)oldest); link; link = link->prev) {
        const Object *object = link->data;
        if (!is_left_over(object, kinds))
            continue;
        Litter *litter = g_hash_table_lookup(litters, &object->made->place);
        if (!litter) {
            litter = arena_copy(ctx->arena, &(Litter){object}, sizeof *litter);
            g_hash_table_insert(litters, (void *)&object->made->place, litter);
        }
        litter->count++;
        litter->abandoned += is_abandoned(object, litter->last);
    }
    for (const GList *link = oldest; link; link = link->next) {
        const Object *object = link->data;
        const Litter *litter =
            is_left_over(object, kinds) ? g_hash_table_lookup(litters, &object->made->place) : NULL;
        if (litter && (litter->abandoned < least || litter->abandoned <= litter->count / 2))
            g_hash_table_remove(litters, &object->made->place);
        else if (litter)
            report_litter(ctx, object, litter->count);
    }
    return litters;
}

void judge_exit(RuleContext *ctx, bool events)
{
    unsigned kinds = kinds_to_judge(ctx->model, events);
    bool tidies_up = model_has_released(ctx->model);
    g_autoptr(GHashTable) leaks = report_litters(ctx, kinds, tidies_up ? 2 : MANY_OBJECTS);
    for (const GList *link = model_objects(ctx->model); link && tidies_up; link = link->next) {
        const Object *object = link->data;
        if (is_left_over(object, kinds) && !object->is_wrapped &&
            !g_hash_table_contains(leaks, &object->made->place))
            explain_retain(report_as(ctx, SEVERITY_ADVICE, object->made->span,
                                     "%s is not released before the program ends",
                                     object_phrase(ctx, object)),
                           object);
    }
}

void judge_break_off(RuleContext *ctx, bool events)
{
    g_hash_table_unref(report_litters(ctx, kinds_to_judge(ctx->model, events), MORE_THAN_IN_FLIGHT));
}
