// Sizes that suit, or that are not known.
#include "kernels.h"

static const char *source = SOURCE(
    kernel void turn(global float *data)
    {
        local float tile[16][16];
        int x = get_local_id(0), y = get_local_id(1);
        tile[y][x] = data[y * 16 + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        float sum = 0;
        for (int i = 0; i < 16; i++)
            sum += tile[i][x];
        printf("%f", sum);
    }
    kernel void share(global float *data)
    {
        local float slots[256];
        slots[get_local_id(0)] = data[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        data[get_global_id(0)] = slots[get_local_size(0) - 1];
    }
    kernel void clear(global float *data, int width, int height)
    {
        int x = get_global_id(0), y = get_global_id(1);
        if (x < width && y < height)
            data[y * width + x] = 0;
    }
);

int main(int argc, char **argv)
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_program program = build(&gpu, source, "");
    int side = 32, one = 1;
    cl_mem data = zeroed(&gpu, CL_MEM_READ_WRITE, N * sizeof(float));
    cl_kernel turn = kernel_of(program, "turn"), share = kernel_of(program, "share"), clear = kernel_of(program, "clear");
    SET(turn, 0, data);
    SET(share, 0, data);
    SET(clear, 0, data);
    SET(clear, 1, side);
    SET(clear, 2, one);
    size_t global[3] = {32, 32, 0}, tile[3] = {16, 16, 0}, group = 64, asked = (size_t)atoi(argv[argc - 1]);
    launch(&gpu, turn, 2, global, tile);
    launch(&gpu, share, 1, &items, &group);
    launch(&gpu, share, 1, &asked, &group);
    launch(&gpu, share, 1, &items, &asked);
    launch(&gpu, clear, 1, global, NULL);
    return 0;
}
