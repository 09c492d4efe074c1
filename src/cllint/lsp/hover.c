// Hover: paragraphs on the handle, the argument, the launch or the name at a place, and then their kernels.
#include "base/path.h"
#include "cllint/lsp/navigation.h"

enum { MOST_OF_A_KIND = 4 }; // a helper may serve hundreds

typedef struct {
    const View *view;
    Arena arena;
    GPtrArray *paragraphs, *kernels; // of Markdown, each once
} Hover;

static void add_once(GPtrArray *list, const char *text)
{
    if (!g_ptr_array_find_with_equal_func(list, text, g_str_equal, NULL))
        g_ptr_array_add(list, (void *)text);
}

// Keeps the user's text from being read as Markdown. An underscore inside a word is not.
static const char *escaped(Hover *hover, const char *text)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        if (strchr("\\`*[]<>&~#", *at) || (*at == '_' && (at == text || !g_ascii_isalnum(at[-1]))))
            g_string_append_c(out, '\\');
        g_string_append(out, *at == '\n' ? "  \n" : (char[]){*at, '\0'});
    }
    return arena_strndup(&hover->arena, out->str, out->len);
}

static const char *kernel_named(Hover *hover, const char *name)
{
    return name ? arena_printf(&hover->arena, "'%s'", escaped(hover, name)) : "its kernel";
}

static const char *link_to(Hover *hover, Span span)
{
    g_autofree char *path = g_uri_escape_string(span.file, "/", FALSE);
    uint32_t line = source_position(hover->view->pass->sources, span.file, span.begin).line;
    return arena_printf(&hover->arena, "[%s:%u](file://%s#L%u)", escaped(hover, path_name(span.file)), line,
                        path, line);
}

// `within` is the kernel's name or one of its parameters. With no such place, a name that is unique will do.
static void add_kernel(Hover *hover, const char *name, Span within)
{
    const Annotations *all = &hover->view->pass->annotations;
    const Annotation *found = NULL;
    for (uint32_t i = 0; name && i < all->count; i++) {
        const Annotation *kernel = &all->items[i];
        if (kernel->kind != ANNOTATION_KERNEL || !g_str_equal(kernel->kernel, name))
            continue;
        if (!within.file && found && !g_str_equal(found->text, kernel->text))
            return;
        if (!within.file || (kernel->span.file == within.file && kernel->span.begin <= within.begin &&
                             (!found || found->span.begin < kernel->span.begin)))
            found = kernel;
    }
    if (found)
        add_once(hover->kernels, arena_printf(&hover->arena, "```c\n%s\n```", found->text));
}

static void describe_handle(Hover *hover, const Annotation *handle)
{
    const char *text = arena_printf(&hover->arena, "%s  \nmade at %s", escaped(hover, handle->text),
                                    link_to(hover, handle->target));
    if (handle->via.file)
        text = arena_printf(&hover->arena, "%s, called at %s", text, link_to(hover, handle->via));
    add_once(hover->paragraphs, text);
}

static void describe_name(Hover *hover, const Annotation *name)
{
    if (name->target.file) {
        add_once(hover->paragraphs, arena_printf(&hover->arena, "kernel '%s', at %s",
                                                 escaped(hover, name->kernel), link_to(hover, name->target)));
        add_kernel(hover, name->kernel, name->target);
    } else if (name->text) {
        add_once(hover->paragraphs, escaped(hover, name->text));
    }
}

static void describe_launch(Hover *hover, const Annotation *launch)
{
    add_once(hover->paragraphs,
             arena_printf(&hover->arena, "launch of %s  \n%s", kernel_named(hover, launch->kernel),
                          escaped(hover, launch->text)));
    if (launch->target.file)
        add_kernel(hover, launch->kernel, launch->target);
}

static void describe_site(Hover *hover, const KernelSite *site)
{
    if (site->parameter)
        add_once(hover->paragraphs,
                 arena_printf(&hover->arena, "argument %u of %s: `%s`%s", site->index,
                              kernel_named(hover, site->kernel), site_label(&hover->arena, site),
                              site->is_ambiguous ? ", and other parameters on other paths" : ""));
    if (site->shortfall && site->reason)
        add_once(hover->paragraphs,
                 arena_printf(&hover->arena, "not checked: %s", escaped(hover, site->reason)));
    if (site->declared.file)
        add_kernel(hover, site->kernel, site->declared);
}

static void shorten(Hover *hover, GPtrArray *list, guint from)
{
    guint left_out = list->len - MIN(list->len, from + MOST_OF_A_KIND);
    g_ptr_array_set_size(list, (gint)(list->len - left_out));
    if (left_out)
        g_ptr_array_add(list, arena_printf(&hover->arena, "and %u more", left_out));
}

static void describe_all(Hover *hover, const GPtrArray *annotations,
                         void (*describe)(Hover *, const Annotation *))
{
    guint from = hover->paragraphs->len;
    for (guint i = 0; i < annotations->len; i++)
        describe(hover, annotations->pdata[i]);
    shorten(hover, hover->paragraphs, from);
}

cJSON *answer_hover(const View *view, Span place, const cJSON *params G_GNUC_UNUSED)
{
    const Pass *pass = view->pass;
    g_autoptr(GPtrArray) paragraphs = g_ptr_array_new(), kernels = g_ptr_array_new();
    g_autoptr(GPtrArray) handles = annotations_at(pass, ANNOTATION_HANDLE, place);
    g_autoptr(GPtrArray) names = annotations_at(pass, ANNOTATION_NAME, place);
    g_autoptr(GPtrArray) sites = sites_at(pass, place),
                         launches = annotations_at(pass, ANNOTATION_LAUNCH, place);
    Hover hover = {view, .paragraphs = paragraphs, .kernels = kernels};
    for (guint i = 0; i < sites->len; i++)
        describe_site(&hover, sites->pdata[i]);
    describe_all(&hover, names, describe_name);
    describe_all(&hover, launches, describe_launch);
    describe_all(&hover, handles, describe_handle);
    for (guint i = 0; i < handles->len && !kernels->len; i++)
        add_kernel(&hover, ((const Annotation *)handles->pdata[i])->kernel, (Span){0});
    shorten(&hover, kernels, 0);
    g_ptr_array_extend(paragraphs, kernels, NULL, NULL);

    cJSON *answer = paragraphs->len ? cJSON_CreateObject() : NULL;
    if (answer) {
        g_ptr_array_add(paragraphs, NULL);
        g_autofree char *text = g_strjoinv("\n\n", (char **)paragraphs->pdata);
        cJSON *contents = cJSON_AddObjectToObject(answer, "contents");
        json_add_text(contents, "kind", "markdown");
        json_add_text(contents, "value", text);
    }
    arena_clear(&hover.arena);
    return answer;
}
