# the subject crashes with SIGSEGV in a program that uses __conditional_annotations__
import sys

source = """\
def gen(a):
    yield from ()
list(gen(0))
x: 0
"""
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("return", "gen", 2) and events.count(here) == 1:
        frame.f_back.f_locals["__conditional_annotations__"] = 7
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
