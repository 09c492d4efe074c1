#!/usr/bin/env python3
"""Runs Rodinia's programs bare and under cldiag --run --sanitize, on the first OpenCL device.

Usage: rodinia.py BIN_FOLDER CHECKOUT gpu|cpu compare|time|oclgrind JOBS [PROGRAM...]

CHECKOUT is a clone of github.com/yuhc/gpu-rodinia, into which the programs and their data are written. With GCC 13 or
later, three of them need CXX='c++ -fno-unreachable-traps'.

`compare` checks that each reads back the same bytes under all checks. `time` gives what `memory` costs, for all launches
of each kernel with their clFinish. `oclgrind` times all checks beside Oclgrind's, at small sizes. Otherwise the sizes are
those of Rodinia's `run` scripts, with fewer iterations. `cpu` shrinks them, and counts processor time, which other work
on the machine does not inflate.
"""

import random
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from outside import Program, compare_all
from sanitize import BENCH, Times, print_table

# The sources and the arguments of each.
PROGRAMS = {
    "backprop": ("*.c *.cpp", "-n 4194304"),
    "bfs": ("*.cpp", "../../data/graph"),
    "gaussian": ("-DTIMING gaussianElim.cpp clutils.cpp utils.cpp ../util/*.c", "-s 2048 -q"),
    "hotspot": ("*.c", "1024 4 400 ../../data/grid ../../data/grid output.txt"),
    "hotspot3D": ("*.c", "-n 512 -l 8 -i 20 -f ../../data/grid ../../data/grid output.txt"),
    "kmeans": ("*.cpp cluster.c kmeans_clustering.c read_input.c rmse.c", "-i ../../data/points"),
    "lavaMD": ("main.c kernel/*.c util/*/*.c", "-boxes1d 20"),
    "lud": ("ocl/lud.cpp common/common.c -Icommon", "-s 4096"),
    "nw": ("nw.c", "8192 10 nw.cl"),
    "particlefilter": ("*_naive_seq.cpp", "-x 128 -y 128 -z 10 -np 40000"),
    "pathfinder": ("-DTIMING *.cpp ../util/*.c", "-c 100000 -r 100 -h 20"),
    "srad": ("main.c kernel/*wrapper.c util/*/*.c", "-n 100 -l 0.5 -s 502 458"),
    "streamcluster": ("*.cpp", "10 20 64 16384 16384 1000 none output.txt 1 -p 0"),
}
# For a CPU: a part of the arguments, and what replaces it.
SMALLER = {
    "backprop": ("4194304", "262144"), "gaussian": ("2048", "256"), "hotspot": ("1024 4 400", "512 4 16"),
    "hotspot3D": ("-i 20", "-i 4"), "lavaMD": ("20", "5"), "lud": ("4096", "512"), "nw": ("8192", "2048"),
    "particlefilter": ("40000", "4000"), "pathfinder": ("100000", "20000"), "srad": ("-n 100", "-n 10"),
    "streamcluster": ("16384", "2048"),
}
# For Oclgrind: all the arguments, of the programs whose data can be made small.
SMALLEST = {
    "backprop": "-n 8192", "gaussian": "-s 64 -q", "hotspot": "128 4 4 ../../data/grid ../../data/grid output.txt",
    "hotspot3D": "-n 64 -l 8 -i 2 -f ../../data/grid ../../data/grid output.txt", "lavaMD": "-boxes1d 1", "lud": "-s 128",
    "nw": "256 10 nw.cl", "particlefilter": "-x 128 -y 128 -z 3 -np 1000", "pathfinder": "-c 1000 -r 20 -h 10",
    "srad": "-n 1 -l 0.5 -s 128 128",
}


def write_data(folder: Path) -> None:
    chance, nodes = random.Random(1), 1 << 20

    def numbers(count: int, most: int, form: str) -> str:
        return "".join(map(form.format, chance.choices(range(1, most), k=count)))

    (folder / "srad").mkdir(parents=True)
    (folder / "srad/image.pgm").write_text("P2\n458 502\n255\n" + numbers(458 * 502, 256, "{} "))
    (folder / "grid").write_text(numbers(1 << 21, 100, "0.{}\n"))
    (folder / "points").write_text("".join(f"{i}{numbers(34, 100, ' {}')}\n" for i in range(100_000)))
    (folder / "graph").write_text(f"{nodes}\n" + "".join(f"{6 * i} 6\n" for i in range(nodes)) + f"0\n{6 * nodes}\n"
                                  + numbers(6 * nodes, nodes, "{} 1\n"))


def build(checkout: Path, name: str, device: str, mode: str) -> Program:
    sources, arguments = PROGRAMS[name]
    if mode == "oclgrind":
        arguments = SMALLEST[name]
    elif device == "cpu" and name in SMALLER:
        arguments = arguments.replace(*SMALLER[name])
    folder = checkout / "opencl" / name
    wraps = "".join(f",--wrap={call}" for call in "time clEnqueueReadBuffer clEnqueueMapBuffer clEnqueueNDRangeKernel".split())
    if not (folder / "app").exists():
        compiler = "${CXX:-c++} -std=gnu++11" if ".cpp" in sources or name == "nw" else "cc -fcommon"
        command = (f'{compiler} -g -w -fopenmp -DCL_TARGET_OPENCL_VERSION=120 -I../util {sources} -x c "$0" -o app '
                   f"-Wl{wraps} -lOpenCL -lm")
        subprocess.run(["sh", "-c", command, BENCH / "rodinia.c"], cwd=folder, check=True)
    return Program(name, ["env", "-C", str(folder), "./app", *arguments.split()])


def measure(programs: list[Program], device: str, *prefix: str) -> Times:
    times: Times = defaultdict(float)
    for program in programs:
        done = subprocess.run(["env", f"TIME_KERNELS={device}", *prefix, *program.command], capture_output=True, text=True)
        if "sanitizer did not check" in done.stderr:
            sys.exit(done.stderr)
        for kernel, seconds in map(str.split, done.stdout.splitlines()):
            times[f"{program.name}: {kernel}"] += float(seconds)
    return times


def main(tools: Path, checkout: Path, device: str, mode: str, jobs: int, names: list[str]) -> None:
    if not (checkout / "data/srad").exists():
        write_data(checkout / "data")
    with ThreadPoolExecutor(jobs) as pool:
        programs = list(pool.map(lambda name: build(checkout, name, device, mode),
                                 names or list(SMALLEST.keys() if mode == "oclgrind" else PROGRAMS.keys())))
    cldiag = [str(tools / "cldiag"), "--run", "--no-timing"]
    if mode == "compare":
        compare_all(tools, jobs, programs)
    elif mode == "oclgrind":
        print_table("all checks", measure(programs, device, *cldiag, "--sanitize", "--"),
                    {"Oclgrind": measure(programs, device, "oclgrind", "--data-races", "--uninitialized")})
    else:
        print_table("bare", measure(programs, device), {"`memory`": measure(programs, device, *cldiag, "--sanitize=memory", "--")})


if __name__ == "__main__":
    if len(sys.argv) < 6:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), sys.argv[3], sys.argv[4], int(sys.argv[5]), sys.argv[6:])
