# the subject does not finish in a program that uses __conditional_annotations__
import sys

source = """\
# Overwriting the hidden annotation bookkeeping name through a module frame's f_locals.
SOURCE = \"\"\"
import sys
width: list = []
sys._getframe().f_locals["__conditional_annotations__"] = 12345
height: list = []
print("reached the end")
\"\"\"
try:
    exec(SOURCE, {})
except Exception as err:
    print("raised", type(err).__name__)
"""

def tracer(frame, event, arg):
    if frame.f_code.co_filename not in ("<case>", "<string>"):
        return None
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
