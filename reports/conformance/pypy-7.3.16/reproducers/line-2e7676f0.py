# control takes another path
import sys

source = """\
# With no extra names left, pop hashes its key once and del twice.
import sys
class Key:
    def __hash__(self):
        print("hashed")
        return 1
view = (lambda: sys._getframe())().f_locals
view["extra"] = 1
del view["extra"]
print(view.pop(Key(), None))
try:
    del view[Key()]
except KeyError:
    print("absent")
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("call", "__hash__", 4):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives [('call', '__hash__', 4), ('call', '__hash__', 4)]
assert seen == [('call', '__hash__', 4)], seen
