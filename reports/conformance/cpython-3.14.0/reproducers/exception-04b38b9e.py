# unexpected SystemError "compiler_lookup_arg(name=__class__)"
import sys

source = """\
# A lambda inside a class-body comprehension that closes over __class__.
SOURCE = \"\"\"
class Panel:
    getters = [lambda: __class__ for slot in range(2)]
print([get().__name__ for get in Panel.getters])
\"\"\"
try:
    exec(SOURCE, {"__name__": "demo"})
except Exception as err:
    print("raised", type(err).__name__)
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename not in ("<case>", "<string>"):
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("call", "<module>", 0):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.14.0 gives [('call', '<module>', 0)]
assert seen == [('call', '<module>', 0), ('call', '<module>', 0)], seen
