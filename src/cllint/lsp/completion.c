// Completes the name of a kernel. The call is seldom whole while it is typed, so it is known by its text. A
// wrapper's call has to parse, and is known by its annotation.
#include "base/lexer.h"
#include "cllint/lsp/navigation.h"

enum { LONGEST_CALL = 1000, KIND_FUNCTION = 3 };

// From the function or the class up to the name: the program, and the opening quote.
#define CALL_PATTERN                                                                          \
    "\\b(?:clCreateKernel|(?:Kernel|KernelFunctor|make_kernel)(?:\\s*<[^;]*>)?(?:\\s+\\w+)?)" \
    "\\s*[({]\\s*((?:[^;\"(),]|\\([^;()]*\\))+?)\\s*,\\s*(\"?)\\z"

typedef struct {
    const View *view;
    Span word;
    bool needs_quotes;
    cJSON *items;
    GHashTable *offered;
} Completion;

static void offer(Completion *completion, const char *name, const char *declaration)
{
    if (!g_hash_table_add(completion->offered, (void *)name))
        return;
    cJSON *item = json_append_object(completion->items);
    json_add_text(item, "label", name);
    cJSON_AddNumberToObject(item, "kind", KIND_FUNCTION);
    json_add_text(item, "detail", declaration);
    cJSON *edit = cJSON_AddObjectToObject(item, "textEdit");
    cJSON_AddItemToObject(edit, "range", range_json(completion->view, completion->word));
    g_autofree char *quoted = g_strdup_printf("\"%s\"", name);
    json_add_text(edit, "newText", completion->needs_quotes ? quoted : name);
}

// Those that this file builds or uses: in the program with this name, unless that is NULL.
static void offer_built(Completion *completion, const char *program)
{
    const Annotations *all = &completion->view->pass->annotations;
    for (uint32_t i = 0; i < all->count; i++) {
        const Annotation *kernel = &all->items[i];
        if (kernel->kind == ANNOTATION_KERNEL && kernel->target.file == completion->word.file &&
            (!program || g_strcmp0(kernel->program, program) == 0))
            offer(completion, kernel->kernel, kernel->text);
    }
}

static void offer_all(Completion *completion)
{
    g_autoptr(Catalogue) catalogue = catalogue_new(completion->view->pass->project);
    g_autoptr(GList) names = g_list_sort(catalogue_names(catalogue), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next)
        offer(completion, name->data, NULL);
}

cJSON *answer_completion(const View *view, Span place, const cJSON *params G_GNUC_UNUSED)
{
    const char *text = source_file(view->pass->sources, place.file).text;
    Span word = place;
    while (word.begin > 0 && is_word_part(text[word.begin - 1]))
        word.begin--;
    while (is_word_part(text[word.end]))
        word.end++;
    uint32_t length = MIN(word.begin, LONGEST_CALL);
    bool is_quoted = length && text[word.begin - 1] == '"';

    g_autoptr(GRegex) pattern = g_regex_new(CALL_PATTERN, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) call = NULL;
    g_autoptr(GPtrArray) names = annotations_at(view->pass, ANNOTATION_NAME, word);
    g_autoptr(GHashTable) offered = g_hash_table_new(NULL, NULL);
    Completion completion = {view, word, !is_quoted, cJSON_CreateArray(), offered};
    if (g_regex_match_full(pattern, text + word.begin - length, length, 0, 0, &call, NULL)) {
        g_autofree char *program = g_match_info_fetch(call, 1);
        offer_built(&completion, program);
    } else if (!is_quoted || !names->len) {
        return completion.items;
    }
    if (!completion.items->child)
        offer_built(&completion, NULL);
    if (!completion.items->child)
        offer_all(&completion);
    return completion.items;
}
