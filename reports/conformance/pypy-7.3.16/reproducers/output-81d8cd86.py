# a return event has a wrong value
import sys

source = """\
any(
        0 for c in [0])
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("return", "<genexpr>", 1):
        seen.append(type(arg).__name__)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives ['int', 'NoneType']
assert seen == ['NoneType'], seen
