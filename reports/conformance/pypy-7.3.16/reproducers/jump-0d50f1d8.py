# a jump is refused with ValueError "can't jump out of an 'except' block"
import sys

source = """\
try:
    raise 
except:
    all(0 for c in ())
pass
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "<module>", 5) and events.count(here) == 1:
        try:
            frame.f_lineno = 1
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

# PyPy 7.3.16 (Python 3.9.19) gives ['ValueError']
assert seen == ['done'], seen
