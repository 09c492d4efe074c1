// The wrappers, and the two ways in. The layer is preloaded, so the program's calls reach its exports
// whatever library has OpenCL. A loader that knows layers also sends it the calls that avoid those: from a
// loader that is linked statically, or from a library that was opened with RTLD_DEEPBIND.
#include "layer/entry.h"

#include "layer/notes.h"
#include "layer/provider.h"

#include <CL/cl_layer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const cl_icd_dispatch *loader_table; // what a loader has put beneath the layer

void **table_entry(const cl_icd_dispatch *table, const ApiFunction *function)
{
    static const uint16_t offsets[] = {
#define FUNCTION(name, ...) offsetof(cl_icd_dispatch, name),
#include "api/functions.def"
#undef FUNCTION
    };
    return (void **)((char *)table + offsets[function->id]);
}

// As the dynamic linker would have, had the layer not defined the name.
static _Noreturn void fail_to_link(const ApiFunction *function)
{
    dprintf(STDERR_FILENO, "symbol lookup error: undefined symbol: %s\n", function->name);
    _exit(127);
}

static Word enter(Intercepted *call, const ApiFunction *function)
{
    if (is_second_pass())
        return call_with(*table_entry(loader_table, function), call->arguments);
    if (!driver)
        provider_adopt_linked(function, call->caller);
    if (!driver && function->id == API_clGetPlatformIDs) // a weak reference has found only the layer's
        return (Word)CL_PLATFORM_NOT_FOUND_KHR;
    if (!loader_table && !(driver && *table_entry(driver, function)))
        fail_to_link(function);
    // Any loader serves the objects of another, but each has its own platforms.
    bool lists_platforms = function->id == API_clGetPlatformIDs;
    return intercept(call, function, lists_platforms ? provider_rival(function, call->caller) : NULL);
}

#define FUNCTION(name, ...)                              \
    static Word wrap_##name(PARAMETERS)                  \
    {                                                    \
        INTERCEPTED(call);                               \
        return enter(&call, &api_functions[API_##name]); \
    }                                                    \
    EXPORTED AnyFunction export_##name __asm__(#name) __attribute__((alias("wrap_" #name)));
#include "api/functions.def"
#undef FUNCTION

// A loader fills the entries that are left NULL from the table below this one.
const cl_icd_dispatch wrappers = {
#define FUNCTION(name, ...) .name = (void *)wrap_##name,
#include "api/functions.def"
#undef FUNCTION
};

EXPORTED cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret)
{
    static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    static const char name[] = "cldiag " CLLINT_VERSION;
    if (param_name == CL_LAYER_API_VERSION)
        return answer_query(&version, sizeof version, param_value_size, param_value, param_value_size_ret);
    if (param_name == CL_LAYER_NAME)
        return answer_query(name, sizeof name, param_value_size, param_value, param_value_size_ret);
    return CL_INVALID_VALUE;
}

static cl_int join_loader(Word loader, cl_uint count, const cl_icd_dispatch *target, cl_uint *count_out,
                          const cl_icd_dispatch **table_out)
{
    if (!notes_folder() || !target || !count_out || !table_out)
        return CL_INVALID_VALUE;
    if (loader_table || !provider_claim(loader)) {
        if (!is_inside_call())
            provider_note_rival(loader);
        return CL_INVALID_VALUE;
    }
    loader_table = target;
    set_driver(target);
    cl_uint known = sizeof wrappers / sizeof(void *);
    *count_out = count < known ? count : known;
    *table_out = &wrappers;
    return CL_SUCCESS;
}

EXPORTED cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                            cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    return join_loader((Word)__builtin_return_address(0), num_entries, target_dispatch, num_entries_ret,
                       layer_dispatch_ret);
}

// Khronos's loader has asked for this form since it learned to unload layers. No property is defined yet.
cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_out,
                                 const cl_icd_dispatch **table_out, const cl_ulong *properties);

EXPORTED cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_out,
                                          const cl_icd_dispatch **table_out, const cl_ulong *properties)
{
    (void)properties;
    return join_loader((Word)__builtin_return_address(0), count, target, count_out, table_out);
}
