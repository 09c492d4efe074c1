"""The table of buffers, the driver's hints, and where the time went."""

import unittest

from runs import PROGRAMS, RunTestCase, line_of
from support import run

SOURCE = PROGRAMS / "buffers.c"
SIZE = 16 << 20
NAMES = ["aligned", "shifted", "pinned", "plain"]


class Buffers(RunTestCase):
    def setUp(self):
        super().setUp()
        self.program = self.compile(SOURCE)

    def verdicts(self, report):
        rows = report["run"]["buffers"]
        self.assertEqual([row["line"] for row in rows], [line_of(SOURCE, f"cl_mem {name} =") for name in NAMES])
        return [row["verdict"] for row in rows]

    def test_sizes_traffic_and_times_on_pocl(self):
        report = self.watch(self.program).report
        self.assertEqual(self.verdicts(report), ["zero-copy", "zero-copy", "zero-copy", "copy"])
        self.assertEqual([(row["strategy"], row.get("alignment"), row["size"], row["bytes_mapped"], row["bytes_read"])
                          for row in report["run"]["buffers"]],
                         [("use-host-ptr", 4096, SIZE, 3 * SIZE, 0), ("use-host-ptr", 16, SIZE, 3 * SIZE, 0),
                          ("alloc-host-ptr", None, SIZE, 3 * SIZE, 0), ("plain", None, SIZE, 0, SIZE)])
        times = {row["name"]: row for row in report["run"]["time"]}
        self.assertEqual([times[name]["calls"] for name in ("builds", "transfers", "kernels", "waits")], [2, 19, 10, 13])
        [kernel] = report["run"]["kernels"]
        self.assertEqual((kernel["name"], kernel["timed_calls"]), ("count", 10))
        self.assertTrue(0 < kernel["device_seconds"] < report["run"]["seconds"])

    def test_without_evidence_the_verdict_is_unknown(self):
        report = self.watch(self.program, options=["--no-timing"]).report
        self.assertEqual(self.verdicts(report), ["unknown", "unknown", "unknown", "copy"])
        self.assertNotIn("device_seconds", report["run"]["kernels"][0])

    def test_intels_hints_are_at_their_lines(self):
        report = self.watch(self.program, env=self.intel("tgllp")).report
        self.assertEqual(self.verdicts(report), ["zero-copy", "copy", "zero-copy", "copy"])
        bad = {(hint["line"], hint["call"], hint["count"]) for hint in report["run"]["hints"] if hint["level"] == "bad"}
        calls = [("cl_mem shifted =", "clCreateBuffer", 1), ("clEnqueueMapBuffer", "clEnqueueMapBuffer", 3),
                 ("clEnqueueUnmap", "clEnqueueUnmapMemObject", 3), ("clEnqueueRead", "clEnqueueReadBuffer", 1)]
        self.assertEqual(bad, {(line_of(SOURCE, text), call, count) for text, call, count in calls})
        self.assertFalse([hint for hint in report["run"]["hints"] if "Profiling" in hint["text"]])

    def test_a_context_that_is_made_from_a_type_alone_has_hints_too(self):
        program = self.compile(self.write("main.c", """#include <CL/cl.h>
            int main(void) {
                cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU, NULL, NULL, NULL);
                clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, 4096, NULL, NULL);
            }"""))
        hints = self.watch(program, env=self.intel("tgllp")).report["run"]["hints"]
        self.assertIn("clCreateBuffer", [hint["call"] for hint in hints])

    def test_a_discrete_gpu_copies_whatever_it_promised(self):
        self.assertEqual(self.verdicts(self.watch(self.program, env=self.intel("dg1")).report), ["copy"] * 4)

    def test_the_programs_callback_and_queries_see_what_they_saw_before(self):
        env = self.intel("tgllp")
        for command in [self.program], [self.program, "--own-hints"]:
            bare = run(*command, env=env).stdout
            self.assertEqual("heard" in bare, len(command) > 1)
            self.assertEqual(self.watch(*command, env=env).stdout, bare)


if __name__ == "__main__":
    unittest.main()
