// Checks each fix against its file, and fixes against each other.
#include "fix/batch.h"

#include "fix/guards.h"
#include "report/lines.h"

#include <string.h>

static bool same_edit(const Edit *a, const Edit *b)
{
    return span_equal(a->span, b->span) && g_str_equal(a->text, b->text);
}

static bool settle_edits(Fix *fix, Sources *sources)
{
    edits_sort(fix->edits.items, fix->edits.count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < fix->edits.count; i++) {
        const Edit *edit = &fix->edits.items[i], *previous = kept ? &fix->edits.items[kept - 1] : NULL;
        size_t length = source_file(sources, edit->span.file).length;
        if (length == 0 || edit->span.begin > edit->span.end || edit->span.end > length)
            return false;
        // A macro that uses its argument twice brings the same edit twice.
        if (previous && same_edit(previous, edit))
            continue;
        if (previous && previous->span.file == edit->span.file && previous->span.end > edit->span.begin)
            return false;
        fix->edits.items[kept++] = *edit;
    }
    fix->edits.count = kept;
    return true;
}

// Every configuration must get all of a fix or none. Those that lack its first edit would get a part.
static bool fits_directives(const Fix *fix, Sources *sources)
{
    const Edit *first = NULL;
    for (const Edit *edit = fix->edits.items; edit < fix->edits.items + fix->edits.count; edit++) {
        if (g_str_has_prefix(edit->text, "#include"))
            continue;
        first = first && first->span.file == edit->span.file ? first : edit;
        if (holds_directive(sources, edit->span) || !stays_in_branch(sources, first->span, edit->span))
            return false;
    }
    return true;
}

void settle_fixes(Diagnostic *d, Sources *sources)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < d->fixes.count; i++)
        if (fix_is_offered(d->fixes.items[i]) && settle_edits(d->fixes.items[i], sources) &&
            fits_directives(d->fixes.items[i], sources))
            d->fixes.items[kept++] = d->fixes.items[i];
    d->fixes.count = kept;
}

static bool adds_lines(const Edit *edit)
{
    return edit->span.begin == edit->span.end && strchr(edit->text, '\n');
}

// Edits that only touch are kept apart too, since nothing says which comes first. But a fix that does no more
// than add lines can follow other new lines.
static bool collides(const Batch *batch, const Edit *edit, bool is_whole_fix)
{
    for (uint32_t i = 0; i < batch->edits.count; i++) {
        const Edit *other = &batch->edits.items[i];
        if (other->span.file == edit->span.file && other->span.begin <= edit->span.end &&
            edit->span.begin <= other->span.end && !same_edit(other, edit) &&
            !(is_whole_fix && adds_lines(edit) && adds_lines(other)))
            return true;
    }
    return false;
}

static bool declares(const Batch *batch, const char *file, const char *name)
{
    for (uint32_t i = 0; i < batch->fixes.count; i++) {
        const Fix *fix = batch->fixes.items[i];
        for (uint32_t n = 0; n < fix->names.count; n++)
            if (fix->edits.items[0].span.file == file && g_str_equal(fix->names.items[n], name))
                return true;
    }
    return false;
}

static bool holds(const Batch *batch, const Edit *edit)
{
    for (uint32_t i = 0; i < batch->edits.count; i++)
        if (same_edit(&batch->edits.items[i], edit))
            return true;
    return false;
}

bool batch_add(Batch *batch, const Fix *fix)
{
    for (uint32_t i = 0; i < fix->edits.count; i++)
        if (collides(batch, &fix->edits.items[i], fix->edits.count == 1))
            return false;
    for (uint32_t i = 0; i < fix->names.count; i++)
        if (declares(batch, fix->edits.items[0].span.file, fix->names.items[i]))
            return false;
    for (uint32_t i = 0; i < fix->edits.count; i++)
        if (!holds(batch, &fix->edits.items[i]))
            LIST_PUSH(&batch->arena, &batch->edits, fix->edits.items[i]);
    LIST_PUSH(&batch->arena, &batch->fixes, fix);
    return true;
}

Span batch_move(const Batch *batch, Span span)
{
    Span moved = span_before(span);
    for (uint32_t i = 0; i < batch->edits.count; i++) {
        const Edit *edit = &batch->edits.items[i];
        if (edit->span.file != span.file || edit->span.begin > span.begin)
            continue;
        uint32_t removed = MIN(edit->span.end, span.begin) - edit->span.begin, added = strlen(edit->text);
        bool lies_before = edit->span.begin < span.begin && edit->span.end <= span.begin;
        moved.begin += (lies_before ? added : 0) - removed;
        moved.end += added - removed;
    }
    return moved;
}
