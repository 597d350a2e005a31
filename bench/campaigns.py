"""Campaigns against the harness that one would write in plain Python, and against each other."""

import random
import re
import sys
from pathlib import Path

from timing import FRAMEDIFF, PYTHON, ROOT, Word, best_of, run, show

PROGRAMS = 1500
CASES = 60_000
FUZZER_INPUTS = 2000


def libfuzzer(scratch: Path, rate: float) -> None:
    targets = list(ROOT.glob("fuzz/target/*/release/program"))
    if not targets:
        return show("cargo fuzz run program (`make fuzz` builds it)", "not run", "0.3x")
    (corpus := scratch / "corpus").mkdir()
    # From nothing, libFuzzer dwells on tiny programs with many quick cases, which would flatter it.
    for number in range(64):
        (corpus / str(number)).write_bytes(random.randbytes(1024))
    ran = run(targets[0], corpus, f"-runs={FUZZER_INPUTS}", "-max_len=3072", "-len_control=0", "-entropic=0")
    cases = int(re.findall(rb"inputs made (\d+) cases", ran.stderr)[-1])
    show("cargo fuzz run program, cases a second, against --jobs 1", f"{cases / ran.cpu_seconds / rate:.2f}x", "0.3x")


def main(scratch: Path) -> None:
    # A new seed each time, so that nothing can be tuned to the programs.
    seed = random.getrandbits(32)
    run(FRAMEDIFF, "generate", "--count", PROGRAMS, "--seed", seed, "--out", scratch / "programs")
    plain = best_of(2, *PYTHON, ROOT / "bench/plain_harness.py", scratch / "programs").json()
    fuzz: tuple[Word, ...] = FRAMEDIFF, "fuzz", "--unguided", "--seed", seed, "--json"
    one, two = (best_of(2, *fuzz, "--cases", CASES, "--jobs", jobs) for jobs in (1, 2))
    ratio = one.json()["events"] / one.cpu_seconds / plain["events_per_second"]
    show("fuzz --jobs 1, events a CPU second, against plain_harness.py", f"{ratio:.2f}x", "2.2x")
    show("fuzz --jobs 2 against --jobs 1", f"{one.wall_seconds / two.wall_seconds:.2f}x", "1.8x")
    external = best_of(2, *fuzz, "--cases", CASES // 3, "--jobs", 1, "--subject", sys.executable, "--strict")
    ratio = external.json()["cases"] / external.cpu_seconds / plain["cases_per_second"]
    show("CPython as a command, cases a CPU second, against the same", f"{ratio:.2f}x", "0.8x")
    libfuzzer(scratch, CASES / one.cpu_seconds)
    show("the largest process of a campaign", f"{two.megabytes:.0f} MB", "200 MB")
