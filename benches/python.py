"""Times small calls, puzzles and counts beside other ways: `python benches/python.py target/release/boardcover`."""

import random
import statistics
import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Iterator
from itertools import islice

from boardcover import Cover, Graph, Problem, count, solutions

RUNS = 9
CALLS = 500
SMALL_CALLS: dict[str, Callable[[], object]] = {
    'count(Problem("queens", 4))': lambda: count(Problem("queens", 4)),
    'count(Problem("queens", 8))': lambda: count(Problem("queens", 8)),
    "count(Graph([(1, 2)]))": lambda: count(Graph([(1, 2)])),
    'count(Cover([["a"], ["b"]]))': lambda: count(Cover([["a"], ["b"]])),
}
PROBLEMS = [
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


def microseconds_per_call(call: Callable[[], object]) -> float:
    return 1e6 * statistics.median(timeit.repeat(call, number=CALLS, repeat=RUNS)) / CALLS


Regions = list[list[int]]


def random_regions(seed: int, side: int = 8) -> Regions:
    """Grows a region from each piece of a solution, as a generator of puzzles does."""
    rng = random.Random(seed)
    columns = list(range(side))
    while any(abs(columns[row] - columns[row + 1]) == 1 for row in range(side - 1)):
        rng.shuffle(columns)
    labels = {(row, column): row for row, column in enumerate(columns)}
    while len(labels) < side * side:
        row, column = rng.choice(list(labels))
        down, right = rng.choice([(0, 1), (1, 0), (0, -1), (-1, 0)])
        if 0 <= row + down < side and 0 <= column + right < side:
            labels.setdefault((row + down, column + right), labels[row, column])
    return [[labels[row, column] for column in range(side)] for row in range(side)]


def backtrack(regions: Regions, columns: list[int]) -> Iterator[list[int]]:
    if len(columns) == len(regions):
        yield columns
        return
    used = {regions[row][column] for row, column in enumerate(columns)}
    for column, region in enumerate(regions[len(columns)]):
        is_apart = not columns or abs(columns[-1] - column) > 1
        if is_apart and column not in columns and region not in used:
            yield from backtrack(regions, [*columns, column])


def puzzle_row(puzzles: list[Regions]) -> str:
    """Whether each puzzle is unique: it takes up to two solutions."""
    finders: list[Callable[[Regions], Iterator[object]]] = [
        lambda regions: backtrack(regions, []),
        lambda regions: solutions(Problem("kings", regions=regions)),
    ]

    def check_all(find: Callable[[Regions], Iterator[object]]) -> tuple[float, int]:
        return timed(lambda: sum(len(list(islice(find(regions), 2))) for regions in puzzles))

    turns = [[check_all(find) for find in finders] for _ in range(RUNS)]
    if len({answer for turn in turns for _, answer in turn}) != 1:
        sys.exit("the numbers of solutions differ")
    plain, ours = (
        1e6 * statistics.median(turn[side][0] for turn in turns) / len(puzzles) for side in (0, 1)
    )
    return f"| {plain:.0f} | {ours:.0f} | {ours / plain:.2f} |"


print("| Plain Python | boardcover | Ratio |\n|--:|--:|--:|")
print(puzzle_row([random_regions(seed) for seed in range(CALLS)]), flush=True)

print("\n| Call | Microseconds |\n|---|--:|")
for text, small_call in SMALL_CALLS.items():
    print(f"| `{text}` | {microseconds_per_call(small_call):.0f} |", flush=True)

print("\n| Count | The command | Python | Ratio |\n|---|--:|--:|--:|")
for problem in PROBLEMS:
    print(row(sys.argv[1], *problem), flush=True)
