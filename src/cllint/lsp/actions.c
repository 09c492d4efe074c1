// Code actions: a finding's fixes, a comment that suppresses it, and all the safe fixes of a file at once.
#include "base/lexer.h"
#include "cllint/fixing.h"
#include "cllint/lsp/features.h"
#include "fix/drafts.h"
#include "fix/layout.h"
#include "report/suppressions.h"

static void add_edit(const View *view, cJSON *action, Edit edit)
{
    if (!JSON_AT(action, "edit"))
        cJSON_AddObjectToObject(cJSON_AddObjectToObject(action, "edit"), "changes");
    cJSON *changes = JSON_AT(action, "edit", "changes");
    g_autofree char *uri = editor_uri(view->editor, edit.span.file);
    cJSON *item = json_append_object(json_array_at(changes, uri));
    cJSON_AddItemToObject(item, "range", range_json(view, edit.span));
    json_add_text(item, "newText", edit.text);
}

static cJSON *add_action(cJSON *actions, const char *kind, const char *title)
{
    cJSON *action = json_append_object(actions);
    json_add_text(action, "title", title);
    json_add_text(action, "kind", kind);
    return action;
}

static cJSON *add_quick_fix(const View *view, cJSON *actions, const Diagnostic *d, const char *title)
{
    cJSON *action = add_action(actions, "quickfix", title);
    cJSON_AddItemToArray(cJSON_AddArrayToObject(action, "diagnostics"), diagnostic_json(view, d));
    return action;
}

static void add_fixes(const View *view, cJSON *actions, const Diagnostic *d)
{
    for (uint32_t i = 0; i < d->fixes.count; i++) {
        const Fix *fix = d->fixes.items[i];
        if (!fix_is_offered(fix))
            continue;
        g_autofree char *title = g_strconcat(fix->title, fix->safe ? NULL : " (unsafe)", NULL);
        title[0] = g_ascii_toupper(title[0]);
        cJSON *action = add_quick_fix(view, actions, d, title);
        cJSON_AddBoolToObject(action, "isPreferred", fix == preferred_fix(d, false));
        for (uint32_t e = 0; e < fix->edits.count; e++)
            add_edit(view, action, fix->edits.items[e]);
    }
}

// A comment is none where it falls into a string or another comment, and it would cut a spliced line short.
static bool suppresses(Slice file, Edit comment, const Diagnostic *d)
{
    uint32_t at = comment.span.begin, added = strlen(comment.text), last = at;
    while (last > 0 && is_line_end(file.text[last - 1]))
        last--;
    if (last > 0 && file.text[last - 1] == '\\')
        return false;
    g_autoptr(GString) text =
        g_string_insert(g_string_new_len(file.text, (gssize)file.length), at, comment.text);
    Arena arena = {0};
    Suppressions all = suppressions_scan(&arena, d->span.file, (Slice){text->str, text->len});
    uint32_t place = d->span.begin + (at <= d->span.begin ? added : 0);
    bool is_covered = false;
    for (uint32_t i = 0; i < all.count; i++)
        is_covered |=
            all.items[i].span.begin - at < added && all.items[i].begin <= place && place <= all.items[i].end;
    arena_clear(&arena);
    return is_covered;
}

// The start of the offset's line, or of the line on which a raw string around it begins.
static uint32_t code_line_begin(Slice file, uint32_t offset)
{
    const char *end = file.text + file.length, *at = past_space(file.text, end);
    for (const char *next; (next = past_space(past_token(at, end), end)) <= file.text + offset && next > at;)
        at = next;
    return line_begin(file, MIN(at - file.text, offset));
}

static void add_suppression(const View *view, cJSON *actions, const Diagnostic *d)
{
    Slice file = source_file(view->pass->sources, d->span.file);
    uint32_t end = line_finish(file, d->span.begin), begin = code_line_begin(file, d->span.begin);
    Slice indent = indentation(file, begin);
    g_autofree char *after = g_strdup_printf(" // cllint-disable-line %s", d->rule->id);
    g_autofree char *above = g_strdup_printf("%.*s// cllint-disable-next-line %s%s", (int)indent.length,
                                             indent.text, d->rule->id, line_end_at(file, begin));
    g_autofree char *title = g_strdup_printf("Suppress %s on this line", d->rule->id);
    const Edit comments[] = {{{d->span.file, end, end}, after}, {{d->span.file, begin, begin}, above}};
    for (size_t i = 0; i < G_N_ELEMENTS(comments); i++) {
        if (suppresses(file, comments[i], d)) {
            add_edit(view, add_quick_fix(view, actions, d, title), comments[i]);
            return;
        }
    }
}

// One edit for each stretch that differs, so that the editor's cursor and marks stay where they are.
static void add_draft(const View *view, cJSON *action, const Draft *draft)
{
    uint32_t kept = 0, added = 0; // the ends of the last bytes in common, in the original and in the draft
    for (uint32_t i = 0; i <= draft->text->len; i++) {
        uint32_t origin =
            i < draft->text->len ? g_array_index(draft->origins, uint32_t, i) : draft_original(draft).length;
        if (origin == NEW_BYTE)
            continue;
        if (origin > kept || i > added) {
            g_autofree char *text = g_strndup(draft->text->str + added, i - added);
            add_edit(view, action, (Edit){{draft->file, kept, origin}, text});
        }
        kept = origin + 1;
        added = i + 1;
    }
}

// As --fix would, which proves each round of fixes with another pass.
static void add_all_fixes(const View *view, cJSON *action, const char *file)
{
    view->setup->edited = file;
    Pass *pass = pass_run(view->setup, (Overlays){0});
    g_auto(Fixed) fixed = pass ? fix_all(view->setup, pass) : (Fixed){0};
    if (fixed.applied)
        add_draft(view, action, fixed.drafts->pdata[0]);
    view->setup->edited = NULL;
}

static void add_fix_all(const View *view, cJSON *actions, const char *file, bool is_urgent)
{
    cJSON *action = add_action(actions, FIX_ALL_KIND, "Fix all safe cllint findings in this file");
    g_autofree char *uri = editor_uri(view->editor, file);
    if (view->editor->resolves_edits && !is_urgent)
        json_add_text(cJSON_AddObjectToObject(action, "data"), "uri", uri);
    else
        add_all_fixes(view, action, file);
}

cJSON *resolve_code_action(const View *view, Span place, const cJSON *params)
{
    cJSON *action = cJSON_Duplicate(params, true);
    if (!JSON_AT(action, "edit"))
        add_all_fixes(view, action, place.file);
    return action;
}

cJSON *answer_code_actions(const View *view, Span place, const cJSON *params)
{
    const cJSON *only = JSON_AT(params, "context", "only");
    bool takes_any = cJSON_GetArraySize(only) == 0, takes_fixes = takes_any || json_lists(only, "quickfix");
    bool asks_for_all =
        json_lists(only, "source") || json_lists(only, "source.fixAll") || json_lists(only, FIX_ALL_KIND);
    Slice file = source_file(view->pass->sources, place.file);
    Span lines = {place.file, line_begin(file, place.begin), line_finish(file, place.end)};
    cJSON *actions = cJSON_CreateArray();
    g_autoptr(cJSON) suppressions = cJSON_CreateArray();
    bool has_safe_fix = false;
    for (guint i = 0; i < view->pass->diagnostics->len; i++) {
        const Diagnostic *d = view->pass->diagnostics->pdata[i];
        has_safe_fix |= d->span.file == place.file && preferred_fix(d, false);
        if (takes_fixes && spans_touch(d->span, lines)) {
            add_fixes(view, actions, d);
            add_suppression(view, suppressions, d);
        }
    }
    if (has_safe_fix && (takes_any || asks_for_all))
        add_fix_all(view, actions, place.file, asks_for_all);
    while (suppressions->child)
        cJSON_AddItemToArray(actions, cJSON_DetachItemFromArray(suppressions, 0));
    return actions;
}
