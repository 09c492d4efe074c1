#ifndef PASSES
#define PASSES 1
#endif
#ifdef SIGNED
#define WRITE write_imagei
#else
#define WRITE write_imageui
#endif
kernel void scale(write_only image2d_t out
#if PASSES == 1
                  , float factor
#endif
) {}

kernel void clear(write_only image2d_t out) { WRITE(out, (int2)(0, 0), 0); }
