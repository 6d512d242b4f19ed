"""Times counts from Python beside the command's: `python benches/python.py target/release/boardcover`."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable

from boardcover import Problem, count

RUNS = 9
PROBLEMS = [
    ("queens", 8, "8"),
    ("queens", 14, "14"),
    ("queens", 17, "17"),
    ("amazons", 15, "15"),
    ("kings", 22, "any"),
    ("bishops", 200, "200"),
]


def timed(run: Callable[[], int]) -> tuple[float, int]:
    started = time.perf_counter()
    answer = run()
    return time.perf_counter() - started, answer


def row(program: str, piece: str, size: int, pieces: str) -> str:
    words = [piece, str(size), "-k", pieces]
    sides: list[Callable[[], int]] = [
        lambda: int(subprocess.check_output([program, "count", *words, "--threads=1", "--quiet"])),
        lambda: count(Problem(piece, size, pieces=pieces), threads=1),
    ]
    turns = [[timed(side) for side in sides] for _ in range(RUNS)]
    if len({answer for turn in turns for _, answer in turn}) != 1:
        sys.exit(f"the answers differ for {words}")
    command, python = (statistics.median(turn[side][0] for turn in turns) for side in (0, 1))
    return f"| `{' '.join(words)}` | {command:.3f} | {python:.3f} | {python / command:.2f} |"


print("| Count | The command | Python | Ratio |\n|---|--:|--:|--:|")
for problem in PROBLEMS:
    print(row(sys.argv[1], *problem), flush=True)
