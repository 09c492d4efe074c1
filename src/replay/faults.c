#include "replay/faults.h"

#include "model/fault.h"
#include "model/program.h"

#include <CL/cl.h>

typedef struct {
    const Diagnostic *finding;
    Span launch;
} Seen;

Faults faults_begin(Checker *checker, KernelLibrary *kernels, RunSummary *run, Coverage *coverage)
{
    return (Faults){checker,
                    kernels,
                    run,
                    coverage,
                    g_hash_table_new(NULL, NULL),
                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                    g_ptr_array_new(),
                    g_array_new(FALSE, FALSE, sizeof(Seen))};
}

static const Listing *listing_of(Faults *faults, const Fault *fault, const Site *build)
{
    void *key = (void *)(uintptr_t)fault->program;
    if (fault->source[0]) {
        Anchors anchors = site_anchors(build);
        const Text *text = text_of_bytes(&faults->run->arena, fault->source, strlen(fault->source));
        g_hash_table_insert(
            faults->listings, key,
            (void *)recipe_of_source(faults->kernels, RECIPE_SOURCE, &anchors, &text, 1)->listing);
    }
    return g_hash_table_lookup(faults->listings, key);
}

static Span span_of(const Listing *listing, KernelPlace place)
{
    if (place.line && place.file[0])
        return (Span){path_in("/", place.file), .line = place.line};
    if (!place.line || !listing || place.begin > place.end || place.end > listing->length)
        return (Span){0};
    return listing_origin(listing, (Span){listing->name, place.begin, place.end});
}

static bool overlap(Span a, Span b)
{
    return a.file == b.file && a.line == b.line && a.begin <= b.end && b.begin <= a.end;
}

static bool is_at(const Diagnostic *d, Span span)
{
    for (uint32_t i = 0; i < d->notes.count; i++)
        if (overlap(d->notes.items[i].span, span))
            return true;
    return overlap(d->span, span);
}

// What the run saw takes the place of what the kernel's source predicted.
static void supersede(const Faults *faults, const Seen *seen)
{
    for (guint i = 0; i < faults->predicted->len; i++) {
        Diagnostic *d = faults->predicted->pdata[i];
        // One launch may have many mistakes inside its kernel.
        bool is_of_launch = is_at(d, seen->launch) && !g_str_equal(d->rule->group, "kernels");
        d->is_superseded |= d->rule == seen->finding->rule && !span_equal(d->span, seen->finding->span) &&
                            (is_of_launch || is_at(d, seen->finding->span));
    }
}

void faults_end(Faults *faults)
{
    for (guint i = 0; i < faults->seen->len; i++)
        supersede(faults, &g_array_index(faults->seen, Seen, i));
    g_hash_table_unref(faults->listings);
    g_hash_table_unref(faults->counted);
    g_ptr_array_unref(faults->predicted);
    g_array_unref(faults->seen);
}

void faults_report(Faults *faults, Model *model, const Fault *fault, const Site *launch, const Site *build,
                   const Site *made)
{
    const Listing *listing = listing_of(faults, fault, build);
    KernelFault placed = {fault, span_of(listing, fault->access.place), span_of(listing, fault->other.place),
                          span_of(listing, fault->object.place), made ? made->span : (Span){0}};
    if (!placed.access.file)
        placed.access = launch->span;
    model_step(model, &(Step){STEP_KERNEL_FAULT, launch, .fault = &placed});
    const GPtrArray *found = checker_new_findings(faults->checker);
    for (guint i = 0; i < found->len; i++)
        g_array_append_vals(faults->seen, &(Seen){found->pdata[i], launch->span}, 1);
}

void faults_add_coverage(Faults *faults, const KernelCoverage *coverage, const Site *launch)
{
    SanitizerSummary *summary = &faults->run->sanitizer;
    summary->race_bytes = MAX(summary->race_bytes, coverage->race_bytes);
    summary->flag_bytes = MAX(summary->flag_bytes, coverage->flag_bytes);
    summary->kernels += g_hash_table_add(faults->counted, g_strconcat("launched ", coverage->kernel, NULL));
    if (!coverage->is_rewritten)
        summary->unchecked +=
            g_hash_table_add(faults->counted, g_strconcat("unchecked ", coverage->kernel, NULL));
    if (!coverage->reason[0])
        return;
    char *reason = g_strdup_printf("kernel '%s'%s: %s", coverage->kernel,
                                   coverage->is_rewritten ? "" : " was not rewritten", coverage->reason);
    Arena *arena = &faults->coverage->arena;
    if (g_hash_table_add(faults->counted, reason))
        LIST_PUSH(arena, &faults->coverage->unsanitized,
                  (Gap){launch ? launch->span : (Span){0}, arena_printf(arena, "%s", reason)});
}

void faults_note_call(Faults *faults, const Call *call)
{
    SanitizerSummary *summary = &faults->run->sanitizer;
    summary->has_launches |= call->function->action == ACTION_LAUNCH;
    summary->would_help |= summary->has_launches &&
                           (call->status == CL_OUT_OF_RESOURCES || call->status == CL_INVALID_COMMAND_QUEUE);
    const GPtrArray *found = checker_new_findings(faults->checker);
    for (guint i = 0; i < found->len; i++)
        g_ptr_array_add(faults->predicted, found->pdata[i]);
}
