# a program that uses f_back gives another result
import io
import sys

source = """\
async def coro(a):
    pass
co = coro(0)
fr = co.cr_frame
try:
    co.send(None)
except :
    pass
print(fr.f_back and 0)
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

# CPython 3.14.0 gives ['0']
assert seen == ['None'], seen
