// A right kernel, in the forms that are hard to rewrite. It must give what it gives bare, and no finding.
#define ID get_global_id(0)
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define WIDTH 4
#define VECTOR JOIN(float, WIDTH)
#if defined(cl_khr_byte_addressable_store) && __OPENCL_VERSION__ >= 110
#define DEVICE_KNOWS 1
#else
#define DEVICE_KNOWS 0
#endif

typedef struct { int key; char tag; float weights[3]; } Record;
struct __attribute__((packed)) Packed { char tag; int value; char rest[3]; };
__constant int table[2][2] = {{1, 2}, {3, 4}};
__constant sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

int sum_of(const int values[], int count);
inline int nothing(void) { return DEVICE_KNOWS; }
static void advance(__global int **cursor, int by) { *cursor += by; }
__attribute__((overloadable)) int first(__global const int *p) { return p ? *p : 0; }
__attribute__((overloadable)) int first(__constant int *p) { return *p; }

int sum_of(const int values[], int count)
{
    int sum = 0;
    for (const int *end = values + count; values < end;)
        sum += *values++;
    return sum;
}

// launch: expressions 16 8 ints:64 floats:64 zeros:80 zeros:32 image:2:2
__kernel void expressions(__global int *ints, __global VECTOR *vectors, __global Record *records,
                          __global struct Packed *packed, __read_only image2d_t image)
{
    int i = ID, own[3] = {ints[4 * i], nothing(), sizeof ints[1000]}, *at = own, n = 0;
    __global int *mine = ints + 4 * i, *one_based = mine - 1;
    own[n++] += (i & 1)[table[1]] + table[0][3] + first(table[1]) + first((__global int *)0);
    one_based[1] = sum_of(own, 3) + *at + n + as_int(as_float(mine[1]));
    advance(&mine, 2);
    mine[0]++, --mine[1];
    (vectors + i)->s01 = vectors[i].wz;
    vectors[i].hi.x += ((float4)vectors[i].y).w + read_imagef(image, clamped, (int2)(i, -i)).x;
    vectors[i] *= (float4)(ints[4 * i], 1, 2, 3) + (float4)vectors[i].x;
    vectors[i] -= (float4)(vectors[i].z);
    own[1] = ((int2)(i, 1) + (int2)(2)).y + (i > 99 ? -INFINITY : 0);
    Record record = records[i];
    record.weights[i % 3] = fract(1.5f, &records[i].weights[0]);
    records[i] = record;
    packed[i].value += i;
#pragma unroll WIDTH
    for (int j = 0; j < WIDTH; j++)
        switch (j) {
        case 1: continue;
        default: one_based[j + 1] ^= j;
        }
}

