#include "cllint/fixing.h"

#include "base/lexer.h"
#include "base/path.h"
#include "fix/batch.h"
#include "fix/drafts.h"
#include "report/fingerprint.h"
#include "report/location.h"
#include "report/terminal.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Reached only by hundreds of fixes that all collide.
enum { MOST_ROUNDS = 300 };

typedef struct {
    Setup *setup;
    Fixed fixed;
    Arena arena;
    GHashTable *protections; // for each file, why it may not be edited, or ""
    GHashTable *refusals;    // for the fingerprint of a finding, why its fix is not applied
} Fixer;

static bool is_under_given_paths(const Fixer *fixer, const char *file)
{
    const Project *project = fixer->fixed.pass->project;
    if (!project->inputs.count ||
        !bsearch(&file, project->inputs.items, project->inputs.count, sizeof file, path_compare))
        return false;
    // A link under those paths may lead out of them.
    g_autofree char *real = realpath(file, NULL);
    for (char **path = fixer->setup->arguments->paths; real && *path; path++) {
        g_autofree char *given = realpath(*path, NULL);
        if (given && path_is_within(real, given))
            return true;
    }
    return false;
}

static bool is_writable(const char *file)
{
    struct stat status;
    return stat(file, &status) == 0 && status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH) &&
           access(file, W_OK) == 0;
}

static const char *protection_of(Fixer *fixer, const char *file)
{
    const char *reason = g_hash_table_lookup(fixer->protections, file);
    if (reason)
        return reason;
    if (fixer->setup->edited)
        reason = file == fixer->setup->edited
                     ? ""
                     : arena_printf(&fixer->arena, "%s is not the file being edited", path_name(file));
    else if (!is_under_given_paths(fixer, file))
        reason = arena_printf(&fixer->arena, "%s is not among the files to check", path_name(file));
    else if (!fixer->setup->arguments->diff && !is_writable(file))
        reason = arena_printf(&fixer->arena, "%s is read-only", path_name(file));
    else
        reason = "";
    g_hash_table_insert(fixer->protections, (void *)file, (void *)reason);
    return reason;
}

static const Fix *fix_of(const Fixer *fixer, const Diagnostic *d)
{
    return preferred_fix(d, fixer->setup->arguments->unsafe_fixes);
}

// Why the diagnostic's fix is not to be applied, or NULL.
static const char *obstacle(Fixer *fixer, const Diagnostic *d, const char *fingerprint)
{
    const Fix *fix = fix_of(fixer, d);
    for (uint32_t i = 0; i < fix->edits.count; i++)
        if (*protection_of(fixer, fix->edits.items[i].span.file))
            return protection_of(fixer, fix->edits.items[i].span.file);
    return g_hash_table_lookup(fixer->refusals, fingerprint);
}

static void count_errors(GHashTable *counts, const Pass *pass, int step)
{
    for (uint32_t u = 0; u < pass->project->parses.count; u++) {
        const IrUnit *unit = pass->project->parses.items[u];
        for (uint32_t e = 0; e < unit->errors.count; e++) {
            char *key = g_strdup_printf("%s (in %s)", unit->errors.items[e].message, path_name(unit->file));
            g_hash_table_replace(counts, key,
                                 GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(counts, key)) + step));
        }
    }
}

static const char *new_error(Arena *arena, const Pass *before, const Pass *after)
{
    if (!after || after->coverage.files_failed.count > before->coverage.files_failed.count)
        return "the file could no longer be parsed";
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    count_errors(counts, before, -1);
    count_errors(counts, after, 1);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, counts);
    for (void *message, *count; g_hash_table_iter_next(&iterator, &message, &count);)
        if (GPOINTER_TO_INT(count) > 0)
            return arena_printf(arena, "it would not compile: %s", (char *)message);
    return after->early_releases > before->early_releases ? "an object would be used after its release"
                                                          : NULL;
}

static bool lies_at(Span span, Span moved)
{
    return span.file == moved.file && moved.begin <= span.begin && span.begin <= moved.end;
}

// One instance of a template may want a copy of the copy that was made for another, and so on without end.
static bool copies_again(const Fix *later, const Fix *fix)
{
    const char *made = fix->names.count ? fix->names.items[0] : NULL;
    const char *next = later && later->names.count ? later->names.items[0] : NULL;
    return made && next && g_str_has_prefix(next, made) && next[strlen(made)] == '_';
}

// Whether the finding is back with the same fix, which would then be applied in every round. A finding that
// needs another fix elsewhere, such as a leak with several exits, is on its way.
static bool persists(const Fixer *fixer, const Diagnostic *d, const Batch *batch, const Pass *after)
{
    Span place = batch_move(batch, d->span),
         edited = batch_move(batch, fix_of(fixer, d)->edits.items[0].span);
    for (guint i = 0; i < after->diagnostics->len; i++) {
        const Diagnostic *later = after->diagnostics->pdata[i];
        if (later->rule == d->rule && later->span.file == d->span.file &&
            copies_again(fix_of(fixer, later), fix_of(fixer, d)))
            return true;
        // The fix has suited a helper to some of its callers only.
        if (later->rule == d->rule && lies_at(later->origin, place))
            return true;
        if (later->rule == d->rule && lies_at(later->span, place) && g_str_equal(later->message, d->message))
            return fix_of(fixer, later) && lies_at(fix_of(fixer, later)->edits.items[0].span, edited);
    }
    return false;
}

// Whether `later` rewrites the text that `edit` has just written: back to what it was, or in any way where
// both are one rule's.
static bool reverses(Sources *before, const Batch *batch, const Edit *edit, const Edit *later,
                     bool is_same_rule)
{
    return edit->span.begin < edit->span.end && later->span.end - later->span.begin == strlen(edit->text) &&
           later->span.begin < later->span.end && later->span.file == edit->span.file &&
           later->span.begin == batch_move(batch, edit->span).begin &&
           (is_same_rule || slice_is(source_slice(before, edit->span), later->text));
}

static bool is_undone(const Fixer *fixer, const Diagnostic *d, const Batch *batch, const Pass *after)
{
    const Fix *fix = fix_of(fixer, d);
    for (guint i = 0; i < after->diagnostics->len; i++) {
        const Diagnostic *other = after->diagnostics->pdata[i];
        const Fix *later = fix_of(fixer, other);
        for (uint32_t k = 0; later && k < later->edits.count; k++)
            for (uint32_t e = 0; e < fix->edits.count; e++)
                if (reverses(fixer->fixed.pass->sources, batch, &fix->edits.items[e], &later->edits.items[k],
                             other->rule == d->rule))
                    return true;
    }
    return false;
}

typedef struct {
    const Diagnostic *diagnostic;
    const char *fingerprint;
} Attempt;

typedef struct {
    Batch batch;
    LIST(Attempt) attempts;
} Round;

static Round choose_round(Fixer *fixer, uint32_t limit)
{
    const Pass *pass = fixer->fixed.pass;
    g_auto(GStrv) fingerprints = unique_fingerprints(pass->sources, "/", pass->diagnostics);
    Round round = {0};
    for (guint i = 0; i < pass->diagnostics->len && round.attempts.count < limit; i++) {
        const Diagnostic *d = pass->diagnostics->pdata[i];
        if (fix_of(fixer, d) && !obstacle(fixer, d, fingerprints[i]) &&
            batch_add(&round.batch, fix_of(fixer, d)))
            LIST_PUSH(&round.batch.arena, &round.attempts,
                      (Attempt){d, arena_printf(&fixer->arena, "%s", fingerprints[i])});
    }
    return round;
}

typedef enum {
    ROUND_KEPT,
    ROUND_REFUSED, // the fixes at fault are known, and will not be tried again
    ROUND_FAILED,  // one of several fixes brought an error
} RoundResult;

static RoundResult judge_round(Fixer *fixer, const Round *round, const Pass *after)
{
    const char *error = new_error(&fixer->arena, fixer->fixed.pass, after);
    if (error && round->attempts.count > 1)
        return ROUND_FAILED;
    RoundResult result = ROUND_KEPT;
    for (uint32_t i = 0; i < round->attempts.count; i++) {
        const Attempt *attempt = &round->attempts.items[i];
        const Diagnostic *d = attempt->diagnostic;
        const char *reason = error                                       ? error
                             : persists(fixer, d, &round->batch, after)  ? "the finding would remain"
                             : is_undone(fixer, d, &round->batch, after) ? "another fix would undo it"
                                                                         : NULL;
        if (reason) {
            g_hash_table_insert(fixer->refusals, (void *)attempt->fingerprint, (void *)reason);
            result = ROUND_REFUSED;
        }
    }
    return result;
}

static RoundResult try_round(Fixer *fixer, Round *round)
{
    Fixed *now = &fixer->fixed;
    Batch *batch = &round->batch;
    Fixed next = {drafts_edit(now->drafts, now->pass->sources, batch->edits.items, batch->edits.count),
                  .applied = now->applied + batch->fixes.count};
    next.pass = pass_run(fixer->setup, drafts_overlays(&fixer->arena, next.drafts));
    RoundResult result = judge_round(fixer, round, next.pass);
    fixed_clear(result == ROUND_KEPT ? now : &next);
    if (result == ROUND_KEPT)
        *now = next;
    return result;
}

// A round that fails is halved until the fix at fault stands alone.
static void run_rounds(Fixer *fixer)
{
    uint32_t suspects = 0; // how many of the first fixes hold the one at fault; 0 where none is sought
    for (int rounds = 0; rounds < MOST_ROUNDS; rounds++) {
        Round round = choose_round(fixer, suspects ? (suspects + 1) / 2 : UINT32_MAX);
        uint32_t count = round.attempts.count;
        if (count == 0)
            return;
        RoundResult result = try_round(fixer, &round);
        arena_clear(&round.batch.arena);
        suspects = result == ROUND_FAILED ? count
                   : result == ROUND_KEPT ? suspects - MIN(suspects, count)
                                          : 0;
    }
    complain("stopped after %d rounds of fixes; run again for the rest", MOST_ROUNDS);
}

static void withdraw_refused(Fixer *fixer)
{
    const Pass *pass = fixer->fixed.pass;
    g_auto(GStrv) fingerprints = unique_fingerprints(pass->sources, "/", pass->diagnostics);
    for (guint i = 0; i < pass->diagnostics->len; i++) {
        Diagnostic *d = pass->diagnostics->pdata[i];
        const char *reason = fix_of(fixer, d) ? obstacle(fixer, d, fingerprints[i]) : NULL;
        if (!reason)
            continue;
        g_autofree char *where =
            location_text(pass->sources, path_in(NULL, "."), d->span, COLUMNS_CHARACTERS);
        complain("%s: the fix for %s was dropped, since %s", where, d->rule->id, reason);
        d->fixes.count = 0;
    }
}

Fixed fix_all(Setup *setup, Pass *pass)
{
    g_autoptr(GHashTable) protections = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) refusals = g_hash_table_new(g_str_hash, g_str_equal);
    Fixer fixer = {setup, {drafts_new(), pass}, .protections = protections, .refusals = refusals};
    run_rounds(&fixer);
    withdraw_refused(&fixer);
    arena_clear(&fixer.arena);
    return fixer.fixed;
}

void fixed_clear(Fixed *fixed)
{
    g_clear_pointer(&fixed->pass, pass_free);
    g_clear_pointer(&fixed->drafts, g_ptr_array_unref);
}
