/* Enough of CUDA and HIP for the host code in their files to be read as C++. */
#define __global__
#define __device__
#define __host__
#define __shared__
#define __constant__
#define __managed__
#define __forceinline__ inline
#define __launch_bounds__(...)
struct dim3 {
    dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1);
    unsigned x, y, z;
};
extern const dim3 threadIdx, blockIdx, blockDim, gridDim;
void __syncthreads();
