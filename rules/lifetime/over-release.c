// over-release: a release with no reference left to give up.
#include "query/syntax.h"
#include "rules/history.h"
#include "rules/lifetime/missing_handle.h"
#include "rules/operands.h"
#include "rules/phrases.h"

// A destructor has no line of its own, so the release that the program wrote takes the blame.
static void report_wrapped(RuleContext *ctx, const Call *call, const Object *object)
{
    Diagnostic *d =
        report(ctx, object->released->span, "%s is released here, and again by the C++ wrapper that holds it",
               object_phrase(ctx, object));
    note_made(ctx, d, object);
    note(d, call->site->span, "the wrapper lets go of it as this ends");
    remark(d, "the second release can crash; leave the release to the wrapper, or have it retain the handle");
}

static void report_none_left(RuleContext *ctx, const Call *call, const Object *object)
{
    const char *name = object_phrase(ctx, object);
    Span span = call->arguments[0].span;
    Diagnostic *d = call->through_bindings
                        ? report(ctx, span, "a C++ wrapper releases %s, which has no reference left", name)
                        : report(ctx, span, "%s is released, but has no reference left", name);
    note_made(ctx, d, object);
    note_path(ctx, d, object->released, "its last reference is given up here");

    if (object->wrapper_released || call->through_bindings)
        remark(d, "a C++ wrapper takes over the reference of a handle that it is made from, and releases it "
                  "in its\n"
                  "destructor; to share the object, pass 'true' (retainObject) after the handle");
    remark(d, "the object may be freed already, so this can crash or release another object");
}

// Clean-up code may ask an object for its context, to release the reference that the program took earlier.
static bool is_clean_up(const Site *site)
{
    return site_suggests(site, WORDS_CLEAN_UP);
}

static void check_foreign(RuleContext *ctx, const Call *call, const Object *object)
{
    Span span = call->arguments[0].span;
    if (object->is_only_borrowed && object->references == 0 && !is_clean_up(object->borrowed)) {
        Diagnostic *d = report_as(ctx, SEVERITY_WARNING, span, "%s is released, but was only borrowed",
                                  object_phrase(ctx, object));
        note_at(d, object->borrowed, "this query gives the handle without a reference");
        remark(d, "this takes away its owner's reference; drop the release, or retain the handle first");
    } else if (object->references == -1 && !call->is_live && !call->through_bindings &&
               !object->wrapper_released && object->released->place != call->site->place &&
               !site_counts_references(object->released)) {
        Diagnostic *d = report_as(ctx, SEVERITY_WARNING, span, "%s is released twice, with no retain between",
                                  object_phrase(ctx, object));
        note_path(ctx, d, object->released, "it is first released here");
    }
}

// The release of a borrowed handle shows as a mistake once its owner needs the reference.
static void check_borrowed(RuleContext *ctx, const Argument *argument, const Object *object)
{
    if (!object->borrowed_released || !object_is_released(object))
        return;
    Diagnostic *d = report(ctx, object->borrowed_released->span, "%s is released here, but was only borrowed",
                           object_phrase(ctx, object));
    note_at(d, object->borrowed, "this query gives the handle without a reference");
    note(d, argument->span, "its owner still counts on that reference here");
    remark(d, "drop the release, or retain the handle first");
}

static void on_call(RuleContext *ctx, const Call *call)
{
    for (Operands walk = {call}; next_handle(&walk);)
        check_borrowed(ctx, walk.operand.argument, walk.operand.value.object);
    if (call->function->action != ACTION_RELEASE)
        return;
    const Argument *handle = &call->arguments[0];
    const Object *object = call_handle(call, call->function->roles[0]);
    if (releases_unset(call) && is_first_mention(handle->node)) {
        Diagnostic *d = report(ctx, handle->span, "%s is released, but was never given an object",
                               quoted(ctx, handle->node, "a handle"));
        remark(d, "it holds whatever was in that memory, so the call can crash");
    } else if (releases_unset(call)) {
        check_missing_handles(ctx, call);
    } else if (object && object_is_released(object) && !object->borrowed_released) {
        bool is_by_hand = call->through_bindings && object->released->node &&
                          object->released->node->kind == IR_CALL && object->released->node->api;
        if (is_by_hand)
            report_wrapped(ctx, call, object);
        else
            report_none_left(ctx, call, object);
    } else if (object && object->is_foreign && !object->has_escaped && object->kind != HANDLE_DEVICE) {
        check_foreign(ctx, call, object);
    }
}

const Rule rule_over_release = {
    {"over-release", "lifetime", SEVERITY_ERROR, "A release with no reference left", .runs_live = true},
    .judges_clean_up = true,
    .on_call = on_call,
};
