"""The engine, through `framediff run` and as a library, against CPython."""

import random
import statistics
import sys
import sysconfig
from pathlib import Path

from timing import BUILT, FRAMEDIFF, PYTHON, ROOT, best_in_turns, best_of, run, show

RUNS = 5


def untraced(scratch: Path, folder: str) -> None:
    """Each time is less that of an empty program, and the two outputs must be equal."""
    commands = PYTHON, (FRAMEDIFF, "run")
    (empty := scratch / "empty.py").touch()
    startups = [best_of(RUNS, *command, empty).cpu_seconds for command in commands]
    ratios = []
    for program in sorted((ROOT / "bench/programs" / folder).glob("*.py")):
        reference, engine = best_in_turns(RUNS, *((*command, program) for command in commands))
        if engine.stdout != reference.stdout:
            sys.exit(f"{program.name}: the engine printed {engine.stdout!r} and CPython {reference.stdout!r}")
        ratios.append((reference.cpu_seconds - startups[0]) / (engine.cpu_seconds - startups[1]))
        show(f"untraced, {folder}, {program.stem}", f"{ratios[-1]:.2f}x", "0.7x")
    show(f"untraced, {folder}, geometric mean", f"{statistics.geometric_mean(ratios):.2f}x", "1.2x")


def traced() -> None:
    ratio = run(BUILT / "examples/traced_speed", random.getrandbits(32)).json()["traced"]
    show("playing and recording generated cases", f"{ratio:.1f}x", "5x")


def library() -> None:
    modules = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    ratios = run(BUILT / "examples/analysis_speed", *modules).json()
    show("loading the standard library's code", f"{ratios['loading']:.2f}x")
    show("jump verdicts on the standard library", f"{ratios['jumps']:.0f}x", "50x")


def main(scratch: Path) -> None:
    untraced(scratch, "narrow")
    untraced(scratch, "mixed")
    traced()
    library()
