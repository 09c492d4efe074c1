#!/usr/bin/env python3
"""Removes or moves one barrier at a time in real kernels, and counts the races that cllint finds.

Oclgrind is the judge: an edit counts where it sees a race after it, and none before. The kernels are those of
https://github.com/mc-imperial/GPUVerifyBenchmarks, whose second lines give their launches. Each is linted twice:
by itself, with no sizes, and with a host that is written for it from that launch.
"""

import argparse
import hashlib
import json
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ANNOTATIONS = ["__requires", "__ensures", "__invariant", "__global_invariant", "__candidate_invariant", "__assume",
               "__global_requires", "__function_wide_invariant", "__candidate_global_invariant", "__assert"]
SCALARS = {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"}
BARRIER = re.compile(r"\s*barrier\s*\(.*\)\s*;\s*$")
JUDGE_SECONDS = 3
HOST = """#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
enum { WORDS = 1 << 15 };
static char text[1 << 20];
static int ones[WORDS];
int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    fread(text, 1, sizeof text - 1, fopen("k.cl", "rb"));
    const char *source = text;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 1, &device, "", NULL, NULL))
        return 1;
    cl_kernel kernel = clCreateKernel(program, "%s", NULL);
    for (int i = 0; i < WORDS; i++)
        ones[i] = 1 + i %% 7;
%s
    size_t global[] = {%s}, local[] = {%s};
    return clEnqueueNDRangeKernel(queue, kernel, %d, NULL, global, local, 0, NULL, NULL) || clFinish(queue);
}
"""


@dataclass
class Subject:
    lines: list[str]
    host: str


def set_argument(index: int, declaration: str, original: str) -> str | None:
    words = re.findall(r"\w+", re.sub(r"\[.*", "", declaration.replace("unsigned int", "uint").replace("unsigned", "uint")))
    if "*" in declaration or "[" in declaration:
        if {"local", "__local"} & set(words):
            return f"    clSetKernelArg(kernel, {index}, 8192, NULL);"
        return (f"    cl_mem a{index} = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof ones, ones, NULL);\n"
                f"    clSetKernelArg(kernel, {index}, sizeof a{index}, &a{index});")
    types = [word for word in words[:-1] if word in SCALARS]
    required = re.search(rf"__requires\s*\(\s*{words[-1]}\s*==\s*(\d+)\s*\)", original)
    return (f"    cl_{types[0]} a{index} = {required[1] if required else 64};\n"
            f"    clSetKernelArg(kernel, {index}, sizeof a{index}, &a{index});") if types else None


def read_subject(path: Path) -> Subject | None:
    """None for a kernel with no barrier, or one that takes an image or a struct."""
    original = path.read_text(errors="replace")
    flags = "".join(original.splitlines()[1:2])
    sizes = {name: [int(n) for n in re.findall(r"\d+", text)] for name, text in re.findall(r"--(\w+)=(\S+)", flags)}
    local = sizes.get("local_size", [])
    whole = sizes.get("global_size") or [a * b for a, b in zip(local, sizes.get("num_groups", []))]
    text = subprocess.run(["cpp", "-P", "-w", "-xc", "-undef", *re.findall(r"-D\S+", flags),
                           *(f"-D{name}(...)=((void)0)" for name in ANNOTATIONS), path],
                          capture_output=True, text=True, errors="replace", check=False).stdout
    head = re.search(r"\b(?:__)?kernel\b[^;{]*?\bvoid\s+(\w+)\s*\((.*?)\)\s*\{", text, re.DOTALL)
    if not head or not local or len(whole) != len(local) or "barrier" not in text:
        return None
    arguments = [set_argument(i, declaration, original) for i, declaration in enumerate(head[2].split(","))]
    if None in arguments:
        return None
    host = HOST % (head[1], "\n".join(map(str, arguments)), str(whole)[1:-1], str(local)[1:-1], len(local))
    return Subject([line for line in text.splitlines() if line.strip()], host)


def is_statement(lines: list[str], at: int) -> bool:
    line = lines[at].strip()
    return line.endswith(";") and not re.search(r"[{}]|\b(for|else|return|break)\b", line) and \
        lines[at - 1].rstrip().endswith((";", "{", "}"))


def edits(lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    for at, line in enumerate(lines):
        if not BARRIER.match(line):
            continue
        yield f"{at + 1} removed", [*lines[:at], ";", *lines[at + 1:]]
        if is_statement(lines, at) and is_statement(lines, at - 1):
            yield f"{at + 1} moved up", [*lines[:at - 1], line, lines[at - 1], *lines[at + 1:]]
        if is_statement(lines, at) and is_statement(lines, at + 1):
            yield f"{at + 1} moved down", [*lines[:at], lines[at + 1], line, *lines[at + 2:]]


def judge(folder: Path, verdicts: Path) -> bool | None:
    """Whether Oclgrind sees a race. None where the kernel does not run to its end."""
    known = verdicts / hashlib.sha256((folder / "k.cl").read_bytes() + (folder / "main.c").read_bytes()).hexdigest()
    if not known.exists():
        if not (folder / "app").exists():
            subprocess.run(["cc", "-w", "main.c", "-o", "app", "-lOpenCL"], cwd=folder, check=True)
        done = subprocess.run(["prlimit", f"--cpu={JUDGE_SECONDS}", "--core=0", "oclgrind", "--data-races", "--quick",
                               "--num-threads", "1", "--local-mem-size", "1048576", "--max-errors", "100000", "./app"],
                              cwd=folder, capture_output=True, check=False)
        races = b"data race" in done.stderr
        known.write_text(json.dumps(races if races or done.returncode == 0 else None))
    verdict: bool | None = json.loads(known.read_text())
    return verdict


def finds_race(cllint: Path, folder: Path, path: str) -> bool:
    return subprocess.run([cllint, "--no-cache", "--select", "data-race", path], cwd=folder, capture_output=True,
                          check=False).returncode == 1


def measure(cllint: Path, name: str, subject: Subject, verdicts: Path, tally: Counter[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "main.c").write_text(subject.host)
        for edit, lines in [("unchanged", subject.lines), *edits(subject.lines)]:
            (folder / "k.cl").write_text("\n".join(lines) + "\n")
            races = judge(folder, verdicts)
            if edit == "unchanged" and races is not False:
                tally["kernels left out"] += 1
                return
            if races is None:
                continue
            kind = "kernels" if edit == "unchanged" else "edits that race" if races else "harmless edits"
            tally[kind] += 1
            for way, path in ("with a host", "main.c"), ("alone", "k.cl"):
                is_found = finds_race(cllint, folder, path)
                tally[f"{kind}, blamed {way}"] += is_found
                if is_found != races:
                    print("missed" if races else "blamed", way, name, edit, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cllint", type=Path)
    parser.add_argument("folders", type=Path, nargs="+", help="of the benchmarks, or of some of their suites")
    parser.add_argument("--verdicts", type=Path, default=Path("build/verdicts"), help="where Oclgrind's are kept")
    arguments = parser.parse_args()
    arguments.verdicts.mkdir(parents=True, exist_ok=True)
    tally: Counter[str] = Counter()
    for path in sorted(path for folder in arguments.folders for path in folder.rglob("*.cl")):
        subject = read_subject(path)
        if subject:
            measure(arguments.cllint.resolve(), str(path), subject, arguments.verdicts, tally)
    for name, count in sorted(tally.items()):
        print(f"{count:5} {name}")


if __name__ == "__main__":
    main()
