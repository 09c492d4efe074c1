"""cldiag --matmul from end to end: the indexed kernels, the built-in ones, launches, speed and bad input."""

import csv
import shlex
import unittest

from matmul_support import KERNELS, MatmulCase, cause_ids, shape_text
from mutants import ARGS, FLAT, FREE, FULL, GRID, PANEL
from support import BUILD, CLDIAG, ROOT, VENDORS, run

OCLGRIND = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"
GUARDED = ["--kernel", KERNELS / "guarded.cl"]
QUICK = ["--shape", "16", "--no-timing", "--no-oclgrind", "--no-sanitizer"]

DIAGNOSES = {
    "mm_a.cl": ("Right only when M, K and N are multiples of 16.", ["no-edge-guard", "padded-pitch"]),
    "mm_c.cl": ("Right only when M and N have the same number of 16-blocks.", ["block-counts-mixed"]),
    "mm_d.cl": ("Right only when C starts as zeros.", ["accumulates-into-c"]),
    "mm_f.cl": ("Right only when K is a multiple of 8.", ["k-tail-dropped"]),
    "mm_h.cl": ("Right only when K is at most 16.", ["missing-barrier"]),
}


def indexed():
    with open(KERNELS / "index.tsv") as index:
        return {row["file"]: row for row in csv.DictReader(index, delimiter="\t")}


def flags_of(file):
    return ["--kernel", KERNELS / file, *shlex.split(indexed()[file]["flags"])]


class Verdicts(MatmulCase):
    def test_indexed_kernels(self):
        for file, row in indexed().items():
            with self.subTest(file):
                entry = self.check(*flags_of(file), "--no-timing")
                self.assertEqual(entry["verdict"], "pass" if row["verdict"] == "correct" else "fail")
                if entry["verdict"] == "pass":
                    continue
                found_by = "oclgrind:" if entry["found_by"] == "oclgrind" else ""
                self.assertEqual(found_by + shape_text(entry["smallest_failing"]), row["smallest_failing"])
                self.assertEqual((entry["condition"], cause_ids(entry)), DIAGNOSES[file])
                again = self.check(*shlex.split(entry["command"])[2:])
                self.assertEqual((again["verdict"], again["symptom"]), ("fail", entry["symptom"]))

    def test_text_maps_the_wrong_elements(self):
        result = self.matmul(*flags_of("mm_c.cl"), "--shape", "20x3x40")
        self.assertRegex(result.stdout, r"rows 0-19 +\.{32}\?{8}\n")

    def test_builtin_kernels(self):
        kernels = ("naive", "tiled", "panels", "slices", "tuned")
        expected = [(kernel, kind, "pass") for kind in ("float", "int", "double") for kernel in kernels]
        for env in (self.pocl(), self.oclgrind()):
            (device,) = self.report("--no-timing", env=env)["devices"]
            self.assertEqual([(each["kernel"], each["type"], each["verdict"]) for each in device["matmul"]], expected)

    def test_gpu_kernel_is_clean_under_oclgrind(self):
        source = self.write("gpu.cl", "".join((ROOT / "kernels" / f"matmul_{part}.cl").read_text()
                                              for part in ("common", "gpu")))
        for (tile_m, tile_n, item_m, teams), shape in (((64, 128, 8, 1), "3x19x5"), ((48, 64, 12, 4), "5x70x68")):
            options = f"-DT=float -DTILE_M={tile_m} -DTILE_N={tile_n} -DITEM_M={item_m} -DITEM_N=8 -DTEAMS={teams}"
            entry = self.check("--kernel", source, "--build-options", options, "--args", "A,B,C,M,K,N", "--global",
                               f"ceildiv(N,{tile_n})*128,ceildiv(M,{tile_m})", "--shape", shape, env=self.oclgrind())
            self.assertEqual((entry["verdict"], entry["shapes_under_oclgrind"]), ("pass", 1), entry)

    def test_what_oclgrind_cannot_run_is_not_the_kernels_fault(self):
        entry = self.check("--kernel", self.mutant("guarded.cl", FLAT), *ARGS, "--global", "M*N", "--local", "1",
                           "--shape", "3x4x5", env=self.oclgrind())
        self.assertEqual((entry["verdict"], entry["shapes_under_oclgrind"]), ("pass", 1), entry)

    def test_says_what_it_cannot_see_without_oclgrind(self):
        entry = self.check(*flags_of("mm_h.cl"), "--shape", "1x17x1", "--no-timing", "--no-sanitizer",
                           env={**self.pocl(), "PATH": "/nowhere"})
        self.assertRegex(entry["unchecked"][-1], "races and stray reads.*Oclgrind is not installed")

    def test_large_tiles_are_not_searched_for_uninitialized_values(self):
        entry = self.check(*flags_of("mm_b.cl"), "--multiple", "64x32x64", "--shape", "64x32x64", "--no-timing")
        self.assertEqual((entry["verdict"], entry["shapes_under_oclgrind"]), ("pass", 1))
        self.assertRegex(entry["unchecked"][0], "uninitialized values.*too large for Oclgrind")


@unittest.skipUnless((BUILD / "libexec" / "cllint" / "cllint-rewriter").exists(), "the sanitizer comes with cllint")
class Sanitizer(MatmulCase):
    def test_race(self):
        entry = self.check(*flags_of("mm_h.cl"), "--no-oclgrind")
        self.assertEqual((entry["found_by"], entry["condition"], cause_ids(entry)), ("sanitizer", *DIAGNOSES["mm_h.cl"]))
        self.assertIn("(lines 19 and 24)", entry["cause"])

    def test_race_that_shows_only_on_large_shapes(self):
        path = self.mutant("tiles.cl", {FREE: "", "= sum;": "= sum + (M > 1100 && N > 1100 && K > 8);"})
        entry = self.check("--kernel", path, *GRID, "--no-oclgrind")
        self.assertEqual((entry["found_by"], cause_ids(entry)), ("device", ["missing-barrier"]), entry)

    def test_stray_read_in_a_kernel_with_a_header(self):
        self.write("tile size.h", "#define TILE 8\n")
        path = self.mutant("tiles.cl", {"#define TILE 8": '#include "tile size.h"', "row < M && base + x": "base + x"})
        entry = self.check("--kernel", path, *GRID, "--shape", "3x8x8", "--no-oclgrind")
        self.assertEqual(entry["found_by"], "sanitizer")
        self.assertIn("reads outside a buffer (line 11)", entry["cause"])

    def test_a_tile_that_is_indexed_flat_passes(self):
        path = self.mutant("tiles.cl", {"a[y][x] =": "a[0][y * TILE + x] ="})
        entry = self.check("--kernel", path, *GRID, "--shape", "9x20x7", "--no-oclgrind", "--no-timing")
        self.assertEqual((entry["verdict"], entry["shapes_under_sanitizer"]), ("pass", 1), entry)


class Panels(MatmulCase):
    def binary(self, edits):
        path = self.folder / "panel image.bin"
        result = run(BUILD / "tests" / "matmul" / "save-binary", self.mutant("panel.cl", edits), path, env=self.pocl())
        self.assertEqual(result.returncode, 0, result.stderr)
        return path

    def test_correct_binary(self):
        entry = self.check("--binary", f"{self.binary({})}:panel", *PANEL.flags, "--shape", "50x7x20", "--no-timing")
        self.assertEqual(entry["verdict"], "pass")
        self.assertIn("Oclgrind needs the source", entry["unchecked"][0])

    def test_two_devices_disagree_about_a_faulty_binary(self):
        pocl = (VENDORS / "pocl.icd").read_text().strip()
        report = self.report("--binary", self.binary({"(N + 15)": "(M + 15)"}), "--kernel", KERNELS / "panel.cl",
                             *PANEL.flags, env=self.drivers(pocl, OCLGRIND))
        by_verdict = {device["matmul"][0]["verdict"]: device for device in report["devices"]}
        self.assertEqual(by_verdict["pass"]["platform"], "Oclgrind")
        entry = by_verdict["fail"]["matmul"][0]
        self.assertTrue(entry["from_binary"])
        self.assertEqual(entry["condition"], "Right only when N has no more 16-blocks than M.")
        self.assertEqual(cause_ids(entry), ["only-on-this-device", "block-counts-mixed"])
        (found,) = report["disagreements"]
        self.assertEqual((found["right_on"], found["wrong_on"]), (by_verdict["pass"]["index"], by_verdict["fail"]["index"]))

    def test_slices_at_misaligned_origins(self):
        entry = self.check("--kernel", KERNELS / "mm_b.cl", "--args", "A+s*K,B,C+s*N,K,N", "--global", "N,1",
                           "--loop", "s=M", "--shape", "2x3x3")
        self.assertIn("CL_MISALIGNED_SUB_BUFFER_OFFSET", entry["symptom"])


class Speed(MatmulCase):
    def test_work_groups_of_one(self):
        speed = self.check(*flags_of("mm_g.cl"), "--local", "1,1", "--shape", "200")["speed"]
        timing = speed["timings"][-1]
        self.assertEqual(shape_text(timing["shape"]), "200x200x200")
        for part in ("transfer", "launch", "kernel", "cpu_loop", "tuned_kernel"):
            self.assertGreater(timing[f"{part}_seconds"], 0)
        self.assertRegex(" ".join(speed["advice"]), "% transfer.*repay.*one work-item")


class Flags(MatmulCase):
    def test_inference(self):
        for file, inferred in {
            "mm_b.cl": "--args A,B,C,K,N --global N,M",
            "mm_c.cl": "--args A,B,C,M,K,N --global 1 --local 1",
            "mm_d.cl": "--args M,N,K,A,B,C --global M,N",
            "mm_f.cl": "--args M,N,K,A,B,C --global 'roundup(N,8),roundup(M,8)' --local 8,8",
            "mm_g.cl": "--args 'A,B,C,&N' --global N,N --type int --square",
        }.items():
            with self.subTest(file):
                self.assertEqual(self.check("--kernel", KERNELS / file, *QUICK)["inferred"], inferred)

    def test_launch_of_a_kernel_that_is_right_only_on_short_sums(self):
        entry = self.check("--kernel", self.mutant("tiles.cl", {FULL: f"{FULL}\nsum = 0;"}), *QUICK)
        self.assertEqual((entry["verdict"], entry["inferred"]),
                         ("fail", "--args A,B,C,M,K,N --global 'roundup(N,8),roundup(M,8)' --local 8,8"))

    def test_column_major_is_recognised(self):
        entry = self.check(*GUARDED, *GRID, "--column-major", "--shape", "5x7x9")
        self.assertEqual(cause_ids(entry), ["storage-order"])

    def test_file_as_saved_on_windows(self):
        self.write("my kernels/real.h", "#define REAL float\n")
        text = '#include "real.h"\n' + (KERNELS / "guarded.cl").read_text().replace("float sum", "REAL sum")
        path = self.write("my kernels/a: b.cl", b"\xef\xbb\xbf// caf\xe9\r\n" + text.replace("\n", "\r\n").encode())
        entry = self.check("--kernel", f"{path}:guarded", *GRID, "--shape", "3", "--no-timing")
        self.assertEqual((entry["verdict"], entry["unchecked"]), ("pass", []))

    def test_bad_input_names_its_cause(self):
        broken = self.write("broken.cl", "\nkernel void f(global float *c) { c[0] = missing; }")
        two = self.write("two.cl", "kernel void f(int a) {}\nkernel void g(int a) {}")
        odd = self.write("odd.cl", """typedef struct { int m, k, n; } Sizes;
            #define BUFFERS global float *a, global float *b, global float *c
            kernel void packed(BUFFERS, Sizes sizes) {}
            kernel void vector(BUFFERS, int4 sizes) {}
            kernel void image(read_only image2d_t a, global float *b, global float *c, int n) {}""")
        one_size = ["--args", "A,B,C,N", "--global", "N,M"]
        for flags, message in [
            (["--kernel", f"{odd}:packed", *one_size], r"\Acldiag.*'Sizes sizes' is more than one number"),
            (["--kernel", f"{odd}:vector", *one_size], "'int4 sizes' is more than one number"),
            (["--kernel", f"{odd}:image", *one_size], "'image2d_t a' is an image"),
            (["--kernel", KERNELS / "mm_g.cl", "--shape", "3x4x5"], "only a square --shape"),
            ([*GUARDED, "--args", "A,B,C,M", "--global", "N"], r"4 items.*6 parameters\n  kernel void guarded\(global const"),
            ([*GUARDED, "--args", "A,B,M,C,K,N", "--global", "N"], r"item 3 .*'global float \*C' takes a buffer"),
            ([*GUARDED, "--args", "C,B,A,M,K,N", "--global", "N"], "read-only"),
            ([*GUARDED, "--args", "A,A,C,M,K,N", "--global", "N"], "does not pass B"),
            ([*GUARDED, *GRID, "--type", "int"], "cannot take a matrix of int"),
            ([*GUARDED, "--global", "roundup(N,"], "--global .* at the end"),
            ([*GUARDED, "--global", "N,M", "--local", "4"], "2 dimensions"),
            ([*GUARDED, "--loop", "M"], "--loop .* name"),
            ([*GUARDED, "--shape", "3x4"], "--shape takes"),
            ([*GUARDED, "--shape", "3x4x5", "--square"], "--square and --multiple allow"),
            ([*GUARDED, "--type", "bfloat16"], "--type takes"),
            ([*GUARDED, "--transposed", "C"], "--transposed takes"),
            ([*GUARDED, "--args", "image(D)"], "expected A, B or C"),
            ([*GUARDED, *GRID[:4], "--local", "8192,8192"], "work-group size"),
            (["--kernel", KERNELS / "mm_e.cl"], "give it with --args"),
            (["--kernel", broken], r"broken.cl:2:\d+: .*'missing'"),
            (["--kernel", two], "several kernels.*[fg], [fg]"),
            (["--kernel", f"{two}:h"], "no kernel 'h'"),
            (["--kernel", self.folder / "absent.cl"], "absent.cl"),
            (["--kernel", CLDIAG], "NUL bytes"),
            (["--binary", two, *GRID], "does not take the binary"),
            (GRID, "--kernel or --binary"),
        ]:
            with self.subTest(message):
                result = self.matmul(*flags)
                self.assertEqual(result.returncode, 2, result.stdout)
                self.assertRegex(result.stderr, message)


if __name__ == "__main__":
    unittest.main()
