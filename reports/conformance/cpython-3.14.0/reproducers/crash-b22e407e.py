# the subject crashes with SIGSEGV in a program that uses exec or eval
import sys

source = """\
# Deeply nested inlined comprehensions must compile or be refused, not crash.
for depth in (5, 20, 30, 60):
    text = "0"
    for level in range(depth):
        text = "[%s for v%d in (1,)]" % (text, level)
    try:
        print(depth, len(repr(eval(text))))
    except SyntaxError:
        print(depth, "SyntaxError")
"""

def tracer(frame, event, arg):
    if frame.f_code.co_filename not in ("<case>", "<string>"):
        return None
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
