# f_locals has a wrong value for a variable
import re
import sys

source = """\
# A comprehension target that shadows a free variable. 3.14.8 lists the name twice, a bug (CPython pull request 156691).
import sys
def view():
    names = sys._getframe(1).f_locals
    return len(names), [pair for pair in names.items() if pair[0] == "unit"], names["unit"]
def factory(unit):
    def label():
        before = unit
        return [view() for unit in ("kg",)]
    return label
print(factory("m")())
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("line", "view", 5):
        seen.append(re.sub(" at 0x[0-9a-fA-F]+", "", repr(getattr(frame.f_locals.get("names"), "cell_contents", frame.f_locals.get("names")))))
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives ["{'.0': <sequenceiterator object>, 'unit': 'kg'}"]
assert seen == ["{'.0': <tuple_iterator object>, 'unit': 'kg'}"], seen
