# control takes another path
import sys

source = """\
class Meta(type):
    def __prepare__(name, bases):
        class Namespace(dict):
            def __getitem__(self, key):
                pass
        return Namespace()
class Plain(metaclass=Meta):
    pass
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("call", "__getitem__", 4):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives [('call', '__getitem__', 4), ('call', '__getitem__', 4), ('call', '__getitem__', 4), ('call', '__getitem__', 4), ('call', '__getitem__', 4)]
assert seen == [('call', '__getitem__', 4)], seen
