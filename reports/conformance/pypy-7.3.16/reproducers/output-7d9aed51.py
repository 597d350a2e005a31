# a program that uses sys.settrace gives another result
import sys

source = """\
import sys
def tracer():
    pass
sys._getframe.f_trace = tracer
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("exception", "<module>", 4):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives []
assert seen == [('exception', '<module>', 4)], seen
