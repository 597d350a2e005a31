# AttributeError in place of TypeError
import sys

source = """\
# `type`'s descriptors refuse a builtin type in their own words, which only a direct call shows.
def attempt(function, *args):
    try:
        print(function(*args))
    except (TypeError, AttributeError) as error:
        print(type(error).__name__)

for name in ["__name__", "__qualname__", "__module__", "__doc__", "__bases__", "__type_params__", "__annotate__", "__annotations__"]:
    attempt(type.__dict__[name].__set__, int, 1)
    attempt(type.__dict__[name].__delete__, int)
attempt(object.__dict__["__class__"].__set__, int, 1)
attempt(object.__dict__["__class__"].__delete__, int)

# A union looks its attributes up by itself, so its methods are bound before the call.
attempt(lambda: (int | str).__format__())
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("exception", "attempt", 4):
        seen.append(type(arg[1]).__name__)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__", "__doc__": None})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives ['AttributeError']
assert seen[1:2] == ['TypeError'], seen[1:2]
