# extra exception event for StopIteration
import sys

source = """\
def gen(b):
    yield 
it = gen(0)
for c in 1, 2:
    def thunk():
        [0 for b in it]
    thunk()
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("exception", "<listcomp>", 6):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives [('exception', '<listcomp>', 6), ('exception', '<listcomp>', 6)]
assert seen == [('exception', '<listcomp>', 6)], seen
