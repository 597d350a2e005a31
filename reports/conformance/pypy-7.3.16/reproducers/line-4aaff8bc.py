# wrong f_lineno of a caller
import sys

source = """\
def f(b):
    pass
[0 for c in [0] for a in
        map(f, [0])]
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("call", "f", 1):
        seen.append(frame.f_back.f_lineno)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives [3]
assert seen == [4], seen
