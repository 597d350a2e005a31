"""Hands the process over to Rust. The command runs this as a script, and so does each of its workers."""

import os
import signal
import sys

# There is no site-packages on the path, and cases must find none there.
sys.path.append(os.path.dirname(os.path.dirname(__file__)))
from framediff import _native  # noqa: E402

sys.path.pop()

# An embedded interpreter leaves these signals alone, and has no arguments.
signal.signal(signal.SIGINT, signal.SIG_DFL)
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
arguments, sys.argv[:] = sys.argv[1:], [""]
_native.run(sys.executable, sys.orig_argv[1 : len(sys.orig_argv) - len(arguments)], arguments)
