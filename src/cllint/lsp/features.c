#include "cllint/lsp/features.h"

static const Feature features[] = {
    {"textDocument/hover", "position", answer_hover},
    {"textDocument/definition", "position", answer_definition},
    {"textDocument/references", "position", answer_references},
    {"textDocument/completion", "position", answer_completion},
    {"textDocument/inlayHint", "range", answer_inlay_hints},
    {"textDocument/codeAction", "range", answer_code_actions},
    {"codeAction/resolve", NULL, resolve_code_action},
};

const Feature *feature_find(const char *method)
{
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++)
        if (g_str_equal(features[i].method, method))
            return &features[i];
    return NULL;
}

bool feature_accepts(const Feature *feature, const cJSON *params)
{
    if (!feature->place)
        return JSON_TEXT(params, "title");
    const cJSON *place = JSON_AT(params, feature->place);
    return JSON_TEXT(params, "textDocument", "uri") &&
           (g_str_equal(feature->place, "range") ? is_range(place) : is_position(place));
}

// A code action that is to be resolved has its document in its data.
const char *request_file(const cJSON *params)
{
    const char *uri = JSON_TEXT(params, "textDocument", "uri");
    return path_of_uri(uri ? uri : JSON_TEXT(params, "data", "uri"));
}

cJSON *feature_answer(const View *view, const cJSON *request)
{
    const Feature *feature = feature_find(JSON_TEXT(request, "method"));
    const cJSON *params = JSON_AT(request, "params");
    Span span = {request_file(params)};
    // An action with nothing to resolve is given back as it came.
    if (!span.file || !view->pass)
        return feature->place ? NULL : cJSON_Duplicate(params, true);
    if (feature->place) {
        const cJSON *place = JSON_AT(params, feature->place);
        Slice text = source_file(view->pass->sources, span.file);
        span.begin = offset_of(text, is_range(place) ? JSON_AT(place, "start") : place, view->editor->unit);
        span.end = offset_of(text, is_range(place) ? JSON_AT(place, "end") : place, view->editor->unit);
    }
    return feature->answer(view, span, params);
}

cJSON *range_json(const View *view, Span span)
{
    TextRange range = text_range_of(view->pass->sources, span, view->editor->unit);
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToObject(object, "start", position_json(range.begin));
    cJSON_AddItemToObject(object, "end", position_json(range.end));
    return object;
}

cJSON *location_json(const View *view, Span span)
{
    g_autofree char *uri = editor_uri(view->editor, span.file);
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "uri", uri);
    cJSON_AddItemToObject(object, "range", range_json(view, span));
    return object;
}
