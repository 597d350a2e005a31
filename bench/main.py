"""Runs the benchmarks, or those named. `make bench` builds what they need.

Usage: python3.14 bench/main.py [campaigns] [engine] [commands] [growth]
"""

import sys
import tempfile
from pathlib import Path

import campaigns
import commands
import engine_speed
import growth

PARTS = {"campaigns": campaigns, "engine": engine_speed, "commands": commands, "growth": growth}

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"no benchmark is named {unknown.pop()}\n{__doc__}")
for name in sys.argv[1:] or PARTS:
    print(PARTS[name].__doc__, flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        PARTS[name].main(Path(scratch))
