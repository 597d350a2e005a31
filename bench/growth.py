"""How CPU time and memory grow when a job is ten times as large."""

import shlex
from collections.abc import Callable
from pathlib import Path

from timing import FRAMEDIFF, PYTHON, Run, best_of, show

# CPython with two faults: `hex` gives a wrong value, and `bin` ends the process with the status that it is given.
FAULTY = "import builtins, os, runpy, sys; builtins.hex, builtins.bin = oct, os._exit; runpy.run_path(sys.argv[1])"
SUBJECT = "--subject", shlex.join([*PYTHON, "-c", FAULTY])


def written(folder: Path, *programs: str) -> Path:
    for number, program in enumerate(programs):
        (folder / f"{number}.py").write_text(program)
    return folder


def function(statements: list[str]) -> str:
    return "def f():\n" + "".join(f"    {statement}\n" for statement in statements) + "f()\n"


def check(folder: Path, *programs: str) -> Run:
    return best_of(2, FRAMEDIFF, "check", written(folder, *programs))


def check_faulty(folder: Path, *programs: str) -> Run:
    return best_of(1, FRAMEDIFF, "check", written(folder, *programs), *SUBJECT, "--out", "out", exits=1)


def many_locals(count: int) -> str:
    return function([" = ".join(f"v{number}" for number in range(count)) + " = 0", "for _ in range(500): pass"])


def reduce(folder: Path, lines: int) -> Run:
    statements = [f"a = {number}" for number in range(lines)]
    statements[lines // 3] = "print(hex(1))"
    return best_of(1, FRAMEDIFF, "reduce", written(folder, function(statements)) / "0.py", *SUBJECT)


JOBS: list[tuple[str, int, Callable[[Path, int], Run]]] = [
    ("lines of a program", 2000, lambda at, size: check(at, function([f"a = {line}" for line in range(size)]))),
    ("variables of a frame", 100, lambda at, size: check(at, many_locals(size))),
    ("turns of a loop", 10_000, lambda at, size: check(at, f"for _ in range({size}): pass\n")),
    ("files", 300, lambda at, size: check(at, *[function([f"a = {number}"] * 20) for number in range(size)])),
    ("events that differ", 3000, lambda at, size: check_faulty(at, f"__a__ = hex(1)\nfor _ in range({size}): pass\n")),
    ("findings", 20, lambda at, size: check_faulty(at, *[f"bin({2 + status})\n" for status in range(size)])),
    ("lines to reduce", 200, reduce),
]


def main(scratch: Path) -> None:
    for what, size, job in JOBS:
        runs = []
        for count in size, 10 * size:
            (folder := scratch / f"{what} {count}").mkdir()
            runs.append(job(folder, count))
        small, large = runs
        time, memory = large.cpu_seconds / small.cpu_seconds, large.megabytes / small.megabytes
        show(
            f"{size:,} to {10 * size:,} {what} (memory {memory:.1f}x, to {large.megabytes:.0f} MB)",
            f"{time:.1f}x",
            "10x",
        )
