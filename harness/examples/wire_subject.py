"""The least that speaks framediff's wire protocol without the probe: it cannot trace, and reports only output.

Try it with: framediff check program.py --subject "python3.14 harness/examples/wire_subject.py"
"""

import contextlib
import io
import json
import sys

ESCAPES = {code: f"\\x{code:02x}" for code in [*range(32), 127]} | {9: "\\t", 10: "\\n", 13: "\\r", 92: "\\\\"}


def reply(kind: str, text: str) -> None:
    payload = text.encode()
    sys.stdout.buffer.write(f"\n@framediff {kind} {len(payload)}\n".encode() + payload)
    sys.stdout.buffer.flush()


def run(source: bytes) -> None:
    output = io.StringIO()
    try:
        with contextlib.redirect_stdout(output):
            exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
    except Exception:
        reply("unsupported", "programs that raise")
    else:
        reply("trace", f"end\t\t\nstdout\t{output.getvalue().translate(ESCAPES)}\n")


def main() -> None:
    reply("hello", "1\nExample 0.1 (Python 3.14.0)\nsettrace bytecode c_api")
    source = b""
    for request in map(json.loads, sys.stdin):
        if "source" in request:
            source = bytes.fromhex(request["source"])
        else:
            run(source)


main()
