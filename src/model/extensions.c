// An extension's flag or property may give the other arguments of a new memory object any meaning. With
// Xilinx's and Qualcomm's, the host pointer leads to a small descriptor; with imported memory, the size may
// be 0. Those arguments are made unknown here, before any rule sees them.
#include "model/state.h"

#include <CL/cl.h>

// These only say where the memory lies or how it is cached: bit 6 for AMD, 20 for Intel, and 26 and 27 for
// Imagination.
static const uint64_t PLACEMENT_FLAGS = 1 << 6 | 1 << 20 | 1 << 26 | 1 << 27;
// CL_MEM_NO_ACCESS_INTEL and CL_MEM_ACCESS_FLAGS_UNRESTRICTED_INTEL.
static const uint64_t ACCESS_FLAGS = 1 << 24 | 1 << 25;

static void hide(Call *call, ApiRole role)
{
    Argument *argument = (Argument *)call_argument(call, role);
    if (argument) {
        argument->value = (Value){VALUE_UNKNOWN};
        argument->item_count = 0;
    }
}

static bool has_properties(const Call *call)
{
    const Argument *list = call_argument(call, ROLE_PROPERTIES);
    return list && !value_is_null(list->value) && !value_is_null(argument_item(list, 0));
}

// A vendor's header is seldom installed, which leaves its flag unknown.
static bool may_be_descriptor(const Call *call)
{
    int64_t flags;
    const IrType *data = value_element(call_value(call, ROLE_HOST_PTR));
    return !value_constant(call_value(call, ROLE_MEM_FLAGS), &flags) && data && data->kind == TYPE_RECORD;
}

void extensions_hide_arguments(Call *call)
{
    if (call->function->result != RESULT_MEM)
        return;
    uint64_t flags = call_bits(call, ROLE_MEM_FLAGS) & ~(CORE_MEM_FLAGS | PLACEMENT_FLAGS);
    if (flags || has_properties(call) || may_be_descriptor(call)) {
        hide(call, ROLE_HOST_PTR);
        hide(call, ROLE_ROW_PITCH);
        hide(call, ROLE_SLICE_PITCH);
        hide(call, ROLE_IMAGE_DESC);
    }
    if (flags & ACCESS_FLAGS || has_properties(call))
        hide(call, ROLE_MEM_FLAGS);
    if (has_properties(call) && value_is_null(call_value(call, ROLE_SIZE)))
        hide(call, ROLE_SIZE);
}
