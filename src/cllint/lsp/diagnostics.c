// A pass's findings as the protocol's diagnostics, and what else the server is to know of the pass.
#include "base/hash.h"
#include "base/path.h"
#include "cllint/lsp/features.h"
#include "cllint/rule_list.h"
#include "project/discover/paths.h"
#include "report/report.h"

#include <stdlib.h>

extern const Rule rule_kernel_build;

// The pages are built into cllint, and an editor can only open a file. NULL where none can be written.
static const char *page_file(const View *view, const RuleInfo *rule)
{
    const char *cache = view->editor->arguments->cache_dir;
    const char *folder =
        path_in(cache ? path_in(NULL, cache) : path_in(g_get_user_cache_dir(), "cllint"), "rules");
    g_autofree char *name = g_strconcat(rule->id, ".md", NULL);
    const char *path = path_in(folder, name);
    g_autofree char *saved = NULL;
    if (g_file_get_contents(path, &saved, NULL, NULL) && g_str_equal(saved, page_of(rule)))
        return path;
    g_mkdir_with_parents(folder, 0700);
    return g_file_set_contents_full(path, page_of(rule), -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL)
               ? path
               : NULL;
}

static void add_related(const View *view, cJSON *related, Span span, const char *message)
{
    cJSON *item = json_append_object(related);
    cJSON_AddItemToObject(item, "location", location_json(view, span));
    json_add_text(item, "message", message);
}

static cJSON *diagnostic_with_page(const View *view, const Diagnostic *d, const char *page)
{
    static const int severities[] = {[SEVERITY_ERROR] = 1, [SEVERITY_WARNING] = 2, [SEVERITY_ADVICE] = 3};
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToObject(object, "range", range_json(view, d->span));
    cJSON_AddNumberToObject(object, "severity", severities[d->severity]);
    json_add_text(object, "code", d->rule->id);
    if (page) {
        g_autofree char *uri = editor_uri(view->editor, page);
        json_add_text(cJSON_AddObjectToObject(object, "codeDescription"), "href", uri);
    }
    json_add_text(object, "source", "cllint");
    json_add_text(object, "message", d->message);
    cJSON *related = cJSON_AddArrayToObject(object, "relatedInformation");
    for (uint32_t i = 0; i < d->notes.count; i++) {
        const Note *note = &d->notes.items[i];
        bool has_place = note->span.file && g_path_is_absolute(note->span.file);
        add_related(view, related, has_place ? note->span : d->span, note->message);
    }
    if (d->label)
        add_related(view, related, d->span, d->label);
    return object;
}

cJSON *diagnostic_json(const View *view, const Diagnostic *d)
{
    return diagnostic_with_page(view, d, page_file(view, d->rule));
}

// A kernel that does not compile is a finding at the host's build. Whoever has the kernel open sees it there
// too.
static void repeat_in_kernel(const View *view, cJSON *files, const Diagnostic *d, const char *page)
{
    Span error = d->rule == &rule_kernel_build.info && d->notes.count ? d->notes.items[0].span : (Span){0};
    if (path_kind(error.file ? error.file : "") != FILE_KERNEL || !editor_document(view->editor, error.file))
        return;
    Note build = {d->span, "the program is built here"};
    Diagnostic echo = {.rule = d->rule, d->severity, error, .message = d->message, .notes = {&build, 1}};
    cJSON *diagnostic = diagnostic_with_page(view, &echo, page);
    if (has_alike(JSON_AT(files, error.file), diagnostic, "range"))
        cJSON_Delete(diagnostic);
    else
        cJSON_AddItemToArray(json_array_at(files, error.file), diagnostic);
}

static void add_findings(const View *view, cJSON *files)
{
    g_autoptr(GHashTable) pages = g_hash_table_new(NULL, NULL);
    cJSON *list = NULL;
    for (guint i = 0; i < view->pass->diagnostics->len; i++) {
        const Diagnostic *d = view->pass->diagnostics->pdata[i];
        if (!g_path_is_absolute(d->span.file))
            continue;
        if (!list || !g_str_equal(list->string, d->span.file))
            list = json_array_at(files, d->span.file);
        if (!g_hash_table_contains(pages, d->rule))
            g_hash_table_insert(pages, (void *)d->rule, (void *)page_file(view, d->rule));
        cJSON_AddItemToArray(list, diagnostic_with_page(view, d, g_hash_table_lookup(pages, d->rule)));
        repeat_in_kernel(view, files, d, g_hash_table_lookup(pages, d->rule));
    }
}

static void add_summary(const View *view, cJSON *outcome, const char *complaints)
{
    const Pass *pass = view->pass;
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    fputs(complaints, stream);
    write_summary(stream,
                  &(Report){pass->sources, pass->diagnostics, &pass->coverage, .folder = path_in(NULL, "."),
                            .suppressed = pass->suppressed, .baselined = pass->baselined,
                            .verbose = view->editor->arguments->verbose});
    fclose(stream);
    json_add_text(outcome, "summary", g_strchomp(text));
    free(text);
}

static void add_trouble(const View *view, cJSON *outcome)
{
    const Gaps *failed = &view->pass->coverage.files_failed;
    for (uint32_t i = 0; i < failed->count; i++) {
        const Gap *gap = &failed->items[i];
        if (editor_document(view->editor, gap->span.file)) {
            g_autofree char *text =
                g_strdup_printf("cllint could not read %s: %s", path_name(gap->span.file), gap->reason);
            json_add_text(outcome, "trouble", text);
            return;
        }
    }
}

// Where a header is missing, finished code has errors too, but hardly those of syntax.
static unsigned count_errors(const IrUnit *unit)
{
    unsigned of_syntax = 0;
    bool lacks_header = false;
    for (uint32_t i = 0; i < unit->errors.count; i++) {
        of_syntax += g_str_has_prefix(unit->errors.items[i].message, "expected ");
        lacks_header |= unit->errors.items[i].is_missing_header;
    }
    return lacks_header ? of_syntax : unit->errors.count;
}

static void add_hosts(const View *view, cJSON *hosts)
{
    const KernelSites *sites = &view->pass->coverage.sites;
    for (uint32_t i = 0; i < sites->count; i++) {
        const char *kernel = sites->items[i].declared.file, *host = sites->items[i].call.file;
        if (kernel != host && editor_document(view->editor, kernel) &&
            !json_lists(JSON_AT(hosts, kernel), host))
            cJSON_AddItemToArray(json_array_at(hosts, kernel), cJSON_CreateString(host));
    }
}

static uint32_t hash_hints(const Coverage *coverage)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < coverage->sites.count; i++) {
        const KernelSite *site = &coverage->sites.items[i];
        hash = hash_number(hash_text(hash_text(hash, site->parameter), site->type), site->index);
    }
    return (uint32_t)hash;
}

cJSON *outcome_json(const View *view, const char *complaints)
{
    cJSON *outcome = cJSON_CreateObject();
    add_findings(view, cJSON_AddObjectToObject(outcome, "findings"));
    add_summary(view, outcome, complaints);
    add_trouble(view, outcome);
    add_hosts(view, cJSON_AddObjectToObject(outcome, "hosts"));
    unsigned errors = 0;
    for (uint32_t i = 0; i < view->pass->project->units.count; i++)
        errors += count_errors(view->pass->project->units.items[i]);
    cJSON_AddNumberToObject(outcome, "errors", errors);
    cJSON_AddNumberToObject(outcome, "hints", hash_hints(&view->pass->coverage));
    return outcome;
}
