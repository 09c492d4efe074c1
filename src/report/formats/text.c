// The text format, for people: errors and warnings in full, then a few examples of each kind of advice.
#include "report/formats/run.h"
#include "report/formats/snippet.h"
#include "report/location.h"

#include <inttypes.h>
#include <string.h>

enum { ADVICE_EXAMPLES = 3, SHOWN_CONDITIONS = 3, SHOWN_REPEATS = 3, FULL_COPIES = 3 };

static const char *colour_of(const Palette *colours, Severity severity)
{
    return severity == SEVERITY_ERROR     ? colours->red
           : severity == SEVERITY_WARNING ? colours->yellow
                                          : colours->cyan;
}

// One line, whatever names the text holds.
static void print_words(Printer *printer, const char *text, const char *colour)
{
    g_string_append(printer->out, colour);
    append_printable(printer->out, text, -1);
    g_string_append_printf(printer->out, "%s\n", *colour ? printer->colours->reset : "");
}

static void print_heading(Printer *printer, const char *colour, const char *heading)
{
    g_string_append_printf(printer->out, "%s%s%s: ", colour, heading, printer->colours->reset);
}

static void print_remark(Printer *printer, const char *text)
{
    g_string_append_printf(printer->out, "%*s %s=%s ", printer->gutter, "", printer->colours->blue,
                           printer->colours->reset);
    append_lines(printer->out, text, printer->gutter + 3);
    g_string_append_c(printer->out, '\n');
}

static void print_note(Printer *printer, const Note *note)
{
    if (!note->span.file) {
        print_remark(printer, note->message);
        return;
    }
    print_heading(printer, printer->colours->bold, "note");
    print_words(printer, note->message, "");
    print_location(printer, note->span);
    print_line(printer, note->span);
}

static void print_brief(Printer *printer, const char *colour, const char *heading, Span span,
                        const char *message)
{
    g_autofree char *where = place_text(printer->report, span);
    print_heading(printer, colour, heading);
    g_string_append_printf(printer->out, "%s: ", where);
    print_words(printer, message, "");
}

static void print_notes(Printer *printer, const Diagnostic *d, NoteRole role, uint32_t most)
{
    uint32_t count = 0;
    for (const Note *note = d->notes.items; note < d->notes.items + d->notes.count; note++) {
        if (note->role != role || ++count > most)
            continue;
        if (role == NOTE_REPEAT)
            print_brief(printer, printer->colours->bold, "also", note->span, note->message);
        else
            print_note(printer, note);
    }
    if (role == NOTE_CONDITION && count > most) {
        g_autofree char *rest =
            g_strdup_printf("and %u more condition%s, which --format json lists", COUNTED(count - most));
        print_remark(printer, rest);
    }
}

static int gutter_for(Sources *sources, const Diagnostic *d)
{
    uint32_t last = text_range_of(sources, d->span, COLUMNS_BYTES).begin.line;
    for (uint32_t i = 0; i < d->notes.count; i++)
        last = MAX(last, text_range_of(sources, d->notes.items[i].span, COLUMNS_BYTES).begin.line);
    for (uint32_t i = 0; i < d->fixes.count; i++) {
        const Fix *fix = d->fixes.items[i];
        last =
            MAX(last,
                text_range_of(sources, fix->edits.items[fix->edits.count - 1].span, COLUMNS_BYTES).end.line);
    }
    return MAX(2, snprintf(NULL, 0, "%u", last));
}

static void print_diagnostic(Printer *printer, const Diagnostic *d)
{
    const char *colour = colour_of(printer->colours, d->severity);
    g_autofree char *heading = g_strdup_printf("%s[%s]", severity_name(d->severity), d->rule->id);
    printer->gutter = gutter_for(printer->report->sources, d);
    print_heading(printer, colour, heading);
    print_words(printer, d->message, printer->colours->bold);
    print_location(printer, d->span);
    print_marked_line(printer, d->span, colour, d->label);
    print_notes(printer, d, NOTE_CONDITION, SHOWN_CONDITIONS);
    print_notes(printer, d, NOTE_CALL, UINT32_MAX);
    print_notes(printer, d, NOTE_PLAIN, UINT32_MAX);
    print_notes(printer, d, NOTE_REPEAT, printer->report->verbose ? UINT32_MAX : SHOWN_REPEATS);
    if (d->count > 1) {
        g_autofree char *times =
            g_strdup_printf(printer->report->run ? "this happened %" PRIu64 " times"
                                                 : "this one cause shows in %" PRIu64 " places",
                            d->count);
        print_remark(printer, times);
    }
    for (uint32_t i = 0; i < d->fixes.count; i++) {
        const Fix *fix = d->fixes.items[i];
        print_heading(printer, printer->colours->green, fix->safe ? "fix" : "unsafe fix");
        print_words(printer, fix->title, "");
        print_edits(printer, fix, d->span.file);
    }
    g_string_append_c(printer->out, '\n');
}

static bool is_abridged(const Report *report, const Diagnostic *d)
{
    return d->severity == SEVERITY_ADVICE && !d->fails && !report->all_advice;
}

// The advice of one rule, which begins at index `first`: that one in full, the next few in a line each.
static void print_advice(Printer *printer, guint first)
{
    const Report *report = printer->report;
    const Diagnostic *example = report->diagnostics->pdata[first];
    print_diagnostic(printer, example);
    g_string_truncate(printer->out, printer->out->len - 1);
    unsigned count = 1;
    for (guint i = first + 1; i < report->diagnostics->len; i++) {
        const Diagnostic *d = report->diagnostics->pdata[i];
        if (d->rule != example->rule || !is_abridged(report, d) || ++count > ADVICE_EXAMPLES)
            continue;
        print_brief(printer, printer->colours->cyan, "also", d->span, d->message);
    }
    if (count > ADVICE_EXAMPLES)
        g_string_append_printf(printer->out, "and %u more of %s; --all-advice shows all %u\n",
                               count - ADVICE_EXAMPLES, example->rule->id, count);
    g_string_append_c(printer->out, '\n');
}

// The rule and the message, less the names and numbers in it.
static char *pattern_of(const Diagnostic *d)
{
    GString *pattern = g_string_new(NULL);
    g_string_printf(pattern, "%s %c", d->rule->id, 'a' + d->severity);
    bool is_quoted = false;
    for (const char *at = d->message; *at; at++) {
        is_quoted ^= *at == '\'';
        if (!is_quoted && g_ascii_isalpha(*at))
            g_string_append_c(pattern, *at);
    }
    return g_string_free(pattern, false);
}

// A hundred copies of one pattern would bury the rest, so after the first few each gets one line, at the end.
static void print_in_full(Printer *printer)
{
    const Report *report = printer->report;
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) copies = g_ptr_array_new();
    for (guint i = 0; i < report->diagnostics->len; i++) {
        Diagnostic *d = report->diagnostics->pdata[i];
        if (is_abridged(report, d))
            continue;
        char *pattern = pattern_of(d);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, pattern)) + 1;
        g_hash_table_insert(counts, pattern, GUINT_TO_POINTER(count));
        if (count <= FULL_COPIES || report->verbose || d->severity == SEVERITY_ADVICE)
            print_diagnostic(printer, d);
        else
            g_ptr_array_add(copies, d);
    }
    for (guint i = 0; i < copies->len; i++) {
        const Diagnostic *d = copies->pdata[i];
        g_autofree char *heading = g_strdup_printf("%s[%s]", severity_name(d->severity), d->rule->id);
        print_brief(printer, colour_of(printer->colours, d->severity), heading, d->span, d->message);
    }
    if (copies->len)
        g_string_append_printf(printer->out, "%s like those above; --verbose shows each in full\n\n",
                               copies->len > 1 ? "these are" : "this is");
}

void write_text(FILE *stream, const Report *report)
{
    g_autoptr(GString) out = g_string_new(NULL);
    Printer printer = {out, report, palette_for(stream)};
    const GPtrArray *diagnostics = report->diagnostics;
    print_in_full(&printer);

    g_autoptr(GHashTable) rules_shown = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < diagnostics->len; i++) {
        const Diagnostic *d = diagnostics->pdata[i];
        if (is_abridged(report, d) && g_hash_table_add(rules_shown, (void *)d->rule))
            print_advice(&printer, i);
    }
    fputs(out->str, stream);
    if (report->run)
        write_run_tables(stream, report);
    write_summary(stream, report);
}
