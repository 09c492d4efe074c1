// Each platform has its own address for an extension function, so wrappers come from a pool, and each is
// bound to one address.
#include "layer/extensions.h"

#include "layer/entry.h"
#include "layer/log.h"
#include "layer/notes.h"
#include "layer/record.h"
#include "layer/sanitizing.h"

#include <stdio.h>
#include <string.h>

enum { POOL_SIZE = 128 };

typedef struct {
    const ApiFunction *function; // NULL for one that has no row
    void *entry;
    char name[64];
    _Atomic int log; // 1 + the generation of the log that knows of such a function
} Binding;

static Binding pool[POOL_SIZE];
static size_t pool_used; // under the log's lock

static __attribute__((noinline)) Word call_bound(Intercepted *call, Binding *binding)
{
    if (binding->function)
        return intercept(call, binding->function, binding->entry);
    if (is_sanitizing)
        sanitizer_note_extension(binding->name);
    if (binding->log != log_generation() + 1) {
        Intercepted first = {&api_functions[API_clUnknownExtension], .arguments = {(Word)binding->name},
                             .frame = call->frame, .caller = call->caller};
        binding->log = log_generation() + 1;
        if (record_call(&first))
            record_outcome(&first);
    }
    return call_with(binding->entry, call->arguments);
}

// EACH(X) gives X(0x00) to X(0x7f).
// clang-format off
#define FOUR(X, n, a, b, c, d) X(n##a) X(n##b) X(n##c) X(n##d)
#define SIXTEEN(X, n) FOUR(X, n, 0, 1, 2, 3) FOUR(X, n, 4, 5, 6, 7) FOUR(X, n, 8, 9, a, b) FOUR(X, n, c, d, e, f)
#define SIXTY_FOUR(X, a, b, c, d) SIXTEEN(X, a) SIXTEEN(X, b) SIXTEEN(X, c) SIXTEEN(X, d)
#define EACH(X) SIXTY_FOUR(X, 0x0, 0x1, 0x2, 0x3) SIXTY_FOUR(X, 0x4, 0x5, 0x6, 0x7)
// clang-format on

#define DEFINE_WRAPPER(index)                   \
    static Word wrap_##index(PARAMETERS)        \
    {                                           \
        INTERCEPTED(call);                      \
        return call_bound(&call, &pool[index]); \
    }
EACH(DEFINE_WRAPPER)

#define LIST_WRAPPER(index) wrap_##index,
static AnyFunction *const pool_wrappers[POOL_SIZE] = {EACH(LIST_WRAPPER)};

void extensions_wrap(Intercepted *fetch)
{
    const char *name = (const char *)*argument(fetch, ROLE_NAME);
    void *entry = (void *)fetch->result;
    if (!entry || api_find(name))
        return;
    const ApiFunction *function = api_find_extension(name);
    if (!(function || api_name_makes_objects(name) || api_name_uses_buffers(name)) || !log_lock())
        return;
    size_t index = 0;
    while (index < pool_used && (pool[index].entry != entry || pool[index].function != function))
        index++;
    if (index == pool_used && index < POOL_SIZE) {
        Binding *binding = &pool[pool_used++];
        binding->function = function;
        binding->entry = entry;
        snprintf(binding->name, sizeof binding->name, "%.63s", name);
    }
    log_unlock();
    if (index < POOL_SIZE)
        fetch->result = (Word)pool_wrappers[index];
    else
        note_missed("calls to %s, since the program fetched over %d extension functions", name, POOL_SIZE);
}
