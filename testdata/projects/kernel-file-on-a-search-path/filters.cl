kernel void blur(global float *image) {}
