// One table names the constants of every role.
#include "replay/export/constants.h"

#include "api/info.h"
#include "rules/arguments/channels.h"

#include <CL/cl_gl.h>
#include <inttypes.h>

typedef struct {
    ApiRole role;
    bool is_bit;
    uint64_t value;
    const char *name;
} Constant;

#define BIT(role, name) {ROLE_##role, true, name, #name}
#define VALUE(role, name) {ROLE_##role, false, name, #name}

// Whole values come before the bits of their role.
static const Constant constants[] = {
    BIT(MEM_FLAGS, CL_MEM_READ_WRITE),
    BIT(MEM_FLAGS, CL_MEM_WRITE_ONLY),
    BIT(MEM_FLAGS, CL_MEM_READ_ONLY),
    BIT(MEM_FLAGS, CL_MEM_USE_HOST_PTR),
    BIT(MEM_FLAGS, CL_MEM_ALLOC_HOST_PTR),
    BIT(MEM_FLAGS, CL_MEM_COPY_HOST_PTR),
    BIT(MEM_FLAGS, CL_MEM_HOST_WRITE_ONLY),
    BIT(MEM_FLAGS, CL_MEM_HOST_READ_ONLY),
    BIT(MEM_FLAGS, CL_MEM_HOST_NO_ACCESS),
    BIT(MEM_FLAGS, CL_MEM_SVM_FINE_GRAIN_BUFFER),
    BIT(MEM_FLAGS, CL_MEM_SVM_ATOMICS),
    BIT(MEM_FLAGS, CL_MEM_KERNEL_READ_AND_WRITE),
    BIT(MAP_FLAGS, CL_MAP_READ),
    BIT(MAP_FLAGS, CL_MAP_WRITE),
    BIT(MAP_FLAGS, CL_MAP_WRITE_INVALIDATE_REGION),
    BIT(MIGRATION_FLAGS, CL_MIGRATE_MEM_OBJECT_HOST),
    BIT(MIGRATION_FLAGS, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED),
    BIT(QUEUE_FLAGS, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
    BIT(QUEUE_FLAGS, CL_QUEUE_PROFILING_ENABLE),
    BIT(QUEUE_FLAGS, CL_QUEUE_ON_DEVICE),
    BIT(QUEUE_FLAGS, CL_QUEUE_ON_DEVICE_DEFAULT),
    VALUE(DEVICE_TYPE, CL_DEVICE_TYPE_ALL),
    BIT(DEVICE_TYPE, CL_DEVICE_TYPE_DEFAULT),
    BIT(DEVICE_TYPE, CL_DEVICE_TYPE_CPU),
    BIT(DEVICE_TYPE, CL_DEVICE_TYPE_GPU),
    BIT(DEVICE_TYPE, CL_DEVICE_TYPE_ACCELERATOR),
    BIT(DEVICE_TYPE, CL_DEVICE_TYPE_CUSTOM),
    VALUE(BLOCKING, CL_FALSE),
    VALUE(BLOCKING, CL_TRUE),
    VALUE(EXECUTION_STATUS, CL_COMPLETE),
    VALUE(EXECUTION_STATUS, CL_RUNNING),
    VALUE(EXECUTION_STATUS, CL_SUBMITTED),
    VALUE(EXECUTION_STATUS, CL_QUEUED),
    VALUE(IMAGE_DESC, CL_MEM_OBJECT_IMAGE1D),
    VALUE(IMAGE_DESC, CL_MEM_OBJECT_IMAGE1D_ARRAY),
    VALUE(IMAGE_DESC, CL_MEM_OBJECT_IMAGE1D_BUFFER),
    VALUE(IMAGE_DESC, CL_MEM_OBJECT_IMAGE2D),
    VALUE(IMAGE_DESC, CL_MEM_OBJECT_IMAGE2D_ARRAY),
    VALUE(IMAGE_DESC, CL_MEM_OBJECT_IMAGE3D),
    // Other keys are the names of queries too.
    VALUE(PROPERTIES, CL_CONTEXT_PLATFORM),
    VALUE(PROPERTIES, CL_CONTEXT_INTEROP_USER_SYNC),
    VALUE(PROPERTIES, CL_GL_CONTEXT_KHR),
    VALUE(PROPERTIES, CL_EGL_DISPLAY_KHR),
    VALUE(PROPERTIES, CL_GLX_DISPLAY_KHR),
    VALUE(PROPERTIES, CL_DEVICE_PARTITION_EQUALLY),
    VALUE(PROPERTIES, CL_DEVICE_PARTITION_BY_COUNTS),
    VALUE(PROPERTIES, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN),
};

void append_constant(GString *text, ApiRole role, uint64_t value)
{
    const InfoQuery *query =
        role == ROLE_INFO_NAME || role == ROLE_PROPERTIES ? info_find((int64_t)value) : NULL;
    if (query) {
        g_string_append(text, query->name);
        return;
    }
    size_t start = text->len;
    for (const Constant *constant = constants; constant < constants + G_N_ELEMENTS(constants); constant++) {
        if (constant->role != role ||
            !(constant->is_bit ? value & constant->value : value == constant->value))
            continue;
        g_string_append(g_string_append(text, text->len > start ? " | " : ""), constant->name);
        value &= ~constant->value;
        if (!value)
            return;
    }
    if (role == ROLE_EXECUTION_STATUS || !value)
        g_string_append_printf(text, "%d", (int)value);
    else
        g_string_append_printf(text, "%s0x%" PRIx64, text->len > start ? " | " : "", value);
}

void append_properties(GString *text, const uint64_t *items, uint32_t count)
{
    for (uint32_t i = 0; i + 1 < count; i += 2) {
        append_constant(g_string_append(text, i ? ", " : ""), ROLE_PROPERTIES, items[i]);
        append_constant(g_string_append(text, ": "),
                        items[i] == CL_QUEUE_PROPERTIES ? ROLE_QUEUE_FLAGS : ROLE_NONE, items[i + 1]);
    }
}

void append_image_format(GString *text, uint64_t order, uint64_t type)
{
    if (channel_order(order) && channel_type(type))
        g_string_append_printf(text, "%s, %s", channel_order(order)->name, channel_type(type)->name);
    else
        g_string_append_printf(text, "0x%" PRIx64 ", 0x%" PRIx64, order, type);
}
