// Reads a query from a call, or from its code.
#include "rules/api/info_call.h"

#include "query/syntax.h"

bool info_call(const Call *call, InfoCall *info)
{
    if (call->function->action != ACTION_QUERY)
        return false;
    *info = (InfoCall){info_find((int64_t)call_bits(call, ROLE_INFO_NAME)),
                       call_argument(call, ROLE_INFO_SIZE), call_argument(call, ROLE_INFO_VALUE)};
    if (!info->query || !info->value)
        return false;
    info->pointer_size = call_pointer_size(call);
    info->element_size = info_size(info->query, info->pointer_size);
    info->element = value_element(info->value->value);
    return !value_is_null(info->value->value);
}

const InfoQuery *written_query(const IrNode *node)
{
    int64_t name;
    return literal_value(api_argument(node, ROLE_INFO_NAME), &name) ? info_find(name) : NULL;
}

Number query_answer_size(const Call *call)
{
    return value_number(argument_item(call_argument(call, ROLE_INFO_SIZE_OUT), 0));
}

bool query_lacks_room(const Call *call)
{
    return !value_is_null(call_value(call, ROLE_INFO_VALUE)) &&
           number_exceeds(query_answer_size(call), call_number(call, ROLE_INFO_SIZE));
}
