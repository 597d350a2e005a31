# unexpected TypeError
import sys

source = """\
# A key that is no string draws a warning, slot wrappers can serve as hooks, and object cannot change a class.
class Odd:
    locals()[0] = None


class Record(dict):
    __setattr__ = dict.__setitem__


record = Record()
record.size = 1
print(record)
for change in lambda: object.__setattr__(Odd, "x", 1), lambda: type.__dict__["__doc__"].__set__(list, ""):
    try:
        change()
    except TypeError as error:
        print(error)
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("line", "<module>", 6):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives []
assert seen == [('line', '<module>', 6)], seen
