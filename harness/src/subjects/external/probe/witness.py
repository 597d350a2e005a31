"""Runs the probe as if on another machine and under the subject's name, so that a case which can tell is seen to.

Its arguments are the subject's version, as the wire protocol gives it, and the probe's path.
"""

import re
import sys
import time
from collections import namedtuple
from itertools import count

_, subject, probe_path = sys.argv

sys.path.append("elsewhere")
sys.executable = sys.prefix = sys.exec_prefix = "elsewhere"
sys.version += " "

# They race, as a case may round what they say.
for clock in ("monotonic", "perf_counter", "process_time", "thread_time", "time"):
    setattr(time, clock, count(getattr(time, clock)(), 1.37).__next__)
    setattr(time, f"{clock}_ns", count(getattr(time, f"{clock}_ns")(), 1_370_000_000).__next__)

VersionInfo = namedtuple("VersionInfo", "major minor micro releaselevel serial")


def disguise() -> None:
    sys.implementation.name = subject.partition(" ")[0].lower()
    releases = re.findall(r"(\d+)\.(\d+)\.(\d+)", subject)
    if releases and (release := tuple(map(int, releases[-1]))) != sys.version_info[:3]:
        major, minor, micro = release
        hexversion = major << 24 | minor << 16 | micro << 8 | 0xF0
        vars(sys).update(version_info=VersionInfo(major, minor, micro, "final", 0), hexversion=hexversion)


with open(probe_path, encoding="utf-8") as probe:
    code = compile(probe.read(), probe_path, "exec")
exec(code, {"__name__": "__main__", "disguise": disguise})
