"""Runs the probe as if on another machine, so that a case which shows the time or the installation is seen to."""

import sys
import time
from itertools import count

sys.path.append("elsewhere")
sys.executable = sys.prefix = sys.exec_prefix = "elsewhere"
sys.version += " "

# They race, as a case may round what they say.
for clock in ("monotonic", "perf_counter", "process_time", "thread_time", "time"):
    setattr(time, clock, count(getattr(time, clock)(), 1.37).__next__)
    setattr(time, f"{clock}_ns", count(getattr(time, f"{clock}_ns")(), 1_370_000_000).__next__)

with open(sys.argv[1], encoding="utf-8") as probe:
    code = compile(probe.read(), probe.name, "exec")
exec(code, {"__name__": "__main__"})
