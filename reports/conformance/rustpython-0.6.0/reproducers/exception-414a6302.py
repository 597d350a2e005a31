# KeyError in place of TypeError
import sys

source = """\
# Which methods of a subclass or a mapping CPython calls, and when it hands on the very object.
def attempt(action):
    try:
        print(action())
    except BaseException as error:
        print(type(error).__name__)



class Text(str):
    def __repr__(self):
        return self

    def __format__(self, spec):
        return "formatted"


class Data(bytes):
    pass


class Keys(dict):
    def __iter__(self):
        return iter(())

    def keys(self):
        return ["a"]

    def __getitem__(self, key):
        raise KeyError("other")


class Holder:
    unhashable = []


def match_unhashable():
    match {1: 2}:
        case {Holder.unhashable: _}:
            pass


text = Text("ab")
print(list(text), type(ascii(text)), type(text.format()), f"{text!r}")
print(type(f"{text!s:1}"), type(str.__format__(text, "1")), type(text.split("long")[0]))
attempt(lambda: Data() + 1)
attempt(lambda: dict(a=1, **Keys()))
attempt(lambda: dict(**Keys()))
attempt(lambda: type("Made", (), Keys(a=1)))
attempt(lambda: type(vars(int))(Keys(b=1)).keys())
attempt(lambda: [*(int | None)])
attempt(match_unhashable)
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("exception", "<lambda>", 48):
        seen.append(type(arg[1]).__name__)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives ['KeyError']
assert seen == ['TypeError'], seen
