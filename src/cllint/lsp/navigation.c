// Inlay hints, and the ways from a call to its kernel and back. They are read off the coverage's sites, so an
// argument has its hint where it is counted.
#include "cllint/lsp/navigation.h"

#include "query/syntax.h"

const char *site_label(Arena *arena, const KernelSite *site)
{
    return site->type ? declaration_text(arena, site->type, site->parameter) : site->parameter;
}

// Where the argument is written, as nearly as is known.
static Span site_place(const KernelSite *site)
{
    return site->value.file && !site->is_launch ? site->value : site->call;
}

cJSON *answer_inlay_hints(const View *view, Span place, const cJSON *params G_GNUC_UNUSED)
{
    enum { KIND_PARAMETER = 2 };
    cJSON *hints = cJSON_CreateArray();
    const KernelSites *sites = &view->pass->coverage.sites;
    Arena arena = {0};
    for (uint32_t i = 0; i < sites->count; i++) {
        const KernelSite *site = &sites->items[i];
        Span at = site_place(site);
        if (!site->parameter || site->is_ambiguous || !spans_touch(span_before(at), place))
            continue;
        cJSON *hint = json_append_object(hints);
        Position position = position_of(view->pass->sources, at.file, at.begin, view->editor->unit);
        cJSON_AddItemToObject(hint, "position", position_json(position));
        json_add_text(hint, "label", arena_printf(&arena, "%u: %s", site->index, site_label(&arena, site)));
        cJSON_AddNumberToObject(hint, "kind", KIND_PARAMETER);
        cJSON_AddTrueToObject(hint, "paddingRight");
    }
    arena_clear(&arena);
    return hints;
}

static uint32_t length_of(Span span)
{
    return span.end - span.begin;
}

// One call may set many arguments, and be among the arguments of another.
GPtrArray *sites_at(const Pass *pass, Span place)
{
    GPtrArray *found = g_ptr_array_new();
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 0; i < pass->coverage.sites.count; i++) {
        const KernelSite *site = &pass->coverage.sites.items[i];
        Span span = span_holds(site_place(site), place) ? site_place(site) : site->call;
        if (!span_holds(span, place) || length_of(span) > least)
            continue;
        if (length_of(span) < least)
            g_ptr_array_set_size(found, 0);
        least = length_of(span);
        g_ptr_array_add(found, (void *)site);
    }
    return found;
}

GPtrArray *annotations_at(const Pass *pass, AnnotationKind kind, Span place)
{
    GPtrArray *found = g_ptr_array_new();
    for (uint32_t i = 0; i < pass->annotations.count; i++)
        if (pass->annotations.items[i].kind == kind && span_holds(pass->annotations.items[i].span, place))
            g_ptr_array_add(found, &pass->annotations.items[i]);
    return found;
}

static void add_span(GArray *spans, Span span)
{
    for (guint i = 0; i < spans->len; i++)
        if (span_equal(g_array_index(spans, Span, i), span))
            return;
    if (span.file && g_path_is_absolute(span.file))
        g_array_append_val(spans, span);
}

// The kernels or the parameters that the host's code means at this place.
static GArray *targets_of(const Pass *pass, Span place)
{
    GArray *targets = g_array_new(false, false, sizeof(Span));
    g_autoptr(GPtrArray) names = annotations_at(pass, ANNOTATION_NAME, place), sites = sites_at(pass, place);
    for (guint i = 0; i < names->len; i++)
        add_span(targets, ((const Annotation *)names->pdata[i])->target);
    for (guint i = 0; i < sites->len && !names->len; i++)
        add_span(targets, ((const KernelSite *)sites->pdata[i])->declared);
    return targets;
}

static cJSON *locations_json(const View *view, const GArray *spans)
{
    cJSON *locations = cJSON_CreateArray();
    for (guint i = 0; i < spans->len; i++)
        cJSON_AddItemToArray(locations, location_json(view, g_array_index(spans, Span, i)));
    return locations;
}

cJSON *answer_definition(const View *view, Span place, const cJSON *params G_GNUC_UNUSED)
{
    g_autoptr(GArray) targets = targets_of(view->pass, place);
    return locations_json(view, targets);
}

// Adds each use of what is declared at the place, and that declaration.
static void find_uses(const Pass *pass, Span place, GArray *uses, GArray *declarations)
{
    for (uint32_t i = 0; i < pass->annotations.count; i++) {
        const Annotation *name = &pass->annotations.items[i];
        if (name->kind == ANNOTATION_NAME && span_holds(name->target, place)) {
            add_span(uses, name->span);
            add_span(declarations, name->target);
        }
    }
    for (uint32_t i = 0; i < pass->coverage.sites.count; i++) {
        const KernelSite *site = &pass->coverage.sites.items[i];
        if (span_holds(site->declared, place)) {
            add_span(uses, site_place(site));
            add_span(declarations, site->declared);
        }
    }
}

cJSON *answer_references(const View *view, Span place, const cJSON *params)
{
    g_autoptr(GArray) uses = g_array_new(false, false, sizeof(Span));
    g_autoptr(GArray) declarations = g_array_new(false, false, sizeof(Span));
    find_uses(view->pass, place, uses, declarations);
    g_autoptr(GArray) targets = targets_of(view->pass, place);
    for (guint i = uses->len ? targets->len : 0; i < targets->len; i++)
        find_uses(view->pass, g_array_index(targets, Span, i), uses, declarations);
    if (cJSON_IsTrue(JSON_AT(params, "context", "includeDeclaration")))
        g_array_prepend_vals(uses, declarations->data, declarations->len);
    return locations_json(view, uses);
}
