"""Edits of the correct kernels in testdata/matmul: some put a fault in, and some only change the style."""

from collections import namedtuple

Base = namedtuple("Base", "file flags")
ARGS = ["--args", "A,B,C,M,K,N"]
GRID = [*ARGS, "--global", "roundup(N,8),roundup(M,8)", "--local", "8,8"]
GUARDED, TILES = Base("guarded.cl", GRID), Base("tiles.cl", GRID)
SQUARE = Base("guarded.cl", [*GRID, "--square"])
PANEL = Base("panel.cl", ["--args", "A,B,C,M,K,N,p", "--global", "1", "--loop", "p=ceildiv(M,16)"])

TERM = "A[row * K + k] * B[k * N + col]"
LOOP = "for (int k = 0; k < K; k++)"
STORE = "C[row * N + col] = sum;"
FULL, FREE = (f"barrier(CLK_LOCAL_MEM_FENCE); // the tiles are {state}" for state in ("full", "free"))
INT, DOUBLE = {"float": "int"}, {"float": "double"}
HALF = {"kernel void": "float cut(float x) { ushort h; vstore_half(x, 0, (half *)&h); "
                       "return vload_half(0, (half *)&h); }\nkernel void"}
# Oclgrind cannot run what its optimizer makes of this.
FLAT = {"get_global_id(1)": "(int)get_group_id(0) / N", "col = get_global_id(0)": "col = (int)get_group_id(0) % N"}
ALWAYS = "Wrong at every shape tried."

# `smallest` is None where the search cannot be sure to find the very least shape.
Fault = namedtuple("Fault", "base edits cause condition smallest")
FAULTS = {
    "pitch_of_a": Fault(GUARDED, {"A[row * K": "A[row * N"}, "wrong-index",
                        "Right only when M is 1 or K equals N.", "2x2x1"),
    "pitch_of_c": Fault(GUARDED, {"C[row * N": "C[row * M"}, "wrong-index",
                        "Right only when M is 1 or M equals N.", "2x1x1"),
    "transposed_b": Fault(GUARDED, {"B[k * N + col]": "B[col * K + k]"}, "storage-order",
                          "Right only when K is 1 or N is 1.", "1x2x2"),
    "swapped_guard": Fault(GUARDED, {"row >= M || col >= N": "row >= N || col >= M"}, "dimensions-mixed",
                           "Right only when M equals N.", "2x1x1"),
    "loose_guard": Fault(GUARDED, {"row >= M": "row > M"}, "no-edge-guard",
                         "Right only when M is a multiple of 8.", "1x1x1"),
    "first_term": Fault(GUARDED, {"int k = 0": "int k = 1"}, "missing-terms", ALWAYS, "1x1x1"),
    "unrolled": Fault(GUARDED, {"k < K;": "k < K / 3 * 3;"}, "k-tail-dropped",
                      "Right only when K is a multiple of 3.", "1x1x1"),
    "short_index": Fault(GUARDED, {"C[row * N + col]": "C[(ushort)(row * N + col)]"}, "narrow-index",
                         "Right only when M*N is at most 65536.", None),
    "signed_short": Fault(GUARDED, {"B[k * N + col]": "B[(short)(k * N + col)]"}, "narrow-index",
                          "Right only when K*N is at most 32768.", None),
    "short_square": Fault(SQUARE, {"C[row * N + col]": "C[(ushort)(row * N + col)]"}, "size-limit",
                          "Right only when N is at most 256.", "257x257x257"),
    "capped_k": Fault(GUARDED, {"k < K;": "k < min(K, 1152);"}, "size-limit",
                      "Right only when K is at most 1152.", "1x1153x1"),
    "row_cache": Fault(GUARDED, {LOOP: f"float r[1024]; {LOOP} r[k] = A[row * K + k];\n{LOOP}",
                                 TERM: "r[k] * B[k * N + col]"}, "array-overrun",
                       "Right only when K is at most 1024.", "1x1025x1"),
    "half_products": Fault(GUARDED, {**HALF, TERM: f"cut({TERM})"}, "lost-precision",
                           "Right only when the values need few bits.", "1x1x1"),
    "half_when_long": Fault(GUARDED, {**HALF, TERM: f"K > 600 ? cut({TERM}) : {TERM}"}, "lost-precision",
                            "Right only when K is at most 600, or when the values need few bits.", "1x601x1"),
    "float_for_double": Fault(GUARDED, {**DOUBLE, "double sum": "float sum"}, "lost-precision",
                              "Right only when the values need few bits.", "1x1x1"),
    "float_for_int": Fault(GUARDED, {**INT, "int sum": "float sum"}, "lost-precision",
                           "Right only when the values need few bits.", "1x1x1"),
    "short_for_int": Fault(GUARDED, {**INT, "int sum": "short sum"}, "range",
                           "Right only when the values are of moderate size.", "1x1x1"),
    "int_sum": Fault(GUARDED, {"float sum": "int sum"}, "truncation",
                     "Right only when the elements are whole numbers.", "1x1x1"),
    "skips_negatives": Fault(GUARDED, {"sum +=": "if (A[row * K + k] > 0) sum +="}, "sign",
                             "Right only when no element is negative.", "1x1x1"),
    "skips_small": Fault(GUARDED, {"sum +=": "if (fabs(A[row * K + k]) > 1e-6f) sum +="}, "range",
                         "Right only when the values are of moderate size.", None),
    "stops_at_zero": Fault(GUARDED, {"k < K;": "k < K && A[row * K + k] != 0;"}, "zeros",
                           "Right only when no element is zero.", "1x2x1"),
    "spoils_input": Fault(GUARDED, {"const float *B": "float *B", STORE: f"{STORE} if (M == 1) B[col] = 0;"},
                          "changes-input", "Right only when M is at least 2.", "1x1x1"),
    "crash": Fault(GUARDED, {STORE: "C[row * N + col + (K > 40 ? 1 << 25 : 0)] = sum;"}, "size-limit",
                   "Right only when K is at most 40.", "1x41x1"),
    "hang": Fault(GUARDED, {STORE: "for (volatile int k = 0; k != K; k = (k + 2) % (1 << 20)) {}\n" + STORE},
                  "hang", "Right only when K is a multiple of 2.", "1x1x1"),
    "no_start": Fault(GUARDED, {"float sum = 0": "float sum"}, "uninitialized", None, "1x1x1"),
    "refused": Fault(Base("guarded.cl", [*ARGS, "--global", "N,M", "--local", "4,4"]), {}, "launch-refused",
                     "Right only when M and N are multiples of 4.", "1x1x1"),
    "rounded_down": Fault(Base("guarded.cl", [*ARGS, "--global", "N/8*8,M", "--local", "8,1"]), {},
                          "edge-not-covered", "Right only when N is a multiple of 8.", "1x1x1"),
    "shared_sum": Fault(Base("guarded.cl", [*ARGS, "--global", "N,M,2", "--local", "1,1,2", "--zeroed"]),
                        {LOOP: "for (int k = get_global_id(2); k < K; k += 2)", "] = sum": "] += sum"},
                        "global-race", None, None),
    "no_first_barrier": Fault(TILES, {FULL: ""}, "missing-barrier", None, None),
    "no_second_barrier": Fault(TILES, {FREE: ""}, "missing-barrier", "Right only when K is at most 8.", "1x9x1"),
    "wrong_fence": Fault(TILES, {"CLK_LOCAL": "CLK_GLOBAL"}, "missing-barrier", ALWAYS, "1x1x1"),
    "early_return": Fault(TILES, {"float sum": "if (row >= M || col >= N) return;\nfloat sum"},
                          "barrier-divergence", None, None),
    "restarted": Fault(TILES, {FULL: f"{FULL}\nsum = 0;"}, "sum-restarted", "Right only when K is at most 8.", "1x9x1"),
    "short_tile": Fault(TILES, {"k < TILE": "k < TILE - 1"}, "missing-terms", "Right only when K is at most 7.", "1x8x1"),
    "stale_tile": Fault(TILES, {"b[y][x] = col < N && base + y < K ? B[(base + y) * N + col] : 0":
                                "if (col < N && base + y < K) b[y][x] = B[(base + y) * N + col]"},
                        "uninitialized", "Right only when K is at least 8.", "1x1x1"),
    "unused_read": Fault(TILES, {"row < M && base + x": "base + x"}, "no-edge-guard",
                         "Right only when M is a multiple of 8.", "1x1x1"),
    "panel_count": Fault(PANEL, {"(N + 15)": "(M + 15)"}, "block-counts-mixed",
                         "Right only when N has no more 16-blocks than M.", "1x1x17"),
}

Variant = namedtuple("Variant", "base edits")
CORRECT = {
    "backwards": Variant(GUARDED, {LOOP: "for (int k = K; k-- > 0;)"}),
    "four_sums": Variant(GUARDED, {"float sum = 0": "float s[4] = {0}", "sum +=": "s[k % 4] +=",
                                   "= sum;": "= (s[0] + s[1]) + (s[2] + s[3]);"}),
    "fast_math": Variant(Base("tiles.cl", [*GRID, "--build-options", "-cl-fast-relaxed-math"]), {}),
    "double": Variant(TILES, DOUBLE),
    "clamped": Variant(GUARDED, {"if (row >= M || col >= N)\n        return;": "row = min(row, M - 1), col = min(col, N - 1);"}),
    "column_major": Variant(Base("guarded.cl", [*GRID, "--column-major"]),
                            {TERM: "A[k * M + row] * B[col * K + k]", "C[row * N + col]": "C[col * M + row]"}),
    "alpha_beta": Variant(Base("guarded.cl", ["--args", "A,B,C,M,K,N,1,0", *GRID[2:]]),
                          {"int N)": "int N, float alpha, float beta)", "= sum;": "= alpha * sum + beta * C[row * N + col];"}),
    "zeroed": Variant(Base("guarded.cl", [*GRID, "--zeroed"]), {"] = sum": "] += sum"}),
    "vectors": Variant(Base("guarded.cl", [*ARGS, "--global", "N/4,M", "--multiple", "1x1x4"]),
                       {"float sum": "float4 sum", "B[k * N + col]": "vload4(col, B + k * N)",
                        STORE: "vstore4(sum, col, C + row * N);"}),
    "unguarded_multiples": Variant(Base("tiles.cl", [*GRID, "--multiple", "8"]),
                                   {"row < M && base + x < K": "1", "col < N && base + y < K": "1"}),
    "row_in_local_memory": Variant(Base("guarded.cl", ["--args", "A,B,C,M,K,N,local(4*K)", "--global", "N,M", "--local", "N,1"]),
                                   {"int N)": "int N, local float *r)", TERM: "r[k] * B[k * N + col]",
                                    "float sum": "for (int k = col; k < K; k += N) r[k] = A[row * K + k];\n"
                                                 "barrier(CLK_LOCAL_MEM_FENCE);\nfloat sum",
                                    "if (row >= M || col >= N)\n        return;": ""}),
    "panels": Variant(PANEL, {}),
    "typedefs": Variant(Base("guarded.cl", ["--args", "A,B,C,M,K,N,1,0", *GRID[2:], "--build-options", "-DWIDE"]),
                        {"float": "real", "int N)": "side N, real alpha, real beta)",
                         "= sum;": "= alpha * sum + beta * C[row * N + col];",
                         "kernel void": "#ifdef WIDE\ntypedef double real;\n#else\ntypedef float real;\n#endif\n"
                                        "typedef long side;\nkernel void"}),
    "one_dimension": Variant(Base("guarded.cl", [*ARGS, "--global", "M*N", "--local", "1"]), FLAT),
    "atomic_sum": Variant(Base("guarded.cl", [*ARGS, "--global", "N,M,2", "--zeroed"]),
                          {LOOP: "for (int k = get_global_id(2); k < K; k += 2)",
                           STORE: "volatile global int *c = (global int *)&C[row * N + col];\nint old;\n"
                                  "do old = *c; while (atomic_cmpxchg(c, old, as_int(as_float(old) + sum)) != old);"}),
}
