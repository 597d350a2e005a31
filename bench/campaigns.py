"""Campaigns against the harness that one would write in plain Python, and against each other."""

import random
import re
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

from timing import FRAMEDIFF, PYTHON, ROOT, Word, run, show

# A shared machine's speed drifts by a fifth in a minute, so peers take turns in short rounds.
ROUNDS = 7
PROGRAMS = 1000
CASES = 30_000
FUZZER_INPUTS = 1000


@dataclass
class Round:
    embedded: float
    two_jobs: float
    external: float
    libfuzzer: float | None
    megabytes: float


def libfuzzer_cases_a_second(scratch: Path) -> float | None:
    targets = list(ROOT.glob("fuzz/target/*/release/program"))
    if not targets:
        return None
    (corpus := scratch / "corpus").mkdir()
    # From nothing, libFuzzer dwells on tiny programs with many quick cases, which would flatter it.
    for number in range(64):
        (corpus / str(number)).write_bytes(random.randbytes(1024))
    ran = run(targets[0], corpus, f"-runs={FUZZER_INPUTS}", "-max_len=3072", "-len_control=0", "-entropic=0")
    return int(re.findall(rb"inputs made (\d+) cases", ran.stderr)[-1]) / ran.cpu_seconds


def measure_round(scratch: Path) -> Round:
    # A new seed each time, so that nothing can be tuned to the programs.
    seed = random.getrandbits(32)
    run(FRAMEDIFF, "generate", "--count", PROGRAMS, "--seed", seed, "--out", scratch / "programs")
    fuzz: tuple[Word, ...] = FRAMEDIFF, "fuzz", "--unguided", "--seed", seed, "--json"
    external = run(*fuzz, "--cases", CASES // 2, "--jobs", 1, "--subject", sys.executable, "--strict")
    plain = run(*PYTHON, ROOT / "bench/plain_harness.py", scratch / "programs").json()
    one, two = (run(*fuzz, "--cases", CASES, "--jobs", jobs) for jobs in (1, 2))
    libfuzzer = libfuzzer_cases_a_second(scratch)
    return Round(
        embedded=one.json()["events"] / one.cpu_seconds / plain["events_per_second"],
        two_jobs=one.wall_seconds / two.wall_seconds,
        external=external.json()["cases"] / external.cpu_seconds / plain["cases_per_second"],
        libfuzzer=libfuzzer and libfuzzer / (CASES / one.cpu_seconds),
        megabytes=two.megabytes,
    )


def show_median(what: str, ratios: list[float], goal: str) -> None:
    show(f"{what} ({min(ratios):.2f} to {max(ratios):.2f})", f"{statistics.median(ratios):.2f}x", goal)


def main(scratch: Path) -> None:
    rounds = [measure_round(scratch / str(number)) for number in range(ROUNDS)]
    show_median("fuzz, events, against plain_harness.py", [each.embedded for each in rounds], "2.2x")
    show_median("fuzz --jobs 2, against --jobs 1", [each.two_jobs for each in rounds], "1.8x")
    show_median("CPython as a command, against plain_harness.py", [each.external for each in rounds], "0.8x")
    if libfuzzer := [each.libfuzzer for each in rounds if each.libfuzzer]:
        show_median("cargo fuzz run program, against --jobs 1", libfuzzer, "0.3x")
    else:
        show("cargo fuzz run program (`make fuzz` builds it)", "not run", "0.3x")
    show("the largest process of a campaign", f"{max(each.megabytes for each in rounds):.0f} MB", "200 MB")
