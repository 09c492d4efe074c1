#!/usr/bin/env python3
"""Runs other people's programs bare and under cldiag --run --sanitize, and compares what they give.

Usage: outside.py BIN_FOLDER JOBS WHAT...

WHAT is clblast, clpeak, ffmpeg or pyopencl, as Debian packages them, or any command in quotes. `clblast:gemm` takes
the programs whose names match that pattern. The first OpenCL device is used. Findings on kernels are listed, to be judged.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

EXAMPLES = Path(os.environ.get("PYOPENCL_EXAMPLES", "/usr/share/doc/python-pyopencl-doc/examples"))
RULES = "launch-overrun array-overrun arg-local misaligned-access data-race barrier-divergence uninitialized-buffer " \
        "uninitialized-value".split()

# Runs an example with fixed random numbers, and prints a hash of each array that it reads back, and nothing else.
# The matrices of transpose.py are made smaller.
PYOPENCL_RUNNER = """
import numpy, os, pyopencl, random, sys, zlib
numpy.random.seed(1)
random.Random.seed = lambda self, a=None, seed=random.Random.seed: seed(self, a or 1)
generator, copy, hashes = numpy.random.default_rng, pyopencl.enqueue_copy, sys.stdout
numpy.random.default_rng = lambda seed=1: generator(seed)
def hashed(queue, to, source, **options):
    event = copy(queue, to, source, **options)
    if isinstance(to, numpy.ndarray) and options.get("is_blocking", True):
        fields = [to[name] for name in to.dtype.names if name != "pad"] if to.dtype.names else [to]
        print(*(zlib.crc32(field.tobytes()) for field in fields), file=hashes)
    return event
pyopencl.enqueue_copy, sys.stdout, sys.argv = hashed, open(os.devnull, "w"), sys.argv[1:]
exec(open(sys.argv[0]).read().replace("arange(10, 13, 0.125)", "arange(6, 9, 0.5)"), {"__name__": "__main__"})
"""
PYOPENCL_EXAMPLES = [
    "demo.py", "demo-struct-reduce.py", "demo_array.py", "demo_array_svm.py", "demo_elementwise.py",
    "demo_elementwise_complex.py", "demo_meta_template.py", "median-filter.py", "narray.py", "svm.py",
    "transpose.py", "n-body.py -n 256 -i 4", "pi-monte-carlo.py -i 100000 -b 8 -e 8 -f 4 -l 4",
    "black-hole-accretion.py -n -s 32 -o TrajectoPixel",
]

KERNELS = """
__kernel void fill(__write_only image2d_t to, uint frame)
{ write_imagef(to, (int2)(get_global_id(0), get_global_id(1)), get_global_id(0) / 128.0f); }
__kernel void copy(__write_only image2d_t to, uint frame, __read_only image2d_t from)
{ int2 at = (int2)(get_global_id(0), get_global_id(1)); write_imagef(to, at, read_imagef(from, at)); }
"""
VIDEO, MAP = "testsrc2=s=128x96:d=0.2,format={0},hwupload", "testsrc=s=128x96:d=0.2,format=gray16,lut=y=val/700,hwupload"
FILTERS = [
    *(("yuv420p", f"{VIDEO},{name}") for name in [
        "avgblur_opencl=3", "boxblur_opencl=2:1", "convolution_opencl", "dilation_opencl", "erosion_opencl",
        "nlmeans_opencl=1:3:3:5:5", "pad_opencl=160:160:4:4", "prewitt_opencl", "roberts_opencl", "sobel_opencl",
        "transpose_opencl", "unsharp_opencl", "unsharp_opencl=lx=23:ly=23", "deshake_opencl", "program_opencl=k.cl:copy"]),
    ("rgba", f"{VIDEO},colorkey_opencl=green:0.3:0.1"),
    ("yuv420p", "openclsrc=k.cl:fill:128x96:yuv420p"),
    ("yuv420p", f"{VIDEO}[a];{VIDEO}[b];[a][b]overlay_opencl=8:8"),
    ("yuv420p", f"{VIDEO}[a];{VIDEO}[b];[a][b]xfade_opencl=duration=0.1"),
    ("yuv420p", f"{VIDEO}[a];{MAP}[x];{MAP}[y];[a][x][y]remap_opencl"),
    ("p010", "testsrc2=s=128x96:d=0.2,format=p010,setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc,"
             "hwupload,tonemap_opencl=tonemap=hable:format=p010"),
]


class Program(NamedTuple):
    name: str
    command: list[str]
    timings: str = "$^"  # a pattern for what may differ between runs


def suite(what: str) -> list[Program]:
    if what == "clblast":
        folder = Path(shutil.which("clblast_test_xgemm") or sys.exit("install clblast-tests")).parent
        return [Program(path.name, [str(path)]) for path in sorted(folder.glob("clblast_test_x*"))]
    if what == "clpeak":
        return [Program(what, [what], r":.*")]
    if what == "ffmpeg":
        start = "ffmpeg -v error -init_hw_device opencl=d:0.0 -filter_hw_device d -filter_complex".split()
        return [Program(re.findall(r"\w*opencl\w*", graph)[0],
                        [*start, f"{graph.format(pixels)},hwdownload,format={pixels}", *"-frames:v 5 -f framemd5 -".split()])
                for pixels, graph in FILTERS]
    if what == "pyopencl":
        python = os.environ.get("PYTHON", "/usr/bin/python3")
        return [Program(line.split()[0], [python, "-c", PYOPENCL_RUNNER, *f"{EXAMPLES}/{line}".split()])
                for line in PYOPENCL_EXAMPLES]
    return [Program(what, shlex.split(what))]


def compare(cldiag: Path, program: Program) -> tuple[bool, int, int]:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "k.cl").write_text(KERNELS)
        (Path(folder) / "noisyImage.jpg").symlink_to(EXAMPLES / "noisyImage.jpg")
        output = Path(folder) / "report.json"
        runs, seconds = [], []
        checker = [str(cldiag), "--run", "--sanitize", "--format", "json", "--output", str(output), "--"]
        for command in program.command, checker + program.command:
            start = time.monotonic()
            runs.append(subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True,
                                       text=True, errors="replace",
                                       env={**os.environ, "PYOPENCL_CTX": "0", "PYOPENCL_NO_CACHE": "1"}))
            seconds.append(time.monotonic() - start)
        report = json.loads(output.read_text())
    bare, checked = (re.sub(program.timings, "", run.stdout) for run in runs)
    is_same = bare == checked and runs[0].returncode == report["run"].get("exit_status")
    counts = report["run"].get("sanitizer", {})
    rewritten, kernels = counts.get("kernels_rewritten", 0), counts.get("kernels", 0)
    lines = [f"{program.name}: exit {runs[0].returncode}, {len(bare.splitlines())} lines {'the same' if is_same else 'DIFFER'}, "
             f"{rewritten} of {kernels} kernels rewritten, {seconds[0]:.0f} s bare and {seconds[1]:.0f} s checked"]
    lines += runs[0].stderr.splitlines()[-1:] if runs[0].returncode or not kernels else []
    lines += sorted({gap["reason"] for gap in report["coverage"]["gaps"] if gap["kind"] == "kernel-unsanitized"})
    lines += [f"{d['file']}:{d['line']}: {d['rule']}: {d['message']}: {d.get('label')}" for d in report["diagnostics"]
              if d["rule"] in RULES and d["severity"] != "advice"]
    print("\n    ".join(lines), flush=True)
    return is_same, rewritten, kernels


def compare_all(tools: Path, jobs: int, programs: list[Program]) -> None:
    with ThreadPoolExecutor(jobs) as pool:
        results = [result for result in pool.map(lambda program: compare(tools / "cldiag", program), programs)
                   if result[2] or not result[0]]
    same, rewritten, kernels = map(sum, zip((0, 0, 0), *results))
    print(f"{same} of the {len(results)} programs that launched a kernel gave the same; "
          f"{rewritten} of {kernels} kernels were rewritten")


def main(tools: Path, jobs: int, words: list[str]) -> None:
    programs = []
    for word in words:
        what, _, part = word.partition(":") if " " not in word else (word, "", "")
        programs += [program for program in suite(what) if re.search(part, program.name)]
    compare_all(tools, jobs, programs)


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]), sys.argv[3:])
