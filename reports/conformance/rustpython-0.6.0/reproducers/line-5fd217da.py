# extra line event at `with`
import sys

source = """\
class Manager:
    def __enter__(self):
        pass
    def __exit__(self, kind, error, trace):
        return 1
with Manager(), Manager():
    0 // 0
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("line", "<module>", 6):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives [('line', '<module>', 6), ('line', '<module>', 6), ('line', '<module>', 6)]
assert seen == [('line', '<module>', 6), ('line', '<module>', 6)], seen
