"""How long each command takes."""

import sysconfig
from pathlib import Path

from timing import FRAMEDIFF, ROOT, Word, run, show

RUNS = 3


def main(scratch: Path) -> None:
    small, module = ROOT / "corpus/reports/finished_generator_f_back.py", Path(sysconfig.get_path("stdlib"), "dis.py")
    run(FRAMEDIFF, "check", "--out", scratch / "checked")
    commands: list[tuple[str, list[Word], str]] = [
        ("check, the built-in corpus", ["check"], "2 s"),
        ("check, one small file", ["check", small], "0.15 s"),
        ("run, one small file", ["run", small], ""),
        ("scan, dis.py", ["scan", module], ""),
        ("jumps, dis.py", ["jumps", module], ""),
        ("generate, 1,000 programs", ["generate", "--count", 1000, "--out", "programs"], ""),
        ("report, of the corpus", ["report", scratch / "checked", "--out", "merged"], ""),
    ]
    for what, words, goal in commands:
        show(what, f"{min(run(FRAMEDIFF, *words).wall_seconds for _ in range(RUNS)):.2f} s", goal)
