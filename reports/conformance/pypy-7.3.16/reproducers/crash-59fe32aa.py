# the subject crashes with SIGSEGV in a program that uses sys.settrace
import sys

source = """\
# Jumping out of a half-built multi-line call to the def line must discard the pending operands.
import sys
def report():
    return dict(
        a=log.append("a"),
        b=log.append("b"),
    )
log = []
left = [1, 2, 3]
def hook(frame, event, arg):
    if event == "line" and frame.f_lineno == 6 and left:
        left.pop()
        try:
            frame.f_lineno = 3
        except ValueError as err:
            log.append("%s" % err)
    return hook
sys.settrace(hook)
result = report()
sys.settrace(None)
print(log, result)
"""

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
