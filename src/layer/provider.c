// Finds the provider, and stands in for dlsym, by which many programs find it themselves.
#include "layer/provider.h"

#include "layer/entry.h"
#include "layer/notes.h"
#include "layer/rebind.h"

#include <dlfcn.h>
#include <errno.h>
#include <sched.h>
#include <stdatomic.h>

typedef void *Lookup(void *handle, const char *name);

static Module *_Atomic provider;
static _Atomic bool has_table;

// Sanitizers call dlsym before they can serve any other function, and before any constructor has run.
static Lookup *libc_lookup(void)
{
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.4",
                                           "GLIBC_2.0",  "GLIBC_2.27",  "GLIBC_2.36", "GLIBC_2.2"};
    static Lookup *lookup;
    for (size_t i = 0; !lookup && i < COUNT_OF(versions); i++)
        lookup = dlvsym(RTLD_NEXT, "dlsym", versions[i]);
    return lookup;
}

void *libc_dlsym(void *handle, const char *name)
{
    void *found = libc_lookup()(handle, name);
    if (!found)
        dlerror(); // the failure is not the program's
    return found;
}

static Module *module_at(Word address)
{
    Module *module = NULL;
    return dladdr1((void *)address, &(Dl_info){0}, (void **)&module, RTLD_DL_LINKMAP) ? module : NULL;
}

static bool is_ours(const void *address)
{
    return address && module_at((Word)address) == module_at((Word)&provider);
}

static void *open_module(const Module *module)
{
    return module && module->l_name[0] ? dlopen(module->l_name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

// Looks in the module, and in those that it depends on.
static void *definition_from(const Module *module, const char *name)
{
    void *handle = open_module(module);
    void *found = handle ? libc_dlsym(handle, name) : NULL;
    if (handle)
        dlclose(handle);
    return is_ours(found) ? NULL : found;
}

static void *linked_definition(const char *name, Word caller)
{
    void *found = libc_dlsym(RTLD_NEXT, name);
    return found ? found : definition_from(module_at(caller), name);
}

// The provider stays loaded from now on, since the layer keeps pointers into it.
bool provider_claim(Word address)
{
    Module *module = module_at(address), *earlier = NULL;
    if (!atomic_compare_exchange_strong(&provider, &earlier, module))
        return earlier == module;
    open_module(module);
    rebind_own_calls(module);
    return true;
}

// Threads that come at once fill the table alike. No lock would do: one of them may hold the dynamic
// linker's.
static void adopt(void *definition, bool is_global)
{
    static cl_icd_dispatch table;
    if (driver || !provider_claim((Word)definition))
        return;
    void *handle = is_global ? RTLD_NEXT : open_module(provider);
    for (const ApiFunction *function = api_functions; function < api_functions + API_CORE_COUNT; function++)
        *table_entry(&table, function) = libc_dlsym(handle, function->name);
    if (!atomic_exchange(&has_table, true) && !driver)
        set_driver(&table);
    while (!driver)
        sched_yield();
}

void provider_adopt_linked(const ApiFunction *function, Word caller)
{
    int error = errno;
    void *found =
        provider ? definition_from(provider, function->name) : linked_definition(function->name, caller);
    // A call that was compiled to a jump has left no trace of its module.
    for (const Module *module = module_at((Word)&provider); module && !found; module = module->l_next)
        found = definition_from(module, function->name);
    if (found)
        adopt(found, found == libc_dlsym(RTLD_NEXT, function->name));
    errno = error;
}

void *provider_rival(const ApiFunction *function, Word caller)
{
    int error = errno;
    void *found =
        libc_dlsym(RTLD_NEXT, function->name) ? NULL : definition_from(module_at(caller), function->name);
    errno = error;
    return found && module_at((Word)found) != provider ? found : NULL;
}

void provider_note_rival(Word address)
{
    const Module *module = module_at(address);
    note_missed("calls to %s, the second library from which the program gets OpenCL",
                module && module->l_name[0] ? module->l_name : "its own loader");
}

// These are what a loader asks of a driver.
static bool is_for_loaders(const ApiFunction *function)
{
    return function->id == API_clGetExtensionFunctionAddress || function->id == API_clGetPlatformInfo ||
           function->id == API_clGetExtensionFunctionAddressForPlatform;
}

// What the program gets in place of the definition that it has found.
static void *wrapped(void *definition, const ApiFunction *function, Word caller)
{
    const Module *module = module_at((Word)definition);
    bool is_programs_own = !module || !module->l_name[0];
    if (is_programs_own || is_inside_call() ||
        (provider ? module_at(caller) == provider : is_for_loaders(function)))
        return definition;
    adopt(definition, definition == libc_dlsym(RTLD_NEXT, function->name));
    if (module == provider || (driver && definition == *table_entry(driver, function)))
        return *table_entry(&wrappers, function);
    if (!is_for_loaders(function))
        provider_note_rival((Word)definition);
    return definition;
}

static __attribute__((noinline)) void *look_up_opencl(void *handle, const ApiFunction *function, Word caller)
{
    int error = errno;
    void *found = libc_dlsym(handle, function->name);
    bool is_global = handle == RTLD_DEFAULT || is_ours(found);
    if (is_ours(found))
        found = linked_definition(function->name, handle == RTLD_DEFAULT ? caller : 0);
    if (found)
        found = wrapped(found, function, caller);
    else // leaves the error for dlerror()
        libc_lookup()(is_global ? RTLD_NEXT : handle, function->name);
    errno = error;
    return found;
}

// libc's answer depends on who asks, so it must be reached by a jump, and not by a call.
EXPORTED void *dlsym(void *restrict handle, const char *restrict name)
{
    bool may_be_opencl =
        handle != RTLD_NEXT && name[0] == 'c' && name[1] == 'l' && name[2] >= 'A' && name[2] <= 'Z';
    const ApiFunction *function = may_be_opencl ? api_find(name) : NULL;
    if (function)
        return look_up_opencl(handle, function, (Word)__builtin_return_address(0));
    return libc_lookup()(handle, name);
}
