# frame.clear() is accepted despite RuntimeError "cannot clear an executing frame"
import sys

source = """\
pass
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("return", "<module>", 1) and events.count(here) == 1:
        try:
            frame.clear()
            seen.append("done")
        except Exception as result:
            seen.append(type(result).__name__)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives ['done']
assert seen == ['RuntimeError'], seen
