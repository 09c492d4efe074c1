// Builds the model's Call from a record. Each argument becomes a value by the shape of its role.
#include "replay/calls.h"

#include "api/info.h"

#include <string.h>
#include <xxhash.h>

static guint hash_text(const void *key)
{
    const Slice *slice = key;
    return XXH3_64bits(slice->text, slice->length);
}

static gboolean same_text(const void *first, const void *second)
{
    const Slice *a = first, *b = second;
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

CallBuilder call_builder_begin(Arena *arena)
{
    return (CallBuilder){arena, g_hash_table_new(hash_text, same_text),
                         g_array_new(FALSE, FALSE, sizeof(Value)), g_array_new(FALSE, FALSE, sizeof(Text *))};
}

void call_builder_end(CallBuilder *builder)
{
    g_hash_table_unref(builder->texts);
    g_array_unref(builder->items);
    g_array_unref(builder->item_texts);
}

static const Text *keep_text(CallBuilder *builder, Slice slice)
{
    const Text *text = g_hash_table_lookup(builder->texts, &slice);
    if (text)
        return text;
    slice.text = arena_strndup(builder->arena, slice.text, slice.length);
    text = text_of_bytes(builder->arena, slice.text, slice.length);
    g_hash_table_insert(builder->texts, arena_copy(builder->arena, &slice, sizeof slice), (Text *)text);
    return text;
}

// Only an answer of up to a word is recorded.
static Value query_answer(Handles *handles, const TraceCall *recorded, uint64_t word)
{
    const InfoQuery *query = info_find((int64_t)trace_value(recorded, ROLE_INFO_NAME));
    if (!query || recorded->outcome.status != 0)
        return (Value){VALUE_UNKNOWN};
    bool is_word = info_handle(query) || query->class == INFO_POINTER || strcmp(query->type, "size_t") == 0;
    if (trace_item(recorded, ROLE_INFO_SIZE_OUT, 0) != (is_word ? handles->pointer_size : query->size))
        return (Value){VALUE_UNKNOWN};
    if (info_handle(query) && word)
        return value_of_object(handles_find_or_adopt(handles, info_handle(query), word));
    return value_of_int(strcmp(query->type, "cl_int") == 0 ? (int32_t)word : (int64_t)word);
}

static Value item_value(Handles *handles, const TraceCall *recorded, ApiRole role, uint32_t index,
                        uint64_t word)
{
    switch (api_roles[role].shape) {
    case SHAPE_HANDLES:
        return handles_value(handles, recorded, api_roles[role].handle, word);
    case SHAPE_ARG_VALUE:
        return handles_arg_value(handles, recorded, word);
    case SHAPE_IMAGE_DESC:
        return index == DESC_BUFFER ? handles_value(handles, recorded, HANDLE_MEM, word)
                                    : value_of_int((int64_t)word);
    case SHAPE_HANDLES_OUT:
        return (Value){VALUE_UNKNOWN};
    case SHAPE_BYTES_OUT:
        return query_answer(handles, recorded, word);
    default:
        return value_of_int((int64_t)word);
    }
}

// The model makes an object for each item. Platforms and devices are listed again and again, and get theirs
// from the facts.
static uint32_t made_count(const TraceCall *recorded, const TraceArgument *given)
{
    uint32_t count = 0;
    while (recorded->function->action != ACTION_LIST && count < given->count && given->items[count])
        count++;
    return count;
}

static void build_items(CallBuilder *builder, Handles *handles, const TraceCall *recorded, int index,
                        Argument *argument)
{
    ApiRole role = recorded->function->roles[index];
    const TraceArgument *given = &recorded->arguments[index];
    argument->item_count =
        api_roles[role].shape == SHAPE_HANDLES_OUT ? made_count(recorded, given) : given->count;
    for (uint32_t i = 0; i < argument->item_count; i++) {
        argument->items[i] = item_value(handles, recorded, role, i, given->items[i]);
        if (argument->texts)
            argument->texts[i] = given->items[i] ? keep_text(builder, given->texts[i]) : NULL;
    }
}

static void make_room(CallBuilder *builder, const TraceCall *recorded)
{
    guint total = API_MAX_PARAMS;
    for (int i = 0; recorded->function->roles[i]; i++)
        total += recorded->arguments[i].count;
    if (total > builder->items->len) {
        g_array_set_size(builder->items, total);
        g_array_set_size(builder->item_texts, total);
    }
}

void call_build(CallBuilder *builder, Handles *handles, const TraceCall *recorded, Call *call)
{
    const ApiFunction *function = call->function = recorded->function;
    call->is_live = true;
    call->pointer_size = handles->pointer_size;
    call->status = recorded->outcome.returned ? recorded->outcome.status : STATUS_NO_RETURN;
    call->result =
        function->result == RESULT_POINTER ? value_of_int((int64_t)recorded->result) : (Value){VALUE_UNKNOWN};
    call->arguments[0] = (Argument){0};

    make_room(builder, recorded);
    for (size_t i = 0, used = 0; function->roles[i]; i++) {
        const ApiRoleInfo *role = &api_roles[function->roles[i]];
        const TraceArgument *given = &recorded->arguments[i];
        Argument *argument = &call->arguments[i];
        *argument =
            (Argument){.span = call->site->span, .items = &g_array_index(builder->items, Value, used)};
        if (given->is_ignored)
            argument->value = (Value){VALUE_UNKNOWN};
        else if (role->shape == SHAPE_HANDLE)
            argument->value = handles_value(handles, recorded, role->handle, given->value);
        else if (role->shape == SHAPE_HOST || role->shape == SHAPE_ARG_VALUE)
            argument->value = handles_pointer_value(handles, function->roles[i], given->value);
        else if (function->roles[i] != ROLE_OTHER)
            argument->value = value_of_int((int64_t)given->value);
        if (shape_is_text(role->shape)) {
            argument->texts = &g_array_index(builder->item_texts, const Text *, used);
            argument->texts[0] = NULL;
        }
        if (given->count)
            build_items(builder, handles, recorded, (int)i, argument);
        used += MAX(given->count, 1);
    }
}

void call_bind_results(Handles *handles, const TraceCall *recorded, const Call *call)
{
    const ApiFunction *function = call->function;
    HandleKind kind = api_result_handle(function);
    // A failed link gives a program for its log, and PoCL gives a context even where it found no device.
    if (call->status != 0 && kind && recorded->result)
        handles_bind(handles, recorded->result, model_foreign(handles->model, kind, NULL), recorded->outcome);
    if (call->status != 0)
        return;
    if (kind)
        handles_bind(handles, recorded->result, call->result.object, recorded->outcome);
    for (int i = 0; function->roles[i]; i++) {
        const Argument *argument = &call->arguments[i];
        for (uint32_t item = 0;
             item < argument->item_count && api_roles[function->roles[i]].shape == SHAPE_HANDLES_OUT; item++)
            handles_bind(handles, recorded->arguments[i].items[item], argument->items[item].object,
                         recorded->outcome);
    }
}
