#include "cllint/silencing.h"

#include "report/suppressions.h"

extern const Rule rule_unused_suppression;

typedef struct {
    Pass *pass;
    GHashTable *by_file; // to Suppressions
} Silencer;

static Suppressions *suppressions_in(Silencer *silencer, const char *file)
{
    Suppressions *found = g_hash_table_lookup(silencer->by_file, file);
    if (!found) {
        Pass *pass = silencer->pass;
        found = ARENA_NEW(&pass->arena, Suppressions);
        *found = suppressions_scan(&pass->arena, file, source_file(pass->sources, file));
        g_hash_table_insert(silencer->by_file, (void *)file, found);
    }
    return found;
}

static Span with_offsets(Sources *sources, Span span)
{
    Slice line = source_line(sources, span.file, span.line);
    if (line.length) {
        span.begin = line.text - source_file(sources, span.file).text;
        span.end = span.begin + line.length;
    }
    return span;
}

static bool covers(const Suppression *suppression, uint32_t offset)
{
    return suppression->begin <= offset && offset <= suppression->end;
}

static bool names_rule_of(const Suppression *suppression, const Diagnostic *d)
{
    return suppression->name && (name_covers(suppression->name, d->rule) ||
                                 (d->former_rule && name_covers(suppression->name, d->former_rule)));
}

static bool silence_at(Silencer *silencer, const Diagnostic *d, Span where)
{
    Suppressions *all = suppressions_in(silencer, where.file);
    Span span = with_offsets(silencer->pass->sources, where);
    bool is_silenced = false;
    for (uint32_t i = 0; i < all->count; i++) {
        Suppression *suppression = &all->items[i];
        if ((covers(suppression, span.begin) || covers(suppression, span.end)) &&
            names_rule_of(suppression, d))
            is_silenced = suppression->is_used = true;
        else if (span_holds(d->scope, suppression->span) && names_rule_of(suppression, d))
            suppression->is_used = true;
    }
    return is_silenced;
}

// A comment in a helper silences what its callers are blamed for there.
static bool silence(Silencer *silencer, const Diagnostic *d)
{
    bool is_silenced_in_helper = d->origin.file && silence_at(silencer, d, d->origin);
    return silence_at(silencer, d, d->span) || is_silenced_in_helper;
}

static Diagnostic *explain_unused(Arena *arena, const Suppression *suppression, bool is_fully_checked)
{
    const RuleInfo *rule = &rule_unused_suppression.info;
    if (!suppression->name || !*suppression->name) {
        Diagnostic *d =
            diagnostic_new(arena, rule, suppression->span,
                           suppression->name ? "this comment names no rule, so it silences nothing"
                                             : "this is no form of suppression, so it silences nothing");
        remark(
            d,
            "write cllint-disable-line, cllint-disable-next-line or cllint-disable-file, and then the rules");
        return d;
    }
    g_autofree char *problem = name_problem(suppression->name, NAMES_RULES);
    if (problem)
        return diagnostic_new(arena, rule, suppression->span, arena_printf(arena, "%s", problem));
    if (!is_fully_checked || name_covers(suppression->name, rule))
        return NULL;
    Diagnostic *d = diagnostic_new(
        arena, rule, suppression->span,
        arena_printf(arena, "there is no finding of '%s' for this comment to silence", suppression->name));
    fix_replace(unsafe_fix(d, "remove the suppression"), suppression->removal, "%s", "");
    return d;
}

static void report_unused(Silencer *silencer, const char *file, bool is_fully_checked)
{
    Pass *pass = silencer->pass;
    const Suppressions *all = suppressions_in(silencer, file);
    for (uint32_t i = 0; i < all->count; i++) {
        Diagnostic *d =
            all->items[i].is_used ? NULL : explain_unused(&pass->arena, &all->items[i], is_fully_checked);
        if (!d)
            continue;
        // A comment that also names unused-suppression excuses itself, wherever it points.
        bool is_excused = silence(silencer, d);
        for (uint32_t k = 0; k < all->count; k++)
            is_excused |= all->items[k].begin == all->items[i].begin && all->items[k].name &&
                          name_covers(all->items[k].name, d->rule);
        if (!is_excused)
            g_ptr_array_add(pass->diagnostics, d);
    }
}

static void add_files_of(GHashTable *files, const Gaps *gaps)
{
    for (uint32_t i = 0; i < gaps->count; i++)
        g_hash_table_add(files, (void *)gaps->items[i].span.file);
}

// A finding may be missing only because some code was not read, or some argument not matched to its kernel.
static void report_all_unused(Silencer *silencer)
{
    const Project *project = silencer->pass->project;
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL), with_gaps = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < GAP_KIND_COUNT; i++)
        add_files_of(with_gaps, gap_kind(&silencer->pass->coverage, i).gaps);
    for (uint32_t i = 0; i < project->units.count; i++) {
        const IrUnit *unit = project->units.items[i];
        for (uint32_t f = 0; f <= unit->functions.count; f++) {
            const char *file = f < unit->functions.count ? unit->functions.items[f]->span.file : unit->file;
            g_hash_table_add(read, (void *)file);
            if (unit->errors.count)
                g_hash_table_add(with_gaps, (void *)file);
        }
    }
    for (uint32_t i = 0; i < project->inputs.count; i++) {
        const char *file = project->inputs.items[i];
        if (g_hash_table_contains(read, file))
            report_unused(silencer, file,
                          !g_hash_table_contains(with_gaps, file) && !silencer->pass->is_focused);
    }
}

void apply_suppressions(Pass *pass)
{
    g_autoptr(GHashTable) by_file = g_hash_table_new(NULL, NULL);
    Silencer silencer = {pass, by_file};
    guint kept = 0;
    for (guint i = 0; i < pass->diagnostics->len; i++)
        if (!silence(&silencer, pass->diagnostics->pdata[i]))
            pass->diagnostics->pdata[kept++] = pass->diagnostics->pdata[i];
    pass->suppressed = pass->diagnostics->len - kept;
    g_ptr_array_set_size(pass->diagnostics, kept);
    report_all_unused(&silencer);
}
