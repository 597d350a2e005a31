# TypeError is not raised
import sys

source = """\
# Bases are checked one by one, slots decide on a dict and weak references, and __class__ needs a like layout.
def attempt(action):
    try:
        print(action())
    except BaseException as error:
        print(type(error).__name__)



def make(*bases, **namespace):
    return type("Made", bases, namespace)


Plain, Empty, Slotted = make(), make(__slots__=()), make(__slots__=("a",))
attempt(lambda: make(int, int, list))
attempt(lambda: make(list, Slotted, bool))
attempt(lambda: make(Plain, Plain))
attempt(lambda: list(vars(make(Empty, Plain, __slots__=()))))
for slots in ("__dict__", "__dict__"), ("__weakref__", "__weakref__"), ("1",):
    attempt(lambda: make(__slots__=slots))
attempt(lambda: type("a\\0", (), {}))
attempt(lambda: make(ValueError, OSError)(2, "gone").errno)
for old, new in (Slotted, make(__slots__=("a",))), (Slotted, make(__slots__=("b",))), (Plain, make(Empty)), (Plain, int):
    attempt(lambda: setattr(old(), "__class__", new))
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("exception", "<lambda>", 24):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.15.1 gives [('exception', '<lambda>', 24), ('exception', '<lambda>', 24)]
assert seen == [
    ('exception', '<lambda>', 24),
    ('exception', '<lambda>', 24),
    ('exception', '<lambda>', 24),
], seen
