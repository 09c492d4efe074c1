// Two programs open the engine, and no path from either reaches the callback that uses its kernel.
#include "engine.h"
#include "probe.h"

#include <stdlib.h>

struct engine { cl_context context; cl_kernel kernel; };

void run_later(void (*callback)(struct engine *), struct engine *engine);

static void on_tick(struct engine *engine)
{
    PROBE(engine->kernel); // error: arg-type
}

struct engine *engine_open(void)
{
    struct engine *engine = calloc(1, sizeof *engine);
    engine->context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    engine->kernel = make_kernel(engine->context, TAKES_INT, NULL);
    run_later(on_tick, engine);
    return engine;
}
