"""cldiag --matmul on GEMM's other forms: what it infers, what it varies, and how it explains their faults."""

import resource
import shlex
import unittest

from matmul_support import KERNELS, MatmulCase, cause_ids
from support import CLDIAG, SANITIZED, run, sampled

BLAS_ARGS = "transa,transb,M,N,K,alpha,A,offa,lda,stridea,B,offb,ldb,strideb,beta,C,offc,ldc,stridec"
DEVICE_ONLY = ["--no-oclgrind", "--no-sanitizer"]
ONE_SHAPE = ["--shape", "12x20x8", "--no-timing"]

INFERRED = {
    "gemm_nt": "--args M,N,K,A,B,C --global N,M --transposed B",
    "by_columns": "--args M,N,K,alpha,A,lda,B,ldb,beta,C,ldc --global N,M --column-major --transposed A",
    "stack": "--args M,N,K,A,B,C --global N,M,batch",
    "vectors": "--args M,N,K,A,B,C --global 'ceildiv(N,4),M' --multiple 1x1x4",
    "other_units": "--args 'M,N/4,K,A,offa*4,B,ldb/4,C,offc*4' --global 'ceildiv(N,4),M' --multiple 1x1x4",
    "halves": "--args M,N,K,A,B,C --global N,M --type half",
    "bytes": "--args M,N,K,alpha,A,B,C --global N,M --type uint8,int8,int",
    "images": "--args 'M,N,K,A,image4(B),sampler,image4(C)' --global 'ceildiv(N,4),M' --multiple 1x1x4",
}

OLD_C = "(beta == 0 ? 0 : beta * C[row * ldc + col])"

# Each has its edits of blas.cl, its condition, and how its cause begins.
FAULTS = {
    "ldb_ignored": ({"B[k * ldb + col]": "B[k * N + col]"}, "ldb equals N or transb is not 0, or when K is 1",
                    "B is indexed with a pitch of N instead of ldb."),
    "lda_for_b": ({"B[k * ldb + col]": "B[k * lda + col]"}, "K is 1 or ldb equals lda",
                  "B is indexed with a pitch of lda instead of ldb."),
    "ld_of_transposed": ({"A[k * lda + row]": "A[k * M + row]"}, "transa is 0 or lda equals M, or when K is 1",
                         "Where transa is set, A is indexed with a pitch of M instead of lda."),
    "old_c_is_tight": ({"beta * C[row * ldc": "beta * C[row * N"}, "beta is 0 or ldc equals N, or when M is 1",
                       "Some read of C does not apply ldc"),
    "offset_ignored": ({"offa + b": "b"}, "offa is 0", "A is indexed with an offset of 0 instead of offa."),
    "offset_in_vectors": ({"offb + b": "offb / 4 * 4 + b"}, "offb is a multiple of 4",
                          "Some access of B does not apply offb"),
    "offset_of_a_for_b": ({"B += offb": "B += offa"}, "offb equals offa", "B is indexed with an offset of offa instead"),
    "stride_of_a_for_b": ({"b * stride_b": "b * stride_a"}, "batch is 1, or when strideb equals stridea",
                          "B is indexed with a batch stride of stridea instead"),
    "alpha_lost_on_the_short_path": ({"= alpha * sum + (beta == 0 ? 0 :": "= (beta == 0 ? sum : alpha * sum +"},
                                     "alpha is 1 or beta is not 0", "Where beta is 0, the kernel computes A*B instead"),
    "negative_beta": ({"beta == 0 ?": "beta <= 0 ?"}, "beta is not negative", "The kernel computes alpha*A*B instead"),
    "stride_ignored": ({"b * stride_b": "b * K * N"}, None, "B is indexed with a batch stride of K*N instead of strideb."),
    "b_not_advanced": ({" + b * stride_b": ""}, "batch is 1",
                       "B is indexed with a batch stride of 0 instead of strideb, so every product"),
    "flag_ignored": ({"(transb ?": "(0 ?"}, None, "Where transb is set, B is indexed with rows and columns exchanged."),
    "alpha_scales_c": ({f"alpha * sum + {OLD_C}": f"alpha * (sum + {OLD_C})"}, "alpha is 1 or beta is 0",
                       "The kernel computes alpha*A*B + alpha*beta*C instead"),
    "alpha_twice": ({"sum += ": "sum += alpha * "}, "alpha is 1 or 0", "The kernel computes alpha^2*A*B + beta*C instead"),
    "beta_as_a_flag": ({"beta * C[": "C["}, "beta is 0 or 1", "The kernel computes alpha*A*B + C instead"),
    "c_added_unscaled": ({OLD_C: "C[row * ldc + col]"}, "beta is 1 or C starts as zeros",
                         "The kernel computes alpha*A*B + C instead"),
    "alpha_truncated": ({"alpha * sum": "(int)alpha * sum"}, "alpha is a whole number",
                        "The kernel does not apply alpha once and in full"),
}


class Forms(MatmulCase):
    def test_forms_need_no_flags(self):
        env = {**self.pocl(), "ASAN_OPTIONS": "new_delete_type_mismatch=0"}  # Oclgrind frees an image as a buffer
        for name, flags in INFERRED.items():
            with self.subTest(name):
                entry = self.check("--kernel", f"{KERNELS / 'forms.cl'}:{name}", *ONE_SHAPE, env=env)
                self.assertEqual((entry["verdict"], entry["inferred"], entry["unchecked"]), ("pass", flags, []), entry)

    def test_every_parameter_is_varied(self):
        entry = self.check("--kernel", KERNELS / "blas.cl", "--uninitialized", "--no-timing")
        self.assertEqual((entry["verdict"], entry["inferred"]), ("pass", f"--args {BLAS_ARGS} --global N,M,batch"), entry)
        self.assertCountEqual(entry["varied"], {"batch", *BLAS_ARGS.split(",")} - set("ABCMKN"))
        self.assertNotIn("caution", entry)

    def test_several_faults_are_all_named(self):
        path = self.mutant("blas.cl", {"alpha * sum": "sum", "offc + b": "b"})
        entry = self.check("--kernel", path, *ONE_SHAPE)
        self.assertEqual(cause_ids(entry), ["wrong-factors", "wrong-index"])
        self.assertEqual(entry["condition"], "Right only when alpha is 1; and only when offc is 0.")
        self.assertEqual(entry["parameters"], {"alpha": 3})

    def test_a_guard_that_takes_the_pitch(self):
        path = self.mutant("tiles.cl", {"int N)": "int N, int ldc)", "col < N)": "col < ldc)", "C[row * N": "C[row * ldc"})
        self.assertIn("writes to the gap between the rows of C", self.check("--kernel", path, "--shape", "5x6x7")["cause"])

    def test_held_parameters_are_named(self):
        entry = self.check("--kernel", f"{KERNELS / 'forms.cl'}:by_columns", "--args", "M,N,K,1,A,K,B,ldb,beta,C,ldc",
                           "--global", "N,M", *ONE_SHAPE)
        self.assertEqual((entry["verdict"], entry["varied"]), ("pass", ["beta", "ldb", "ldc"]))
        self.assertIn("held: alpha = 1, lda = K", entry["unchecked"][0])

    def test_nan_in_c_with_a_beta_of_zero(self):
        flags = ["--kernel", f"{KERNELS / 'forms.cl'}:by_columns", *ONE_SHAPE]
        self.assertIn("still reads C", self.check(*flags)["caution"])
        self.assertEqual(cause_ids(self.check(*flags, "--uninitialized")), ["reads-c"])

    def test_a_layout_that_nothing_announces_fails_and_is_named(self):
        flags = ["--kernel", f"{self.mutant('forms.cl', {'gemm_nt': 'product'})}:product", *ONE_SHAPE]
        (cause,) = self.check(*flags)["causes"]
        self.assertIn("right if B is stored by columns", cause["text"])
        self.assertIn("add --transposed B.", cause["cure"])
        self.assertEqual(self.check(*flags, "--transposed", "B")["verdict"], "pass")

    def test_a_layout_that_is_announced_is_demanded(self):
        flags = ["--kernel", self.mutant("guarded.cl", {"guarded(": "gemm_nt("}), *ONE_SHAPE]
        self.assertIn("add --transposed none.", self.check(*flags)["causes"][0]["cure"])
        self.assertEqual(self.check(*flags, "--transposed", "none")["verdict"], "pass")

    def test_a_batch_may_share_an_operand(self):
        flags = ["--kernel", f"{self.mutant('forms.cl', {'(b * K + k)': 'k'})}:stack", *ONE_SHAPE]
        self.assertIn("--shared B", self.check(*flags)["causes"][0]["cure"])
        self.assertEqual(self.check(*flags, "--shared", "B")["verdict"], "pass")

    def test_a_sum_in_half_has_its_own_bound(self):
        rounded = "{ ushort h; vstore_half(sum + vload_half(row * K + k, A) * vload_half(k * N + col, B), 0, (half *)&h);" \
                  " sum = vload_half(0, (half *)&h); }"
        path = self.mutant("forms.cl", {"sum += vload_half(row * K + k, A) * vload_half(k * N + col, B);": rounded})
        flags = ["--kernel", f"{path}:halves", "--no-timing", *DEVICE_ONLY]
        self.assertEqual(cause_ids(self.check(*flags, "--shape", "12x60x8")), ["lost-precision"])
        self.assertEqual(self.check(*flags, "--arithmetic", "half", "--shape", "3x5000x4")["verdict"], "pass")

    def test_bytes_summed_in_a_short(self):
        path = self.mutant("forms.cl", {"int sum": "short sum"})
        self.assertEqual(cause_ids(self.check("--kernel", f"{path}:bytes", *ONE_SHAPE)), ["range"])

    def test_other_forms_are_refused_by_name(self):
        path = self.write("other.cl", """#define SIZES int M, int N, int K
            typedef struct { float scale; char values[32]; } Block;
            kernel void mul(SIZES, float2 alpha, global float2 *A, global float2 *B, global float2 *C) {}
            kernel void dense(SIZES, global float *A, global float *B, global float *bias, global float *C) {}
            kernel void quantized(SIZES, global Block *A, global float *B, global float *C) {}
            kernel void narrow(SIZES, global char *A, global char *B, global char *C) {}
            kernel void fused(SIZES, global float *A, global float *B, global float *C, int activation) {}""")
        for name, message in {"mul": "'float2 alpha' holds complex numbers", "dense": "bias' is a further input",
                              "quantized": "holds structs", "narrow": "the types int8,int8,int8",
                              "fused": "the value for 'int activation'"}.items():
            with self.subTest(name):
                result = self.matmul("--kernel", f"{path}:{name}")
                self.assertEqual(result.returncode, 2, result.stdout)
                self.assertIn(message, result.stderr)

    def test_too_little_memory(self):
        if SANITIZED:
            self.skipTest("AddressSanitizer cannot start with a limit on its address space")
        result = run(CLDIAG, "--matmul", "--kernel", KERNELS / "guarded.cl", "--shape", "16000x1x16000",
                     env={**self.pocl(), "POCL_MAX_PTHREAD_COUNT": "2"},
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30)))
        self.assertEqual(result.returncode, 2, result.stdout)
        self.assertIn("too little memory", result.stderr)

    def assert_explained(self, edits, condition, cause):
        needs_shapes = condition and any(f"{side} is" in condition or "stride" in condition for side in "MKN")
        entry = self.check("--kernel", self.mutant("blas.cl", edits), *DEVICE_ONLY, *([] if needs_shapes else ONE_SHAPE))
        self.assertEqual(entry["verdict"], "fail")
        self.assertTrue(entry["causes"][0]["text"].startswith(cause), entry["cause"])
        if condition:
            self.assertEqual(entry["condition"], f"Right only when {condition}.")
        self.assertEqual(self.check(*shlex.split(entry["command"])[2:], *DEVICE_ONLY)["verdict"], "fail")


for name, fault in sampled(FAULTS.items()):
    setattr(Forms, f"test_{name}", lambda self, fault=fault: self.assert_explained(*fault))

if __name__ == "__main__":
    unittest.main()
