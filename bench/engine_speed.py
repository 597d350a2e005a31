"""Times each program in programs/ on the untraced engine and on CPython, and prints the engine's speed as a ratio.

Usage: python3.14 engine_speed.py FRAMEDIFF

Each figure is the least CPU time of several runs, less that of an empty program, and the two outputs must be equal.
"""

import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

RUNS = 5


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str], program: Path) -> tuple[float, bytes]:
    times = []
    for _ in range(RUNS):
        before = children_cpu_seconds()
        output = subprocess.check_output([*command, program])
        times.append(children_cpu_seconds() - before)
    return min(times), output


def main() -> None:
    commands = [sys.executable, "-I", "-S"], [sys.argv[1], "run"]
    with tempfile.NamedTemporaryFile(suffix=".py") as empty:
        startups = [measure(command, Path(empty.name))[0] for command in commands]
    ratios = []
    for program in sorted(Path(__file__).with_name("programs").glob("*.py")):
        (reference, expected), (engine, output) = (measure(command, program) for command in commands)
        if output != expected:
            sys.exit(f"{program.name}: the engine printed {output!r} and CPython {expected!r}")
        ratios.append((reference - startups[0]) / (engine - startups[1]))
        print(f"{program.stem:16}{ratios[-1]:.2f}x")
    print(f"{'geometric mean':16}{statistics.geometric_mean(ratios):.2f}x")


if __name__ == "__main__":
    main()
