# missing line event in a program that uses exec or eval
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
    if here == ("line", "Box", 2):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives [('line', 'Box', 2), ('line', 'Box', 2), ('line', 'Box', 2)]
assert seen == [
    ('line', 'Box', 2),
    ('line', 'Box', 2),
    ('line', 'Box', 2),
    ('line', 'Box', 2),
    ('line', 'Box', 2),
    ('line', 'Box', 2),
], seen
