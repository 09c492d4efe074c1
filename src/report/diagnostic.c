// Builds a diagnostic, piece by piece.
#include "report/diagnostic.h"

#define FORMAT(text, arena, format)                       \
    do {                                                  \
        va_list arguments;                                \
        va_start(arguments, format);                      \
        (text) = arena_vprintf(arena, format, arguments); \
        va_end(arguments);                                \
    } while (0)

const char *severity_name(Severity severity)
{
    static const char *const names[] = {"advice", "warning", "error"};
    return names[severity];
}

bool severity_parse(const char *name, Severity *severity)
{
    for (Severity candidate = SEVERITY_ADVICE; candidate <= SEVERITY_ERROR; candidate++) {
        if (g_str_equal(name, severity_name(candidate))) {
            *severity = candidate;
            return true;
        }
    }
    return false;
}

Diagnostic *diagnostic_new(Arena *arena, const RuleInfo *rule, Span span, const char *message)
{
    Diagnostic *d = ARENA_NEW(arena, Diagnostic);
    *d = (Diagnostic){arena, rule, rule->severity, span, .message = message};
    return d;
}

void label(Diagnostic *d, const char *format, ...)
{
    if (d)
        FORMAT(d->label, d->arena, format);
}

void note(Diagnostic *d, Span span, const char *format, ...)
{
    if (!d || !span.file)
        return;
    Note added = {span};
    FORMAT(added.message, d->arena, format);
    LIST_PUSH(d->arena, &d->notes, added);
}

void add_note(Diagnostic *d, Note added)
{
    bool is_known = span_equal(added.span, d->span);
    for (uint32_t i = 0; added.role == NOTE_CALL && i < d->notes.count; i++)
        is_known |= span_equal(added.span, d->notes.items[i].span);
    if (is_known && added.role == NOTE_CALL)
        return;
    added.message = arena_printf(d->arena, "%s", added.message);
    LIST_PUSH(d->arena, &d->notes, added);
}

void remark(Diagnostic *d, const char *format, ...)
{
    if (!d)
        return;
    Note added = {0};
    FORMAT(added.message, d->arena, format);
    LIST_PUSH(d->arena, &d->notes, added);
}

static Fix *add_fix(Diagnostic *d, bool safe)
{
    Fix *fix = ARENA_NEW(d->arena, Fix);
    *fix = (Fix){.arena = d->arena, .safe = safe};
    LIST_PUSH(d->arena, &d->fixes, fix);
    return fix;
}

Fix *offer_fix(Diagnostic *d, bool is_safe, const char *title)
{
    return is_safe ? safe_fix(d, "%s", title) : unsafe_fix(d, "%s", title);
}

Fix *safe_fix(Diagnostic *d, const char *format, ...)
{
    if (!d)
        return NULL;
    Fix *fix = add_fix(d, true);
    FORMAT(fix->title, d->arena, format);
    return fix;
}

Fix *unsafe_fix(Diagnostic *d, const char *format, ...)
{
    if (!d)
        return NULL;
    Fix *fix = add_fix(d, false);
    FORMAT(fix->title, d->arena, format);
    return fix;
}

void fix_replace(Fix *fix, Span span, const char *format, ...)
{
    if (!fix)
        return;
    Edit edit = {span};
    FORMAT(edit.text, fix->arena, format);
    LIST_PUSH(fix->arena, &fix->edits, edit);
    fix->broken |= !span_editable(span);
}

const Fix *preferred_fix(const Diagnostic *d, bool allow_unsafe)
{
    for (uint32_t i = 0; i < d->fixes.count; i++)
        if (fix_is_offered(d->fixes.items[i]) && (allow_unsafe || d->fixes.items[i]->safe))
            return d->fixes.items[i];
    return NULL;
}

bool diagnostic_mentions(const Diagnostic *d, const char *words)
{
    for (uint32_t i = 0; i < d->notes.count; i++)
        if (strstr(d->notes.items[i].message, words))
            return true;
    return strstr(d->message, words);
}
