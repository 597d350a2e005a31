# a program that uses sys.settrace gives another result
import io
import sys

source = """\
import sys
def tracer(frame, event, arg):
    print()
    return tracer
sys.settrace(tracer)
def f(x):
    [0 for __classdict__ in
            ()]
f(0)
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    return tracer

sys.stdout = output = io.StringIO()
sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
sys.stdout = sys.__stdout__
seen += output.getvalue().splitlines()

# RustPython 0.6.0 (Python 3.14.0) gives ['', '', '', '', '', '']
assert seen == ['', '', '', '', ''], seen
