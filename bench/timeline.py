#!/usr/bin/env python3
"""Times the loops of bench/run.py bare, under cldiag --run with and without --timeline, and under another tracer."""

import argparse
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from run import HERE, WORKLOADS, duration


def timings(command: Sequence[str], folder: str) -> tuple[float, float]:
    """The seconds of the program's loop, and of the whole command. With no cllint beside it, cldiag exits 2."""
    start = time.perf_counter()
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    whole = time.perf_counter() - start
    if not result.stdout:
        raise SystemExit(f"{' '.join(command)} failed:\n{result.stderr}")
    return float(result.stdout), whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=HERE.parent / "build" / "bin", help="where the tools are")
    parser.add_argument("--rounds", type=int, default=5, help="timings of each way; the median is shown")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of passes")
    parser.add_argument("peer", nargs="+", help="the other tracer's command, which the program's is added to")
    options = parser.parse_args()
    cldiag = [str(options.bin.resolve() / "cldiag"), "--run", "--trace", "trace"]
    ways = [[], cldiag, [*cldiag, "--timeline", "timeline.json"], options.peer]
    print("| one pass | bare | a default run adds | --timeline adds | the peer adds | whole command: --timeline | peer |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/calls"
        subprocess.run(["cc", "-g", "-O2", str(HERE / "run" / "calls.c"), "-o", program, "-lOpenCL"], check=True)
        for title, name, _, passes, _ in WORKLOADS:
            passes = int(passes * options.scale)
            # The ways take turns, so that a change in the machine's load falls on all of them.
            rounds = [[timings([*way, program, name, str(passes)], folder) for way in ways] for _ in range(options.rounds)]
            loops, wholes = ([statistics.median(turn[way][part] for turn in rounds) for way in range(len(ways))]
                             for part in (0, 1))
            added = [(loop - loops[0]) / passes for loop in loops[1:]] + [whole - wholes[0] for whole in wholes[2:]]
            print(f"| {title} | {' | '.join(map(duration, [loops[0] / passes, *added]))} |", flush=True)


if __name__ == "__main__":
    main()
