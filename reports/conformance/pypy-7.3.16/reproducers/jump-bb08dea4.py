# a jump is accepted despite ValueError "line _ comes before the current code block"
import sys

source = """\
a = 2
pass
exec("[a,\\n        (c,\\n        _)] = -a, (((1\\n        if a < 2 else 2)\\n        ^ (3 - a)), 0)\\n")
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename not in ("<case>", "<string>"):
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "<module>", 2) and events.count(here) == 1:
        try:
            frame.f_lineno = 2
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
assert seen == ['ValueError'], seen
