# missing line event in a comprehension
import sys

source = """\
class Counter:
    def __iter__(self): return self
    def __next__():
        pass
[0 for a in
        Counter()]
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.15.1 gives [('line', '<module>', 5)]
assert seen[8:9] == [('call', '__iter__', 2)], seen[8:9]
