"""Runs the probe with clocks that race, so that a case which shows the time is seen to, however coarsely it does."""

import sys
import time
from itertools import count

for clock in ("monotonic", "perf_counter", "process_time", "thread_time", "time"):
    setattr(time, clock, count(getattr(time, clock)(), 1.37).__next__)
    setattr(time, f"{clock}_ns", count(getattr(time, f"{clock}_ns")(), 1_370_000_000).__next__)

with open(sys.argv[1], encoding="utf-8") as probe:
    code = compile(probe.read(), probe.name, "exec")
exec(code, {"__name__": "__main__"})
