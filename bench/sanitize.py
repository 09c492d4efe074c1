#!/usr/bin/env python3
"""Times the kernels of sanitize.cl bare, under cldiag --run --sanitize, and under the peers that are installed.

Usage: sanitize.py BIN_FOLDER [N [PEER_N]]

It uses the first OpenCL device. N scales the kernels. Oclgrind, and compute-sanitizer on the same source as CUDA, are
too slow for that size: they get PEER_N, as does the sanitizer beside them. A time is the shortest of several launches,
each with its clFinish, so it includes the clearing of shadows and the reading of the report.
"""

import ast
import math
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

BENCH = Path(__file__).resolve().parent
Times = dict[str, float]

CUDA_PRELUDE = r"""
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>
#define __kernel __global__
#define __global
#define __local __shared__
#define AXIS(v, d) ((d) ? v.y : v.x)
#define get_local_id(d) AXIS(threadIdx, d)
#define get_group_id(d) AXIS(blockIdx, d)
#define get_global_id(d) (AXIS(blockIdx, d) * AXIS(blockDim, d) + AXIS(threadIdx, d))
#define get_global_size(d) (AXIS(gridDim, d) * AXIS(blockDim, d))
#define barrier(flags) __syncthreads()
#define atomic_add atomicAdd
#define rsqrt rsqrtf
struct Buffer {
    void *address;
    Buffer(char kind, size_t count, size_t range = 1) {
        std::vector<int> data(count);
        for (size_t i = 0; i < count; i++) {
            data[i] = kind == 'i' ? i : kind == 'r' ? (i * 2654435761u >> 7) % range : 0;
            if (kind == 'f') *(float *)&data[i] = i % 1000 + 0.5f;
        }
        cudaMalloc(&address, 4 * count);
        cudaMemcpy(address, data.data(), 4 * count, cudaMemcpyHostToDevice);
    }
    template <class T> operator T *() { return (T *)address; }
};
template <class Kernel, class... Arguments>
void time(const char *name, Kernel kernel, dim3 global, dim3 local, Arguments... arguments) {
    double shortest = 1e9;
    for (int pass = 0; pass < 2; pass++) {
        auto start = std::chrono::steady_clock::now();
        kernel<<<dim3(global.x / local.x, global.y / local.y), local>>>(arguments...);
        if (cudaDeviceSynchronize() != cudaSuccess) exit(1);
        shortest = std::min(shortest, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    printf("%s %.9f\n", name, shortest);
}
"""


def evaluate(node: ast.AST, size: int) -> int:
    if isinstance(node, ast.BinOp):
        left, right = evaluate(node.left, size), evaluate(node.right, size)
        return left * right if isinstance(node.op, ast.Mult) else left // right
    return size if isinstance(node, ast.Name) else int(ast.unparse(node))


def kernels(size: int) -> str:
    return re.sub(r"\{(N[N*/0-9]*)\}", lambda match: str(evaluate(ast.parse(match[1], mode="eval").body, size)),
                  (BENCH / "sanitize.cl").read_text())


def as_cuda(source: str) -> str:
    calls = []
    for line in re.findall(r"// launch: (.*)", source):
        name, *sizes = line.split()[:3]
        arguments = [re.sub(r"^([a-z])[a-z]*:(.*)", r"Buffer('\1', \2)", word).replace(":", ", ")
                     for word in line.split()[3:]]
        shapes = [f"dim3({size.replace('x', ', ')})" for size in sizes]
        calls.append(f'time("{name}", {", ".join([name, *shapes, *arguments])});')
    return CUDA_PRELUDE + source + "int main() {\n" + "\n".join(calls) + "\n}\n"


def measure(*command: str | Path) -> Times:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode or "sanitizer did not check" in done.stderr:
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return {name: float(time) for name, time in re.findall(r"^([a-z_]+) ([0-9.]+)", done.stdout, re.M)}


def print_table(base: str, times: Times, others: dict[str, Times]) -> None:
    print(f"\n| kernel | {base} | " + " | ".join(others) + " |\n|---|" + "--:|" * (len(others) + 1))
    for name, time in times.items():
        print(f"| {name} | {time * 1e3:.3f} ms | " + " | ".join(f"{o[name] / time:.2f}" for o in others.values()) + " |")
    means = [math.exp(statistics.fmean(math.log(o[name] / times[name]) for name in times)) for o in others.values()]
    print("| geometric mean | | " + " | ".join(f"{mean:.2f}" for mean in means) + " |", flush=True)


def main(folder: Path, tools: Path, size: int = 512, peer_size: int = 64) -> None:
    host, large, small = folder / "host", folder / "large.cl", folder / "small.cl"
    subprocess.run(["cc", "-O2", BENCH.parent / "testdata/sanitize/host.c", "-o", host, "-lOpenCL"], check=True)
    large.write_text(kernels(size))
    small.write_text(kernels(peer_size))

    def sanitized(checks: str, source: Path) -> Times:
        return measure(tools / "cldiag", "--run", "--no-timing", f"--sanitize={checks}", "--", host, source, "7")

    everything = "memory,races,uninitialized"
    print_table("bare", measure(host, large, "7"),
                {"`memory`": sanitized("memory", large), "all checks": sanitized(everything, large)})
    if shutil.which("compute-sanitizer"):
        (folder / "small.cu").write_text(as_cuda(kernels(peer_size)))
        subprocess.run(["nvcc", "-O2", "-arch=native", folder / "small.cu", "-o", folder / "cuda"], check=True)
        print_table("`memory`", sanitized("memory", small), {"compute-sanitizer": measure("compute-sanitizer", folder / "cuda")})
    elif shutil.which("oclgrind"):
        print_table("all checks", sanitized(everything, small),
                    {"Oclgrind": measure("oclgrind", "--data-races", "--uninitialized", host, small, "1")})


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), Path(sys.argv[1]).resolve(), *map(int, sys.argv[2:4]))
