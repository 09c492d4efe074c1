// null-handle: a handle or a mapped pointer is null where it is used or released, or is used but was never
// set.
#include "rules/history.h"
#include "rules/lifetime/missing_handle.h"

static void on_call(RuleContext *ctx, const Call *call)
{
    if (!releases_unset(call))
        check_missing_handles(ctx, call);
}

static void on_null_access(RuleContext *ctx, const Site *map)
{
    Diagnostic *d =
        report(ctx, ctx->site->span, "a mapped pointer is used, but is NULL since the map failed");
    note_at(d, map, "the map is made here");
    remark(d, "a map fails when memory is short, or after a kernel has faulted; test the pointer first");
}

const Rule rule_null_handle = {
    {"null-handle", "lifetime", SEVERITY_WARNING,
     "A handle or a mapped pointer that is null or was never set", .runs_live = true},
    .judges_clean_up = true,
    .on_call = on_call,
    .on_null_access = on_null_access,
};
