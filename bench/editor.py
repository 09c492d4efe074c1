#!/usr/bin/env python3
"""Times `cllint --lsp` from an edit to its findings, beside clangd, and prints tables in Markdown.

Each edit types a new comment into the middle of a file, so no text comes twice. The servers take turns, edit by
edit. A figure is the median wall time until the diagnostics of that version arrive, or with --cpu the processor time
that the server's processes use meanwhile.
"""

import argparse
import contextlib
import json
import re
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from lsp_client import Client
from programs import Shape, write_project
from speed import SETTLING_SECONDS, row, table

PAUSE_SECONDS = 0.1  # between keys
C_MAIN = """
int main(void)
{{
    static float data[1024];
    cl_device_id device;
    cl_int status;
    CHECK(clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    Gpu gpu = {{clCreateContext(NULL, 1, &device, NULL, NULL, &status)}};
    CHECK(status);
    gpu.queue = clCreateCommandQueue(gpu.context, device, 0, &status);
    CHECK(status);
    run_{file}(&gpu, data, 1024);
    clReleaseCommandQueue(gpu.queue);
    clReleaseContext(gpu.context);
}}
"""
CXX_MAIN = """
int main()
{{
    std::vector<float> data(1024);
    Gpu gpu{{cl::Context(CL_DEVICE_TYPE_ALL)}};
    gpu.queue = cl::CommandQueue(gpu.context);
    run_{file}(&gpu, data.data(), 1024);
}}
"""


def write_programs(root: Path, shape: Shape) -> list[Path]:
    """Gives the first host file and its kernel."""
    write_project(root, shape)
    hosts = [root / "src" / f"part_{file}.{'cpp' if shape.cxx else 'c'}" for file in range(shape.files)]
    for file, host in enumerate(hosts):
        host.write_text(host.read_text() + (CXX_MAIN if shape.cxx else C_MAIN).format(file=file))
    (root / "compile_commands.json").write_text(json.dumps([
        {"directory": str(root), "file": str(host), "arguments": ["c++" if shape.cxx else "cc", "-Iinclude", "-c", str(host)]}
        for host in hosts]))
    time.sleep(SETTLING_SECONDS)
    return [hosts[0], root / "kernels" / "part_0.cl"]


@contextlib.contextmanager
def serving(command: Sequence[object], root: Path, file: Path) -> Iterator[Client]:
    client = Client(command)
    try:
        client.initialize(root)
        client.open(file)
        client.findings(file)
        yield client
    finally:
        client.stop()


def processor_seconds(pid: int) -> float:
    with contextlib.suppress(OSError):
        return time.clock_gettime(~pid << 3 | 2)  # as clock_getcpuclockid() makes it
    return 0


def type_comment(client: Client, file: Path, cpu: bool, **more: bool) -> float:
    text = client.text(file)
    place = re.compile(r";( /\* \d+ \*/|)\r?$", re.M).search(text, len(text) // 2)
    assert place, f"{file} has no statement in its second half"
    before = {pid: processor_seconds(pid) for pid in client.family()}
    wall = client.time_edit(file, *place.span(1), f" /* {time.time_ns()} */", **more)
    return sum(processor_seconds(pid) - before.get(pid, 0) for pid in client.family()) if cpu else wall


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.1f} ms"


def compare(cllint: Sequence[object], clangd: str, scratch: Path, edits: int, cpu: bool) -> None:
    table("Twenty programs", "edit in", "cllint", "clangd", "clangd, with no delay")
    c_host, kernel = write_programs(scratch / "c", Shape())
    cxx_host, _ = write_programs(scratch / "cxx", Shape(cxx=True))
    for title, file in ("a C host", c_host), ("a C++ host", cxx_host), ("a kernel", kernel):
        root = file.parent.parent
        with serving(cllint, root, file) as ours, serving([clangd, "--background-index=false"], root, file) as theirs:
            assert any(params["diagnostics"] for params in ours.published.values())
            turns: list[tuple[Client, dict[str, bool]]] = [(ours, {}), (theirs, {}), (theirs, {"wantDiagnostics": True})]
            times: list[list[float]] = [[] for _ in turns]
            for _ in range(edits):
                for (client, more), taken in zip(turns, times):
                    time.sleep(PAUSE_SECONDS)
                    taken.append(type_comment(client, file, cpu, **more))
        own, *peers = (statistics.median(taken) for taken in times)
        row(title, milliseconds(own), *(f"{milliseconds(peer)} ({peer / own:.1f}×)" for peer in peers))


def time_project(cllint: Sequence[object], root: Path, file: Path, edits: int, cpu: bool) -> None:
    began = time.perf_counter()
    with serving(cllint, root, file) as client:
        loading = time.perf_counter() - began
        times = []
        for _ in range(edits):
            time.sleep(PAUSE_SECONDS)
            times.append(type_comment(client, file, cpu))
        row(root.name, file.name, f"{loading:.1f} s", milliseconds(statistics.median(times)))


def own_mib(pid: int) -> float:
    found = re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) / 1024 if found else 0


def watch_memory(cllint: Sequence[object], scratch: Path, edits: int) -> None:
    """Each edit declares a new name, which is the worst case for tables of names."""
    table("Memory of all the server's processes, without the libraries' code", "edits", "peak")
    host, _ = write_programs(scratch / "memory", Shape(files=1, functions=1))
    with serving(cllint, host.parent.parent, host) as client:
        peak, typed = 0.0, ""
        for edit in range(1, edits + 1):
            old, typed = typed, f"int name_{edit};\n"
            client.time_edit(host, 0, len(old), typed)
            if edit % 10 == 0:
                peak = max(peak, sum(map(own_mib, client.family())))
            if edit % max(edits // 5, 1) == 0:
                row(f"up to {edit:,}", f"{peak:.1f} MiB")
                peak = 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path(__file__).resolve().parent.parent / "build" / "bin")
    parser.add_argument("--clangd", default="clangd")
    parser.add_argument("--edits", type=int, default=30)
    parser.add_argument("--cpu", action="store_true", help="measure processor time, for a busy machine")
    parser.add_argument("--project", nargs=2, action="append", type=Path, metavar=("FOLDER", "FILE"),
                        help="time edits to this file of a real project instead")
    parser.add_argument("--memory", action="store_true", help="follow the memory over the edits instead")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        cllint = [options.bin.resolve() / "cllint", "--lsp", "--cache-dir", scratch / "cache"]
        if options.memory:
            watch_memory(cllint, scratch, options.edits)
        elif options.project:
            table("Real projects", "project", "edit in", "first load", "edit to findings")
            for root, file in options.project:
                time_project(cllint, root.resolve(), (root / file).resolve(), options.edits, options.cpu)
        else:
            compare(cllint, options.clangd, scratch, options.edits, options.cpu)


if __name__ == "__main__":
    main()
