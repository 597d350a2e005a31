"""Running a command and measuring it, and printing a figure."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BUILT = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release"
# Another command, such as the wheel's, can be timed in its place.
FRAMEDIFF = Path(os.environ.get("FRAMEDIFF", BUILT / "framediff")).absolute()
PYTHON = sys.executable, "-I", "-S"

type Word = str | int | Path


@dataclass
class Run:
    wall_seconds: float
    cpu_seconds: float
    """Of the command and of all that it started."""
    megabytes: float
    """The most that any one of those processes held."""
    stdout: bytes
    stderr: bytes

    def json(self) -> Any:
        return json.loads(self.stdout)


def run(*command: Word, exits: int = 0) -> Run:
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        started = time.perf_counter()
        child = subprocess.Popen([str(word) for word in command], stdout=out, stderr=err, cwd=scratch)
        _, status, usage = os.wait4(child.pid, 0)
        wall_seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        ran = Run(wall_seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, out.read(), err.read())
    if child.returncode != exits:
        sys.exit(f"{command[:4]} exited with {child.returncode}:\n{ran.stderr.decode()[-2000:]}")
    return ran


def best_in_turns(count: int, *commands: tuple[Word, ...], exits: int = 0) -> list[Run]:
    """Each command's quickest run, as other work only ever adds time. They take turns, so a slow spell falls on all."""
    rounds = [[run(*command, exits=exits) for command in commands] for _ in range(count)]
    return [min(runs, key=lambda each: each.cpu_seconds) for runs in zip(*rounds, strict=True)]


def best_of(count: int, *command: Word, exits: int = 0) -> Run:
    return best_in_turns(count, command, exits=exits)[0]


def show(what: str, figure: str, goal: str = "") -> None:
    print(f"  {what:64}{figure:>10}  {goal and 'goal ' + goal}".rstrip(), flush=True)
