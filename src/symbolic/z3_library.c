#include "symbolic/z3_library.h"

#include "base/exit_status.h"

#include <dlfcn.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

struct Z3Library z3;

static void *or_exit(void *loaded)
{
    if (!loaded) {
        fprintf(stderr, "%s: cannot load Z3: %s\n", g_get_prgname(), dlerror());
        _Exit(EXIT_TROUBLE);
    }
    return loaded;
}

static void *load(void *unused)
{
    void *library = or_exit(dlopen(Z3_SONAME, RTLD_LAZY));
#define LOAD(name) z3.name = or_exit(dlsym(library, "Z3_" #name));
    Z3_FUNCTIONS(LOAD)
#undef LOAD
    return unused;
}

void z3_load(void)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, load, NULL);
}
