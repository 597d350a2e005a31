# a program that uses f_lineno gives another result
import io
import sys

source = """\
def gen(b):
    yield 
it = gen(0)
fr = it.gi_frame
it.close()
print(fr.f_lineno)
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

# RustPython 0.6.0 (Python 3.14.0) gives ['1']
assert seen == ['2'], seen
