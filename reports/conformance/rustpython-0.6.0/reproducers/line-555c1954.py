# missing line event when a line repeats
import sys

source = """\
b = 0
0(b and 0 if [0] else 0)
pass
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("line", "<module>", 2):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives [('line', '<module>', 2)]
assert seen == [('line', '<module>', 2), ('line', '<module>', 2)], seen
