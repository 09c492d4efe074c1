#include "kernels.h"

extern const char **folders;
int exists(const char *path);

static char *find_file(const char *file)
{
    for (const char **folder = folders; *folder; folder++) {
        char *path = malloc(strlen(*folder) + strlen(file) + 2);
        sprintf(path, "%s/%s", *folder, file);
        if (exists(path))
            return path;
        free(path);
    }
    return NULL;
}

cl_kernel get_blur(Gpu *gpu, cl_program *program)
{
    *program = build(gpu, read_text(find_file("filters.cl")), "");
    return kernel_of(*program, "blurr"); // error: kernel-name
}
