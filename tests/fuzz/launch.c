// The flags of cldiag --matmul that hold expressions. The lines are --shape, --args, --global, --local and
// --loop.
#include "cldiag/matmul/launch/launch.h"
#include "fuzz.h"

static void resolve(const LaunchFlags *launch, Shape shape)
{
    Dispatch dispatch;
    g_autofree char *refusal = launch_resolve(launch, shape, &(Form){0}, 0, &dispatch);
    if (refusal)
        return;
    g_assert(dispatch.argument_count <= MAX_ARGUMENTS && dispatch.launch_count <= MAX_LAUNCHES);
    g_assert(dispatch.global.count <= 3 && dispatch.local.count <= 3);
    if (dispatch.launch_count > 1)
        g_free(launch_resolve(launch, shape, &(Form){0}, dispatch.launch_count - 1, &dispatch));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    g_autofree char *text = input_text(bytes, length);
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    if (!lines[0])
        return 0;
    LaunchFlags launch = {0};
    char *const flags[] = {launch.args, launch.global, launch.local, launch.loop};
    for (size_t i = 0; i < G_N_ELEMENTS(flags) && lines[i + 1]; i++)
        g_strlcpy(flags[i], lines[i + 1], LAUNCH_TEXT);

    Shape shape;
    if (shape_parse(lines[0], &shape) && shape_in_limits(shape))
        resolve(&launch, shape);
    resolve(&launch, SHAPE(17, 1, 1024));
    return 0;
}
