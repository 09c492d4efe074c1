#define KERNEL kernel
KERNEL void blur(global float *data, int count) { data[get_global_id(0)] = count; }
