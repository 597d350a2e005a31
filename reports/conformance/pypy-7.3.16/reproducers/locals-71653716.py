# f_locals has a wrong value for a variable
import sys

source = """\
ns = locals
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("return", "<module>", 1):
        seen.append(type(frame.f_locals.get("ns")).__name__)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives ['builtin_function']
assert seen == ['builtin_function_or_method'], seen
