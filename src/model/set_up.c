// Tells when set-up is done again from the same ingredients, by a hash of those.
#include "model/state.h"

typedef struct {
    uint64_t place, ingredients;
    uint32_t repetitions;
    Object *result;
} SetUp;

uint64_t value_hash(Value value)
{
    if (value_object(value))
        return value.object->ingredients;
    if ((value.kind != VALUE_INT && value.kind != VALUE_POINTER) || number_is_unknown(value.number))
        return 0;
    uint64_t hash = hash_mix(hash_mix(1, value.number.constant), GPOINTER_TO_SIZE(value.number.sum));
    return value_block(value) ? hash_mix(hash_mix(hash, GPOINTER_TO_SIZE(value.block)), value.block->writes)
                              : hash;
}

// Zero stands for unknown, and stays so.
static uint64_t combine(uint64_t hash, uint64_t part)
{
    return hash && part ? hash_mix(hash, part) : 0;
}

static uint64_t text_hash(const Text *text)
{
    uint64_t hash = text != NULL;
    for (uint32_t i = 0; hash && i < text->count; i++) {
        const TextPiece *piece = &text->pieces[i];
        if (piece->kind == PIECE_BYTES) {
            g_autoptr(GBytes) bytes = g_bytes_new_static(piece->bytes, piece->length);
            hash = hash_mix(hash, g_bytes_hash(bytes));
        } else {
            hash = combine(hash, piece->kind == PIECE_FILE ? text_hash(piece->path) : 0);
        }
    }
    return hash;
}

// Where the text is unknown, the same memory with no write to it still holds the same text.
static uint64_t string_hash(Value pointer, const Text *text)
{
    uint64_t hash = text_hash(text);
    bool is_steady = value_is_null(pointer) || (value_block(pointer) && !pointer.block->has_escaped);
    return hash || !is_steady ? hash : value_hash(pointer);
}

static uint64_t argument_hash(const Argument *argument, ApiRole role)
{
    ApiShape shape = api_roles[role].shape;
    if (role == ROLE_CALLBACK || role == ROLE_USER_DATA || role == ROLE_COUNT ||
        role == ROLE_SOURCE_LENGTHS || shape >= SHAPE_HANDLES_OUT || value_is_null(argument->value))
        return 1;
    if (shape == SHAPE_STRING)
        return string_hash(argument->value, argument->texts ? argument->texts[0] : NULL);
    if (shape == SHAPE_SCALAR || shape == SHAPE_HANDLE)
        return value_hash(argument->value);
    uint64_t hash = argument->item_count > 0;
    for (uint32_t i = 0; i < argument->item_count; i++)
        hash = combine(hash, shape == SHAPE_STRINGS && argument->texts
                                 ? string_hash(argument->items[i], argument->texts[i])
                                 : value_hash(argument->items[i]));
    return hash;
}

// Binaries and linked programs come through arguments that are not looked into.
static bool is_set_up(const ApiFunction *function)
{
    return function->result == RESULT_CONTEXT || function->result == RESULT_QUEUE ||
           function->action == ACTION_LIST || function->id == API_clCreateProgramWithSource ||
           function->id == API_clBuildProgram;
}

uint64_t call_ingredients(const Call *call)
{
    uint64_t hash = is_set_up(call->function) ? hash_mix(1, call->function->id) : 0;
    for (int i = 0; hash && call->function->roles[i]; i++)
        hash = combine(hash, argument_hash(&call->arguments[i], call->function->roles[i]));
    return hash;
}

// As a cache does, whose look-up we could not follow.
static bool keeps_kernel_of(const Model *model, const Object *program)
{
    for (const GList *link = model->objects.head; link && program->dependents && !model->is_live;
         link = link->next) {
        const Object *kernel = link->data;
        if (kernel->kind == HANDLE_KERNEL && kernel->owner == program && kernel->has_escaped)
            return true;
    }
    return false;
}

static uint32_t repetitions(const Model *model, const SetUp *last, const Call *call, uint64_t ingredients)
{
    if (!last || !ingredients || last->ingredients != ingredients)
        return 0;
    const Object *result = last->result;
    bool is_dropped =
        result == call_handle(call, ROLE_PROGRAM) || result->is_lost || object_is_released(result);
    return is_dropped && !(result && keeps_kernel_of(model, result)) ? last->repetitions + 1 : 0;
}

uint32_t model_repetitions(const Model *model, const Call *call)
{
    return repetitions(model, g_hash_table_lookup(model->set_ups, &call->site->place), call,
                       call_ingredients(call));
}

void set_up_apply(Model *model, const Call *call)
{
    if (!is_set_up(call->function))
        return;
    Object *result =
        call->function->action == ACTION_BUILD ? call_handle(call, ROLE_PROGRAM) : value_object(call->result);
    if (!result)
        return;
    SetUp *last = g_hash_table_lookup(model->set_ups, &call->site->place);
    if (!last) {
        last = ARENA_NEW(&model->arena, SetUp);
        last->place = call->site->place;
        g_hash_table_add(model->set_ups, last);
    }
    uint64_t ingredients = call_ingredients(call);
    Object *earlier = last->result;
    *last =
        (SetUp){last->place, ingredients, repetitions(model, last, call, ingredients), object_pin(result)};
    object_unpin(earlier);
}
