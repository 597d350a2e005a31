# LookupError in place of TypeError
import sys

source = """\
# An error raised while merging a mapping into f_locals. 3.14.8 has a bug here (CPython issue 153418).
import sys
class Grumpy(dict):
    def __getitem__(self, key):
        raise LookupError("no reading")
def by_update(view):
    view.update(Grumpy(a=1))
def by_operator(view):
    view |= Grumpy(a=1)
def host():
    return sys._getframe().f_locals
for merge in (by_update, by_operator):
    try:
        merge(host())
        print(merge.__name__, "no error")
    except Exception as err:
        print(merge.__name__, type(err).__name__)
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("exception", "by_update", 7):
        seen.append(type(arg[1]).__name__)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives ['LookupError']
assert seen == ['TypeError'], seen
