// Correct kernels, each in a form that cldiag has to work out from the signature.
#define FOR_MY_ELEMENT                                  \
    int row = get_global_id(1), col = get_global_id(0); \
    if (row >= M || col >= N)                           \
        return;

kernel void gemm_nt(int M, int N, int K, global const float *A, global const float *B, global float *C)
{
    FOR_MY_ELEMENT
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[col * K + k];
    C[row * N + col] = sum;
}

kernel void by_columns(int M, int N, int K, float alpha, global const float *At, int lda, global const float *B,
                       int ldb, float beta, global float *C, int ldc)
{
    FOR_MY_ELEMENT
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += At[row * lda + k] * B[col * ldb + k];
    C[col * ldc + row] = alpha * sum + beta * C[col * ldc + row];
}

kernel void stack(int M, int N, int K, global const float *A, global const float *B, global float *C)
{
    FOR_MY_ELEMENT
    int b = get_global_id(2);
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += A[(b * M + row) * K + k] * B[(b * K + k) * N + col];
    C[(b * M + row) * N + col] = sum;
}

kernel void vectors(int M, int N, int K, global const float *A, global const float4 *B, global float4 *C)
{
    int row = get_global_id(1), quad = get_global_id(0);
    float4 sum = 0;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * (N / 4) + quad];
    C[row * (N / 4) + quad] = sum;
}

kernel void other_units(int M, int N4, int K, global const void *A, ulong a_offset, global const float4 *B, int ldb,
                        global float4 *C, ulong c_offset)
{
    int row = get_global_id(1), quad = get_global_id(0);
    global const float *a = (global const float *)((global const char *)A + a_offset);
    float4 sum = 0;
    for (int k = 0; k < K; k++)
        sum += a[row * K + k] * B[k * ldb + quad];
    ((global float4 *)((global char *)C + c_offset))[row * N4 + quad] = sum;
}

typedef half stored;

kernel void halves(int M, int N, int K, global const stored *A, global const stored *B, global stored *C)
{
    FOR_MY_ELEMENT
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += vload_half(row * K + k, A) * vload_half(k * N + col, B);
    vstore_half(sum, row * N + col, C);
}

kernel void bytes(int M, int N, int K, int alpha, global const uchar *A, global const char *B, global int *C)
{
    FOR_MY_ELEMENT
    int sum = 0;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + col];
    C[row * N + col] = alpha * sum;
}

kernel void images(int M, int N, int K, global const float *A, read_only image2d_t B, sampler_t nearest,
                   write_only image2d_t C)
{
    int row = get_global_id(1), pixel = get_global_id(0);
    float4 sum = 0;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * read_imagef(B, nearest, (int2)(pixel, k));
    write_imagef(C, (int2)(pixel, row), sum);
}
