#include "rules/lifetime/leaks.h"

#include "model/memory.h"
#include "rules/history.h"
#include "rules/lifetime/leak_fix.h"
#include "rules/syntax.h"

// In a run, this many from one place are a leak even in a program that never tidies up.
enum { MANY_OBJECTS = 16 };
// And this many in one that had no chance to.
enum { MORE_THAN_IN_FLIGHT = 1024 };

static bool is_unreleased(const Object *object)
{
    return object_is_private(object) && object->references > 0 && !object_is_svm(object);
}

static bool leaves_early(const Site *site)
{
    const IrNode *body = site->function->body;
    return site->node && (site->node->kind == IR_RETURN || site->node->kind == IR_THROW) && body->count &&
           site->node != body->children[body->count - 1];
}

static bool may_report_failure(const IrNode *exit)
{
    int64_t result;
    const IrNode *value = ir_child(exit, 0);
    return value && (!literal_value(value, &result) || result < 0) &&
           ir_without_casts(value)->type->kind == TYPE_INT;
}

static bool is_set_up_in_use(const Object *object)
{
    return object->kind != HANDLE_MEM && object->kind != HANDLE_EVENT && object->dependents > 0;
}

// Whether the function that drops the object is called by code that we cannot see, and is not set-up.
static bool can_run_again(const Site *site, const Object *object)
{
    static const char *const once[] = {"main", "init", "setup", "set_up", "startup", "test", NULL};
    return !site_suggests(site, once) && !is_set_up_in_use(object);
}

static Severity severity_of(RuleContext *ctx, const Loss *loss)
{
    const Site *site = ctx->site;
    if (loss->after_failure)
        return SEVERITY_ADVICE;
    if (loss->kind == LOSS_OVERWRITTEN)
        return SEVERITY_WARNING;
    if (site_ends_main(site) || (leaves_early(site) && may_report_failure(site->node)))
        return SEVERITY_ADVICE;
    // Set-up that is still in use may lie behind a flag, so only a second loss shows that it repeats.
    bool is_repeated = (site->loop && loss->object->made->loop && !is_set_up_in_use(loss->object)) ||
                       model_lost_before(ctx->model, site);
    return is_repeated || (!leaves_early(site) && can_run_again(site, loss->object)) ? SEVERITY_WARNING
                                                                                     : SEVERITY_ADVICE;
}

static const char *how_lost(RuleContext *ctx, const Loss *loss)
{
    const Site *site = ctx->site;
    switch (loss->kind) {
    case LOSS_OVERWRITTEN:
        return site->loop && span_equal(site->span, loss->object->made->span)
                   ? "the next pass of the loop overwrites its only handle"
                   : "its only handle is overwritten here";
    case LOSS_FREED:
        return "the memory that holds its only handle is freed here";
    case LOSS_DISCARDED:
        return "its handle is never stored";
    default:
        return loss->after_failure ? "when a call has failed, its only handle is lost here"
                                   : "its only handle goes out of scope here";
    }
}

static void explain_retain(Diagnostic *d, const Object *object)
{
    if (!object->retained)
        return;
    note_at(d, object->retained, "it is retained here, which takes one more release");
    note_at(d, object->released, "it is last released here");
}

// A program that releases nothing at all has chosen to leave that to the system.
static bool is_left_to_exit(const RuleContext *ctx)
{
    return !model_has_released(ctx->model);
}

void judge_loss(RuleContext *ctx, const Loss *loss)
{
    const Object *object = loss->object;
    if (!is_unreleased(object) || ctx->site->function->is_incomplete)
        return;
    Severity severity = severity_of(ctx, loss);
    if (severity == SEVERITY_ADVICE && site_ends_main(ctx->site) && is_left_to_exit(ctx))
        return;

    const Site *made = site_within(object->made, ctx->site->function);
    bool is_partial = loss->after_failure || (leaves_early(ctx->site) && !site_ends_main(ctx->site));
    Diagnostic *d = report_as(ctx, severity, made->span, "%s is %s", object_phrase(ctx, object),
                              is_partial ? "not released on an early exit" : "never released");
    note_made(ctx, d, object);
    explain_retain(d, object);
    if (span_equal(ctx->site->span, made->span))
        label(d, "%s", how_lost(ctx, loss));
    else
        note(d, site_end(ctx->site), "%s", how_lost(ctx, loss));
    if (severity == SEVERITY_WARNING && (ctx->site->loop || loss->kind != LOSS_OVERWRITTEN))
        remark(d, "one more leaks each time this code runs, until the driver is out of memory");
    offer_leak_fix(ctx, d, loss);
}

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

// A run cannot see a handle being lost. It sees the program go on to make another, and never use this one
// again.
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
    g_autoptr(GHashTable) leaks = report_litters(ctx, kinds, is_left_to_exit(ctx) ? MANY_OBJECTS : 2);
    for (const GList *link = model_objects(ctx->model); link && !is_left_to_exit(ctx); link = link->next) {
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
