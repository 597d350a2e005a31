# wrong f_back
import sys

source = """\
class Meta:
    def __prepare__(name, bases):
        class Namespace:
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
        seen.append(frame.f_back.f_code.co_name)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives ['<module>']
assert seen == ['Plain'], seen
