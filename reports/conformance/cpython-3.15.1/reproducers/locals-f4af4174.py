# f_locals has a wrong value for .0
import sys

source = """\
sum(0 for c in ())
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("call", "<genexpr>", 1):
        seen.append(type(frame.f_locals.get(".0")).__name__)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.15.1 gives ['tuple']
assert seen == ['tuple_iterator'], seen
