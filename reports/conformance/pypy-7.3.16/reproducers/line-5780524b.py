# missing line event
import sys

source = """\
def f():
    return (3
            and 0)
f()
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("line", "f", 2):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives [('line', 'f', 2)]
assert seen == [('line', 'f', 2), ('line', 'f', 2)], seen
