# missing events for closing a generator
import sys

source = """\
i = 0
while True:
    i += 1
    if i > 2: break
    def gen():
        yield 
    jt = gen()
    next(jt)
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("call", "gen", 6):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.14.0 gives []
assert seen == [('call', 'gen', 6)], seen
