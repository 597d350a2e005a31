# a program that uses f_locals gives another result
import io
import sys

source = """\
# frame.clear() on running, suspended and finished frames.
import sys
def wipe(label, frame):
    try:
        frame.clear()
        print(label, "cleared", sorted(frame.f_locals))
    except RuntimeError as err:
        print(label, "refused:", err)
def body():
    mark = 1
    try:
        wipe("running", sys._getframe())
        yield
    finally:
        print("finally ran")
gen = body()
frame = gen.gi_frame
next(gen)
wipe("suspended", frame)
next(gen, None)
wipe("finished", frame)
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

# CPython 3.15.1 gives ['running refused: cannot clear an executing frame', 'suspended refused: cannot clear an suspended frame', 'finally ran', 'finished cleared []']
assert seen == [
    'running refused: cannot clear an executing frame',
    'suspended refused: cannot clear a suspended frame',
    'finally ran',
    'finished cleared []',
], seen
