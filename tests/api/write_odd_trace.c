// Writes a trace to standard output in which every parameter of every function takes each odd value in turn.
// Each such call has a process of its own, between calls that make an object of each kind and that use them.
#include "trace/writer.h"

#include <CL/cl.h>
#include <string.h>

enum { ADDRESS = 0x10000, FIRST_HANDLE = 0x500, NEW_HANDLE = 0x600, NO_PARAMETER = -1 };

typedef struct {
    uint64_t value, item;
    bool has_items;
} Odd;

static const Odd odd_values[] = {
    {0},                         // null, or zero
    {UINT64_MAX},                // negative, or a pointer that cannot be read
    {INT64_MAX},                 // overflows, or a handle that nothing made
    {ADDRESS, 0, true},          // leads to zeros
    {ADDRESS, UINT64_MAX, true}, // leads to negative numbers
    {ADDRESS, (uint64_t)INT64_MIN, true},
};

static Odd usual_value(ApiRole role)
{
    const ApiRoleInfo *info = &api_roles[role];
    if (info->shape == SHAPE_HANDLE)
        return (Odd){FIRST_HANDLE + info->handle};
    if (role == ROLE_ARG_INDEX)
        return (Odd){0};
    if (role == ROLE_ARG_VALUE || role == ROLE_ARG_SIZE)
        return (Odd){sizeof(uint64_t), FIRST_HANDLE + HANDLE_MEM, true};
    if (info->shape == SHAPE_SCALAR)
        return (Odd){1};
    return (Odd){ADDRESS, info->handle ? FIRST_HANDLE + info->handle : 1, true};
}

static unsigned item_count(ApiRole role)
{
    ApiShape shape = api_roles[role].shape;
    if (shape == SHAPE_IMAGE_DESC)
        return DESC_ITEM_COUNT;
    return shape >= SHAPE_TRIPLE && shape <= SHAPE_IMAGE_FORMAT ? 3 : 1;
}

static uint8_t *put_argument(uint8_t *end, ApiRole role, Odd odd, GArray *answers)
{
    Layout layout = layout_of(role);
    end = varint_put(end, odd.value);
    if (layout == LAYOUT_IGNORED || layout == LAYOUT_VALUE)
        return end;
    unsigned count = odd.has_items ? item_count(role) : 0;
    end = varint_put(end, count);
    const char *text = role == ROLE_SOURCES ? "kernel void k(global int *a) { a[get_global_id(0)]++; }"
                       : role == ROLE_NAME  ? "k"
                                            : "";
    for (unsigned i = 0; i < count; i++) {
        if (layout == LAYOUT_ANSWERS)
            g_array_append_val(answers, odd.item);
        else
            end = varint_put(end, odd.item);
        if (layout == LAYOUT_TEXTS)
            end = mempcpy(varint_put(end, strlen(text)), text, strlen(text));
    }
    return end;
}

static void write_call(TraceWriter *writer, ApiId id, int status, int odd_index, Odd odd)
{
    const ApiFunction *function = &api_functions[id];
    uint8_t bytes[2048] = {RECORD_CALL};
    uint8_t *end = mempcpy(bytes + 1, &(CallOutcome){status, 1}, sizeof(CallOutcome));
    end = varint_put(varint_put(end, id), 0);
    g_autoptr(GArray) answers = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    uint64_t result = status ? 0 : (odd_index == NO_PARAMETER ? FIRST_HANDLE : NEW_HANDLE) + function->result;
    for (int i = __builtin_popcount(answers_of(function)); i > 0; i--)
        g_array_append_val(answers, result);
    for (int i = 0; function->roles[i]; i++)
        end = put_argument(end, function->roles[i], i == odd_index ? odd : usual_value(function->roles[i]),
                           answers);
    if (answers->len)
        end = mempcpy(end, answers->data, answers->len * sizeof(uint64_t));
    trace_write_encoded(writer, bytes, end - bytes);
}

static void write_process(TraceWriter *writer, ApiId id, int status, int index, Odd odd)
{
    static const ApiId before[] = {
        API_clCreateContext,           API_clCreateCommandQueue, API_clCreateBuffer,
        API_clCreateProgramWithSource, API_clBuildProgram,       API_clCreateKernel,
        API_clCreateSampler,           API_clCreateUserEvent,    API_clSetKernelArg};
    static const ApiId after[] = {API_clEnqueueNDRangeKernel, API_clEnqueueReadBuffer, API_clFinish};
    trace_write_process(writer, &(TraceProcess){1, {ENDING_EXIT}, .pointer_size = sizeof(uint64_t)});
    trace_write_stack(writer, &(TraceStack){true, 1, {{{"app", 3}, {"main", 4}, 1, {"/main.c", 7}, id + 1}}});
    for (size_t i = 0; i < G_N_ELEMENTS(before); i++)
        write_call(writer, before[i], CL_SUCCESS, NO_PARAMETER, odd);
    write_call(writer, id, status, index, odd);
    for (size_t i = 0; i < G_N_ELEMENTS(after); i++)
        write_call(writer, after[i], CL_SUCCESS, NO_PARAMETER, odd);
}

int main(void)
{
    TraceWriter writer = trace_write_begin(stdout, &(TraceRun){{"app", 3}, {ENDING_EXIT}});
    for (ApiId id = 0; id < API_FUNCTION_COUNT; id++) {
        for (int index = 0; api_functions[id].roles[index]; index++) {
            for (const Odd *odd = odd_values; odd < odd_values + G_N_ELEMENTS(odd_values); odd++) {
                write_process(&writer, id, CL_SUCCESS, index, *odd);
                write_process(&writer, id, CL_INVALID_VALUE, index, *odd);
            }
        }
        // A driver may give any code for any call.
        for (int status = CL_DEVICE_NOT_FOUND; status >= CL_MAX_SIZE_RESTRICTION_EXCEEDED; status--)
            write_process(&writer, id, status, 0, odd_values[0]);
    }
    trace_write_end(&writer);
    return fclose(stdout) != 0;
}
