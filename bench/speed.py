#!/usr/bin/env python3
"""Times every interface of cllint and cldiag, and prints tables in Markdown.

The peers get exactly the host files and flags that cllint chose, and as many cores. Each figure is the median
of --runs runs, or of fewer once they have taken five seconds. It is wall time, or with --cpu processor time.
Memory is the peak of the largest process.
"""

import argparse
import dataclasses
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from programs import Shape, write_project

BENCH = Path(__file__).resolve().parent
ENOUGH_SECONDS = 5
# cllint reads a file that is newer than this on every run, since its date proves nothing yet.
SETTLING_SECONDS = 3
FORMATS = ["text", "gcc", "json", "sarif", "github", "gitlab"]
PEER_COMMANDS = {
    "clang": "clang-19 -fsyntax-only -w -x {language} {file} {flags}",
    "cppcheck": "cppcheck --quiet --language={language} {file} {plain_flags}",
    "clang-tidy": "clang-tidy-19 --quiet --config={{}} {file} -- -w -x {language} {flags}",
}

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    mib: float

    def __str__(self) -> str:
        return f"{self.seconds * 1000:,.1f} ms" if self.seconds < 1 else f"{self.seconds:.2f} s"


@dataclass(frozen=True)
class Source:
    language: str
    file: str
    flags: list[str]


def run_once(command: Command, statuses: Iterable[int], cpu: bool) -> Cost:
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    cost = Cost(usage.ru_utime + usage.ru_stime if cpu else time.perf_counter() - began, usage.ru_maxrss / 1024)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in statuses:
        sys.exit(f"exit status {process.returncode} from {shlex.join(map(str, command))}")
    return cost


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


@dataclass(frozen=True)
class Bench:
    bin: Path
    scratch: Path
    jobs: int
    runs: int
    cpu: bool
    peers: list[str]
    projects: list[Path]

    def measure(self, command: Command, before: Callable[[], object] = lambda: None,
                statuses: Sequence[int] = (0, 1)) -> Cost:
        costs: list[Cost] = []
        while len(costs) < self.runs and sum(cost.seconds for cost in costs) < ENOUGH_SECONDS:
            before()
            costs.append(run_once(command, statuses, self.cpu))
        return Cost(statistics.median(cost.seconds for cost in costs), max(cost.mib for cost in costs))

    def cllint(self, *arguments: str | Path) -> Command:
        return [self.bin / "cllint", "--cache-dir", self.scratch / "cache", "-j", str(self.jobs), *arguments]

    def empty_cache(self) -> None:
        shutil.rmtree(self.scratch / "cache", ignore_errors=True)

    def generate(self, shape: Shape) -> Path:
        shutil.rmtree(self.scratch / "generated", ignore_errors=True)
        return write_project(self.scratch / "generated", shape)

    def sources(self, path: Path) -> list[Source]:
        log = subprocess.run(self.cllint("--show-flags", path), capture_output=True, text=True).stderr
        lines = [shlex.split(line) for line in log.splitlines() if line.split()[2:3] == ["-x"]]
        return sorted((Source(words[3], words[4], words[5:]) for words in lines if words[3] != "cl"),
                      key=lambda source: source.file)

    def peer(self, name: str, sources: list[Source]) -> Cost:
        def line(source: Source) -> str:
            plain = [flag.replace("-iquote", "-I").replace("-idirafter", "-I") for flag in source.flags]
            return PEER_COMMANDS[name].format(
                language=source.language, file=shlex.quote(source.file), flags=shlex.join(source.flags),
                plain_flags=shlex.join(flag for flag in plain if flag[:2] in ("-I", "-D", "-U")))

        # env runs the rest of each line, and xargs exits with 123 where a file has errors.
        commands = self.scratch / "commands"
        commands.write_text("".join(line(source).rstrip() + "\n" for source in sources))
        return self.measure(["xargs", "-a", commands, "-L1", f"-P{self.jobs}", "env"], statuses=(0, 123))


@dataclass(frozen=True)
class Comparison:
    name: str
    files: int
    peers: list[Cost]
    ours: list[Cost]  # with an empty cache, with nothing changed, with one file changed
    floors: list[Cost]  # likewise


def libclang_share(bench: Bench, path: Path, before: Callable[[], object]) -> Cost:
    """The time inside libclang, as if it were spread evenly over the workers."""
    clock, log = bench.scratch / "clock.so", bench.scratch / "clock.log"
    if not clock.exists():
        subprocess.run(["cc", "-O2", "-D_GNU_SOURCE", "-shared", "-fPIC", BENCH / "libclang_clock.c", "-o", clock],
                       check=True)
    shares = []
    for _ in range(bench.runs):
        before()
        log.write_text("")
        run_once(["env", f"LD_PRELOAD={clock}", f"LIBCLANG_CLOCK={log}", *bench.cllint(path)], (0, 1), False)
        shares.append(statistics.mean(map(float, log.read_text().split())))
    return Cost(statistics.median(shares), 0)


def compare_project(bench: Bench, name: str, path: Path) -> Comparison:
    time.sleep(SETTLING_SECONDS)
    sources = bench.sources(path)
    changed = Path(sources[len(sources) // 2].file)

    def change_one() -> None:
        with changed.open("a") as file:
            file.write(f"/* {time.time_ns()} */\n")

    command = bench.cllint(path)
    ours = [bench.measure(command, bench.empty_cache), bench.measure(command), bench.measure(command, change_one)]
    floors = [libclang_share(bench, path, bench.empty_cache),
              bench.measure(["find", path, "-name", "*.[ch]*", "-newer", changed]),
              libclang_share(bench, path, change_one)]
    return Comparison(name, len(sources), [bench.peer(peer, sources) for peer in bench.peers], ours, floors)


def comparisons(bench: Bench) -> Iterator[Comparison]:
    for language in "C", "C++":
        root = bench.generate(Shape(files=40, cxx=language == "C++"))
        yield compare_project(bench, f"one {language} file", next((root / "src").iterdir()))
        yield compare_project(bench, f"generated {language}", root)
    for project in bench.projects:
        # A file gets changed, so the work is done on a copy.
        copy = shutil.copytree(project, bench.scratch / "project", symlinks=True)
        yield compare_project(bench, project.name, copy)
        shutil.rmtree(copy)


def beside(peer: Cost, costs: list[Cost]) -> list[str]:
    return [f"{cost} ({peer.seconds / cost.seconds:.1f}×)" for cost in costs]


def projects(bench: Bench) -> None:
    states = "empty cache", "nothing changed", "one file changed"
    table(f"Beside the peers, on {bench.jobs} cores; in brackets, times as fast as {bench.peers[0]}", "input",
          "files", *bench.peers, *states, "memory")
    compared = []
    for each in comparisons(bench):
        row(each.name, each.files, *each.peers, *beside(each.peers[0], each.ours), f"{each.ours[0].mib:.0f} MiB")
        compared.append(each)
    table("What is not ours to speed up", "input", *(f"{state}: {who}" for state, who in
                                                     zip(states, ("libclang", "`find`", "libclang"))))
    for each in compared:
        row(each.name, *beside(each.peers[0], each.floors))


def interfaces(bench: Bench) -> None:
    shapes = [Shape(files=1), Shape(files=200)]
    table("Each interface of cllint, with a warm cache", "interface", *(f"files: {shape.files}" for shape in shapes))
    roots = [write_project(bench.scratch / f"files-{shape.files}", shape) for shape in shapes]

    def restore() -> None:
        for root, shape in zip(roots, shapes):
            write_project(root, shape)

    time.sleep(SETTLING_SECONDS)
    for root in roots:
        bench.sources(root)
    for options in [*(["--format", name] for name in FORMATS), ["--diff"]]:
        row(shlex.join(options), *(bench.measure(bench.cllint(*options, root)) for root in roots))

    def fix(root: Path) -> Cost:
        def start_over() -> None:
            bench.empty_cache()
            restore()
            bench.sources(root)

        return bench.measure(bench.cllint("--fix", root), start_over)

    row("--fix", *map(fix, roots))


def growth_row(name: str, start: int, small: Cost, large: Cost) -> None:
    row(name, start, small, f"{large.seconds / small.seconds:.1f}×", f"{small.mib:.0f} MiB",
        f"{large.mib / small.mib:.1f}×")


def scaling(bench: Bench) -> None:
    table("Ten times the input, with an empty cache", "grows", "from", "time", "ten times", "memory", "ten times")
    for fields, base in [(["files"], Shape(files=50)), (["functions"], Shape(files=2, functions=100)),
                         (["kernels", "functions"], Shape(files=2, functions=100, kernels=100)),
                         (["depth"], Shape(files=2, depth=50))]:
        costs = []
        for factor in 1, 10:
            root = bench.generate(dataclasses.replace(base, **{name: getattr(base, name) * factor for name in fields}))
            costs.append(bench.measure(bench.cllint(root), bench.empty_cache))
        growth_row(fields[0], getattr(base, fields[0]), *costs)
    costs = [bench.measure(bench.cllint("--diff", bench.generate(Shape(files=files))), bench.empty_cache)
             for files in (100, 1000)]
    growth_row("files, with --diff", 100, *costs)


def devices(bench: Bench) -> None:
    table("Each mode of cldiag, on the first device", "mode", "time", "memory")
    for mode in "--zero-copy", "--matmul":
        cost = bench.measure([bench.bin / "cldiag", mode, "--device", "0"])
        row(mode, cost, f"{cost.mib:.0f} MiB")


def recording(bench: Bench) -> None:
    print("\n## cldiag --run\n", flush=True)
    subprocess.run([sys.executable, BENCH / "run.py", "--bin", bench.bin, "--rounds", str(bench.runs)], check=True)


def gemm(bench: Bench) -> None:
    print("\n## The tuned matmul kernel beside CLBlast\n", flush=True)
    program = bench.bin / "bench-gemm"
    if program.exists():
        subprocess.run([program, "0", "512", "1024"], check=True)
    else:
        print("Not timed: configure with -DCLLINT_BUILD_BENCH=ON, which needs CLBlast.")


SECTIONS = {section.__name__: section for section in (projects, interfaces, scaling, devices, recording, gemm)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", type=Path, help="real projects, to time beside the generated ones")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--peers", nargs="+", choices=PEER_COMMANDS, default=list(PEER_COMMANDS))
    parser.add_argument("--build", type=Path, default=BENCH.parent / "build")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--cpu", action="store_true", help="count processor time, as on a busy machine")
    options = parser.parse_args()
    for peer in options.peers if "projects" in options.only else []:
        program = PEER_COMMANDS[peer].split()[0]
        if not shutil.which(program):
            parser.error(f"{program} is not installed; leave it out with --peers")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.build / "bin", Path(scratch), options.jobs, options.runs, options.cpu,
                      options.peers, options.projects)
        for name in options.only:
            SECTIONS[name](bench)


if __name__ == "__main__":
    main()
