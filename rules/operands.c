// Walks a call's arguments by the shapes of their roles.
#include "rules/operands.h"

const Operand *next_operand(Operands *walk)
{
    for (const uint8_t *roles = walk->call->function->roles; roles[walk->index];
         walk->index++, walk->item = 0) {
        const ApiRoleInfo *role = &api_roles[roles[walk->index]];
        const Argument *argument = &walk->call->arguments[walk->index];
        bool is_list = role->shape == SHAPE_HANDLES || role->shape == SHAPE_ARG_VALUE;
        uint32_t count = is_list ? argument->item_count : role->shape == SHAPE_HANDLE;
        if (walk->item < count) {
            walk->operand =
                (Operand){argument, is_list ? argument->items[walk->item] : argument->value, role->handle};
            walk->item++;
            return &walk->operand;
        }
    }
    return NULL;
}

const Operand *next_handle(Operands *walk)
{
    for (const Operand *operand; (operand = next_operand(walk));) {
        const Object *object = value_object(operand->value);
        if (object && (!operand->wanted || object->kind == operand->wanted))
            return operand;
    }
    return NULL;
}
