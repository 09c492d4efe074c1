// Conditions that the arguments show by themselves: null pointers, lists against their counts, and constants.
#include "api/info.h"
#include "query/syntax.h"
#include "rules/api/conditions/checks.h"
#include "rules/phrases.h"

#include <CL/cl.h>

// The names of queries and modes begin at the first, and those of extensions at the second.
enum { FIRST_NAME = CL_PLATFORM_PROFILE, FIRST_EXTENSION_NAME = 0x2000 };

Value given(const Question *q, ApiRole role)
{
    const Argument *argument = call_argument(q->call, role);
    bool is_supposed = argument && q->call->through_bindings && !q->call->is_live && !argument->node &&
                       value_is_null(argument->value);
    return !argument || is_supposed ? (Value){VALUE_UNKNOWN} : argument->value;
}

Number given_number(const Question *q, ApiRole role)
{
    return value_number(given(q, role));
}

Number given_item(const Question *q, ApiRole role, uint32_t index)
{
    return value_number(argument_item(call_argument(q->call, role), index));
}

static const char *noun_of(ApiRole role)
{
    static const char *const nouns[ROLE_LIMIT] = {
        [ROLE_ADDRESSING] = "addressing mode",
        [ROLE_BINARIES] = "list of binaries",
        [ROLE_BINARY_LENGTHS] = "list of lengths",
        [ROLE_BUFFER_REGION] = "region",
        [ROLE_CALLBACK] = "callback",
        [ROLE_COUNT] = "count",
        [ROLE_DEVICE_COUNT] = "count",
        [ROLE_DEVICE_TYPE] = "device type",
        [ROLE_DEVICES] = "list of devices",
        [ROLE_DST_HOST] = "host pointer",
        [ROLE_DST_ORIGIN] = "destination's origin",
        [ROLE_EXECUTION_STATUS] = "status",
        [ROLE_FILTER] = "filter mode",
        [ROLE_GLOBAL_SIZE] = "global size",
        [ROLE_IMAGE_DESC] = "description",
        [ROLE_IMAGE_FORMAT] = "format",
        [ROLE_INFO_NAME] = "name",
        [ROLE_MAPPED_PTR] = "mapped pointer",
        [ROLE_NAME] = "name",
        [ROLE_ORIGIN] = "origin",
        [ROLE_PATTERN] = "pattern",
        [ROLE_REGION] = "region",
        [ROLE_ROW_PITCH_OUT] = "pointer for the row pitch",
        [ROLE_SIZE] = "size",
        [ROLE_SLICE_PITCH_OUT] = "pointer for the slice pitch",
        [ROLE_SOURCES] = "list of sources",
        [ROLE_SRC_HOST] = "host pointer",
        [ROLE_SRC_ORIGIN] = "source's origin",
        [ROLE_SVM_PTR] = "SVM pointer",
    };
    return api_roles[role].shape == SHAPE_HANDLE ? api_handles[api_roles[role].handle].noun : nouns[role];
}

static const char *phrase_at(const Question *q, int index)
{
    const char *noun = noun_of(q->call->function->roles[index]);
    if (q->call->through_bindings) // whose parameters are others
        return noun ? SAY("its %s", noun) : "an argument";
    return noun ? SAY("its %s, argument %d,", noun, index + 1) : SAY("argument %d", index + 1);
}

// "argument 3", or "its region, argument 3,".
static const char *argument_phrase(const Question *q, ApiRole role)
{
    return phrase_at(q, api_param_index(q->call->function, role));
}

const char *number_phrase(const Question *q, Number number)
{
    const char *text = number_text(q->ctx->arena, number);
    return text ? text : "an unknown number";
}

static bool is_positive(const Question *q, ApiRole role)
{
    return must(q->ctx, number_less(number_of(0), given_number(q, role)));
}

static bool is_list(const Question *q, ApiRole role)
{
    return value_is_list(given(q, role)) || addressed(call_argument(q->call, role)->node);
}

// Whether a variable is null on some path is for `null-handle`.
const char *null_handle(const Question *q)
{
    const Call *call = q->call;
    const Argument *argument = call_argument(call, q->role);
    const char *noun = api_handles[api_roles[q->role].handle].noun;
    for (uint32_t i = 0; i < argument->item_count; i++)
        if (value_is_null(argument->items[i]) &&
            (call->is_live || holds_node(argument->node, argument->items[i].origin)))
            return SAY("%s %u of its list is NULL", noun, i);
    bool is_optional = q->role == ROLE_DEVICE && call_argument(call, ROLE_KERNEL);
    if (api_roles[q->role].shape != SHAPE_HANDLE || is_optional || !value_is_null(argument->value) ||
        !(call->is_live || is_zero(argument->node)))
        return NULL;
    return null_argument(q);
}

const char *null_argument(const Question *q)
{
    return value_is_null(given(q, q->role)) ? SAY("%s is NULL", argument_phrase(q, q->role)) : NULL;
}

const char *zero_argument(const Question *q)
{
    return value_is_null(given(q, q->role)) ? SAY("%s is 0", argument_phrase(q, q->role)) : NULL;
}

const char *null_item(const Question *q)
{
    const Argument *list = call_argument(q->call, q->role);
    for (uint32_t i = 0; i < list->item_count; i++)
        if (value_is_null(list->items[i]))
            return SAY("entry %u of its %s is %s", i, noun_of(q->role),
                       q->role == ROLE_SOURCES || q->role == ROLE_BINARIES ? "NULL" : "0");
    return null_argument(q);
}

const char *null_output(const Question *q)
{
    for (int i = 0; q->call->function->roles[i]; i++)
        if (q->call->function->roles[i] == q->role && value_is_null(q->call->arguments[i].value))
            return SAY("%s is NULL", phrase_at(q, i));
    return NULL;
}

// The list of a function that fills one stands after its count.
static ApiRole list_role(const Question *q)
{
    const ApiFunction *function = q->call->function;
    return api_roles[q->role].count ? q->role : function->roles[api_param_index(function, ROLE_COUNT) + 1];
}

const char *no_output(const Question *q)
{
    return value_is_null(given(q, q->role)) && value_is_null(given(q, list_role(q)))
               ? "both of its outputs are NULL"
               : NULL;
}

const char *list_without_count(const Question *q)
{
    ApiRole count = api_roles[q->role].count ? api_roles[q->role].count : q->role;
    return value_is_null(given(q, count)) && is_list(q, list_role(q))
               ? SAY("%s is given, but its count is 0", argument_phrase(q, list_role(q)))
               : NULL;
}

static const char *null_against(const Question *q, ApiRole amount)
{
    return value_is_null(given(q, q->role)) && is_positive(q, amount)
               ? SAY("%s is NULL, but its %s is %s", argument_phrase(q, q->role),
                     amount == ROLE_SIZE ? "size" : "count", number_phrase(q, given_number(q, amount)))
               : NULL;
}

const char *count_without_list(const Question *q)
{
    return null_against(q, api_roles[q->role].count);
}

const char *data_missing(const Question *q)
{
    return null_against(q, call_argument(q->call, ROLE_SIZE) ? ROLE_SIZE : ROLE_COUNT);
}

const char *data_without_callback(const Question *q)
{
    return value_is_null(given(q, ROLE_CALLBACK)) && value_is_address(given(q, ROLE_USER_DATA))
               ? "it has user data, but no callback"
               : NULL;
}

static const char *pointer_against(const Question *q, ApiRole amount)
{
    if (value_is_null(given(q, amount)) && is_list(q, q->role))
        return SAY("%s is given, but %s is 0", argument_phrase(q, q->role), argument_phrase(q, amount));
    return null_against(q, amount);
}

const char *native_arguments_disagree(const Question *q)
{
    const char *detail = pointer_against(q, ROLE_SIZE);
    return detail ? detail : null_against(q, ROLE_COUNT);
}

const char *native_places_disagree(const Question *q)
{
    return pointer_against(q, ROLE_COUNT);
}

static const char *constant_phrase(const Question *q, Number value)
{
    if (value.sum)
        return SAY("%s is none of the values that it takes", argument_phrase(q, q->role));
    const IrNode *origin = given(q, q->role).origin;
    const char *written = origin && origin->kind == IR_INT ? span_text(q->ctx, origin->span) : "";
    bool is_named = g_regex_match_simple("^CLK?_\\w+$", written, 0, 0);
    return SAY("%s is %s", argument_phrase(q, q->role),
               is_named                       ? written
               : value.constant >= FIRST_NAME ? SAY("0x%" PRIX64, value.constant)
                                              : SAY("%" PRId64, value.constant));
}

static bool is_outside(const Question *q, Number value, int64_t first, int64_t last)
{
    return must(q->ctx, number_or(number_less(value, number_of(first)), number_less(number_of(last), value)));
}

// A vendor's name under `#ifdef` is 1 in the configuration that we make up to reach that code.
static bool may_be_switch(Number name)
{
    return number_is(name, 1);
}

// An extension may add any mode of its own.
bool is_other_name(const Question *q, Number value, int64_t first, int64_t last)
{
    Interval possible = number_interval(value, NULL);
    return possible.high < FIRST_EXTENSION_NAME && !(first >= FIRST_NAME && may_be_switch(value)) &&
           is_outside(q, value, first, last);
}

static const char *unless_among(const Question *q, int64_t first, int64_t last)
{
    Number value = given_number(q, q->role);
    return is_other_name(q, value, first, last) ? constant_phrase(q, value) : NULL;
}

const char *bad_device_type(const Question *q)
{
    int64_t type;
    bool is_bad = value_constant(given(q, q->role), &type) && !(type & (2 * CL_DEVICE_TYPE_CUSTOM - 1));
    return is_bad ? constant_phrase(q, number_of(type)) : NULL;
}

const char *bad_query(const Question *q)
{
    int64_t name;
    if (!value_constant(given(q, ROLE_INFO_NAME), &name))
        return NULL;
    const InfoQuery *query = info_find(name);
    if (query && query->function != q->call->function->id)
        return SAY("%s is a query of %s", query->name, api_functions[query->function].name);
    return name < FIRST_NAME && !may_be_switch(number_of(name))
               ? constant_phrase(&(Question){q->ctx, q->call, ROLE_INFO_NAME}, number_of(name))
               : NULL;
}

const char *bad_create_type(const Question *q)
{
    return unless_among(q, CL_BUFFER_CREATE_TYPE_REGION, CL_BUFFER_CREATE_TYPE_REGION);
}

const char *bad_image_type(const Question *q)
{
    if (q->role == ROLE_IMAGE_TYPE)
        return unless_among(q, CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE1D_BUFFER);
    Number type = given_item(q, q->role, DESC_TYPE);
    return !type.sum && is_other_name(q, type, CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE1D_BUFFER)
               ? SAY("its image_type is 0x%" PRIX64, type.constant)
               : NULL;
}

const char *bad_normalized(const Question *q)
{
    return unless_among(q, CL_FALSE, CL_TRUE);
}

const char *bad_addressing(const Question *q)
{
    return unless_among(q, CL_ADDRESS_NONE, CL_ADDRESS_MIRRORED_REPEAT);
}

const char *bad_filter(const Question *q)
{
    return unless_among(q, CL_FILTER_NEAREST, CL_FILTER_LINEAR);
}

const char *repeats_unnormalized(const Question *q)
{
    uint64_t mode = value_bits(given(q, q->role));
    return (mode == CL_ADDRESS_REPEAT || mode == CL_ADDRESS_MIRRORED_REPEAT) &&
                   value_is_null(given(q, ROLE_NORMALIZED))
               ? "the mode repeats the image, but coordinates are not normalized"
               : NULL;
}

const char *bad_user_status(const Question *q)
{
    return unless_among(q, INT32_MIN, CL_COMPLETE);
}

const char *bad_callback_status(const Question *q)
{
    return unless_among(q, CL_COMPLETE, CL_SUBMITTED);
}

// Extensions have taken names among those of kernels, but none of a query.
const char *bad_exec_info(const Question *q)
{
    int64_t name;
    return value_constant(given(q, q->role), &name) && !may_be_switch(number_of(name)) &&
                   (name < FIRST_NAME || info_find(name))
               ? constant_phrase(q, number_of(name))
               : NULL;
}

const char *bad_exec_info_size(const Question *q)
{
    uint64_t name = value_bits(given(q, ROLE_INFO_NAME));
    int64_t size;
    if (!value_constant(given(q, q->role), &size))
        return NULL;
    if (name == CL_KERNEL_EXEC_INFO_SVM_PTRS && size % call_pointer_size(q->call))
        return SAY("the size, %s, is no whole number of pointers", bytes_phrase(q->ctx, number_of(size)));
    return name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && size < (int64_t)sizeof(cl_bool)
               ? SAY("a cl_bool is given %s", bytes_phrase(q->ctx, number_of(size)))
               : NULL;
}
