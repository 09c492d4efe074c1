// Correct: all that BLAS has, on strided batches. The tests put faults into copies of it.
kernel void gemm(int transa, int transb, int M, int N, int K, float alpha,
                 global const float *A, int offa, int lda, int stride_a,
                 global const float *B, int offb, int ldb, int stride_b,
                 float beta, global float *C, int offc, int ldc, int stride_c)
{
    int row = get_global_id(1), col = get_global_id(0), b = get_global_id(2);
    if (row >= M || col >= N)
        return;
    A += offa + b * stride_a;
    B += offb + b * stride_b;
    C += offc + b * stride_c;
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += (transa ? A[k * lda + row] : A[row * lda + k]) * (transb ? B[col * ldb + k] : B[k * ldb + col]);
    C[row * ldc + col] = alpha * sum + (beta == 0 ? 0 : beta * C[row * ldc + col]);
}
