"""Random programs whose branches are tied to each other, run on every input against a stub that records each fault."""

import os
import random
import re
import unittest

from support import TESTDATA, TestCase, lint, places, run

SEED = int(os.environ.get("SEED", 1))
LARGEST = 24

STUB = r"""
#include <stdio.h>
#include <stdlib.h>
#ifdef RUN
typedef struct { int references, size; } *cl_mem;
typedef struct { int is_set[2]; } *cl_kernel;
typedef int Gpu;
static int inputs[2], next;
#define rand() inputs[next++]
#define FAULT(rule) printf("%d %s %d %d\n", __LINE__, rule, inputs[0], inputs[1])
#define USE(m) if ((m)->references <= 0) FAULT("use-after-release")
#define MAKE(m) (m = calloc(1, sizeof *m), m->references = 1, m->size = 64)
#define KERNEL(k) (k = calloc(1, sizeof *k))
#define RELEASE(m) do { if ((m)->references-- <= 0) FAULT("over-release"); } while (0)
#define WRITE(m, at, bytes) do { USE(m); if ((size_t)(at) + (bytes) > 64 || !(bytes)) FAULT("transfer-size"); } while (0)
#define SET(k, i) (k->is_set[i] = 1)
#define LAUNCH(k) do { if (!k->is_set[0] || !k->is_set[1]) FAULT("arg-unset"); } while (0)
#else
#include "probe.h"
#define MAKE(m) m = clCreateBuffer(gpu->context, CL_MEM_READ_WRITE, 64, NULL, NULL)
#define KERNEL(k) k = make_kernel(gpu->context, "kernel void k(int x, int y) {}", NULL)
#define RELEASE(m) clReleaseMemObject(m)
#define WRITE(m, at, bytes) clEnqueueWriteBuffer(gpu->queue, m, CL_TRUE, at, bytes, gpu->data, 0, NULL, NULL)
#define SET(k, i) clSetKernelArg(k, i, sizeof a, &a)
#define LAUNCH(k) clEnqueueNDRangeKernel(gpu->queue, k, 1, NULL, &items, NULL, 0, NULL, NULL)
#define Gpu struct { cl_context context; cl_command_queue queue; void *data; }
#endif
static int clamp(int x, int most) { if (x > most) return most; return x; }
"""

# The conditions in each row are equal, or nearly so.
CONDITIONS = [
    ["a > 8", "4 * a > 32", "!(a <= 8)", "a >= 8", "clamp(a, 9) == 9", "big"],
    ["a % 2", "a & 1", "a / 2 * 2 != a", "(a ^ 1) < a", "a % 4 == 1"],
    ["a < b", "b - a > 0", "a + 1 <= b", "gap > 0", "(a < b ? a : b) != b"],
    ["a * b > 20", "b * a >= 21", "b && a > 20 / b"],
    ["(unsigned char)(a * 40) < 100", "a * 40 % 256 < 100", "a < 3"],
    ["mode == 2", "b > 12", "mode != 1"],
    ["(unsigned)(a - 5) < 4", "a >= 5 && a < 9", "a == 6 || a == 7"],
]


class Programs:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def condition(self):
        text = self.random.choice(self.random.choice(self.rows))
        return text if self.random.random() < 0.5 else f"!({text})"

    def action(self):
        buffer = self.random.choice("mn")
        return self.random.choice([
            f"RELEASE({buffer});", f"RELEASE({buffer});", f"MAKE({buffer});", f"WRITE({buffer}, 0, 4);",
            f"WRITE({buffer}, 0, 4 * a + 4);", "SET(k, 1);", "SET(k, 1);", "LAUNCH(k);",
            f"for (int i = 0; i < b; i++)\nWRITE({buffer}, 4 * i, 4);",
            f"for (int i = 0; i < 200; i += 2)\nif ({self.condition()})\nWRITE({buffer}, i / 4, {self.random.choice([15, 16])});",
        ]) + "\n"

    def statement(self, depth):
        kind = self.random.randrange(8) if depth else 0
        if kind == 0:
            return self.action()
        if kind == 1:
            return f"if ({self.condition()})\nreturn;\n"
        otherwise = f" else {{\n{self.statement(depth - 1)}}}" if kind == 2 else ""
        return f"if ({self.condition()}) {{\n{self.statement(depth - 1)}}}{otherwise}\n"

    def function(self, name):
        self.rows = self.random.sample(CONDITIONS, 2)
        body = "".join(self.statement(self.random.randint(1, 2)) for _ in range(5))
        return (f"void {name}(Gpu *gpu) {{ int a = rand(), b = rand(); if (a > {LARGEST} || b > {LARGEST}) return;\n"
                "int big = 0, gap = b - a, mode = b > 12 ? 2 : 1; if (a > 8) big = 1;\n"
                f"cl_mem m, n; cl_kernel k; MAKE(m); MAKE(n); KERNEL(k); SET(k, 0);\n{body}}}\n")


class Witnesses(TestCase):
    def test_each_finding_happens_for_some_input_and_most_faults_are_found(self):
        writer, names = Programs(SEED), [f"f{i}" for i in range(200)]
        calls = "".join(f"next = 0; {name}(0);" for name in names)
        source = self.write("tied.c", STUB + "".join(map(writer.function, names)) +
                            f"#ifdef RUN\nint main(void) {{ for (int i = 0; i < {(LARGEST + 1) ** 2}; i++) {{\n"
                            f"inputs[0] = i % {LARGEST + 1}; inputs[1] = i / {LARGEST + 1}; {calls} }} }}\n#endif\n")
        faults = {}
        for line in run(self.compile(source, "-DRUN")).stdout.splitlines():
            number, rule, a, b = line.split()
            faults.setdefault((int(number), rule), []).append({"a": int(a), "b": int(b)})

        rules = {rule for _, rule in faults}
        findings = [d for d in lint("-I", TESTDATA / "include", source)["diagnostics"] if d["rule"] in rules]
        found = {(line, d["rule"]) for d in findings for _, line in places(d)}
        lines = source.read_text().split("\n")
        self.assertEqual([f"{rule}:{line}: {lines[line - 1]}" for line, rule in sorted(found - faults.keys())], [])
        self.assertGreater(len(found), len(faults) * 2 / 3)

        shown = 0
        for d in findings:
            values = {name: int(value) for note in d["notes"] if note.get("role") == "condition"
                      for name, value in re.findall(r"'([ab])' is (\d+)", note["message"])}
            shown += bool(values)
            self.assertTrue(any(values.items() <= inputs.items() for inputs in faults[d["line"], d["rule"]]), d)
        self.assertGreater(shown, len(findings) / 3)


if __name__ == "__main__":
    unittest.main()
