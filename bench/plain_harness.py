"""The baseline for campaign speed: the differential harness one would write in plain Python.

Usage: python3.14 plain_harness.py FOLDER_OF_PROGRAMS

Two sides each compile a program once and record it RUNS times on fresh code; the records are
compared. Nothing is generated, isolated, sent between processes or jumped, so this flatters
the baseline. Prints JSON with the events compared per CPU second.
"""

import contextlib
import gc
import io
import json
import marshal
import pathlib
import sys
import time
import warnings
from types import FrameType
from typing import Any

RUNS = 16
FILENAME = "<case>"


def show(value: Any, depth: int = 0) -> object:
    kind = type(value)
    if value is None or kind in (int, bool, str, float):
        return value
    if kind in (list, tuple) and depth < 3:
        return [show(item, depth + 1) for item in value]
    return kind.__name__


def record(blob: bytes) -> list[object]:
    events: list[object] = []

    def tracer(frame: FrameType, event: str, arg: Any) -> Any:
        if frame.f_code.co_filename != FILENAME:
            return None
        names = [(k, show(v)) for k, v in frame.f_locals.items()]
        caller = frame.f_back and frame.f_back.f_code.co_name
        detail = show(arg[1] if event == "exception" else arg)
        events.append((event, frame.f_code.co_name, frame.f_lineno, frame.f_lasti, caller, detail, names))
        return tracer

    namespace = {"__name__": "__main__"}
    code = marshal.loads(blob)
    sys.settrace(tracer)
    try:
        exec(code, namespace)
    except BaseException:
        pass
    sys.settrace(None)
    result = events[:]
    namespace.clear()
    gc.collect()
    return result


def main() -> None:
    sources = [path.read_bytes() for path in sorted(pathlib.Path(sys.argv[1]).glob("*.py"))]
    warnings.simplefilter("ignore")
    sys.unraisablehook = lambda _: None
    gc.disable()
    gc.freeze()
    cases = events = differing = 0
    start = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()):
        for source in sources:
            left, right = (marshal.dumps(compile(source, FILENAME, "exec")) for _ in range(2))
            for _ in range(RUNS):
                trace = record(left)
                try:
                    differing += trace != record(right)
                except Exception:
                    # A key in f_locals has an `__eq__` of its own, whose globals are gone by now.
                    differing += 1
                events += len(trace)
                cases += 1
    seconds = time.process_time() - start
    print(
        json.dumps(
            {
                "cases": cases,
                "events": events,
                "differing": differing,
                "cpu_seconds": round(seconds, 3),
                "cases_per_second": round(cases / seconds),
                "events_per_second": round(events / seconds),
            }
        )
    )


if __name__ == "__main__":
    main()
