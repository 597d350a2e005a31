# a program that uses __qualname__ gives another result
import io
import sys

source = """\
def typed(a: 0):
    pass
print(typed.__annotate__.__qualname__)
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    return tracer

sys.stdout = output = io.StringIO()
sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
sys.stdout = sys.__stdout__
seen += output.getvalue().splitlines()

# CPython 3.14.0 gives ['__annotate__']
assert seen == ['typed.__annotate__'], seen
