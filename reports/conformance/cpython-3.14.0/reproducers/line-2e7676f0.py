# control takes another path
import sys

source = """\
# Implicit class cells named inside a class-body comprehension should be ordinary name errors.
for name in ("__class__", "__classdict__", "__conditional_annotations__"):
    try:
        exec("class Box:\\n    got = [%s for step in (1,)]\\n" % name, {})
        print(name, "ran")
    except Exception as err:
        print(name, type(err).__name__)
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

# CPython 3.14.0 gives [('call', '<module>', 0), ('call', '<module>', 0)]
assert seen == [
    ('call', '<module>', 0),
    ('call', '<module>', 0),
    ('call', '<module>', 0),
    ('call', '<module>', 0),
], seen
