# a program that uses sys.settrace gives another result
import io
import sys

source = """\
import sys
def tracer(frame, event, arg):
    print(event)
    return tracer
sys.settrace(tracer)
def gen(a):
    yield 
it = gen(0)
next(it)
pass
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "<module>", 10) and events.count(here) == 1:
        frame.f_lineno = 5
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

# CPython 3.14.0 gives ['line']
assert seen[4:5] == ['exception'], seen[4:5]
