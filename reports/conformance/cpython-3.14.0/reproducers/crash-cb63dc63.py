# the subject crashes with SIGSEGV in a program that uses sys.setprofile
import sys

source = """\
# Every attribute of a frame, read, written and deleted, and the thread's hooks as sys reports them.
import sys


def attempt(label, action):
    try:
        print(label, repr(action()))
    except (AttributeError, TypeError, ValueError) as error:
        print(label, type(error).__name__)


def hook(frame, event, arg):
    return None


def rows():
    yield sys._getframe()


generator = rows()
frame = next(generator)
print(frame.f_generator is generator, frame.f_globals is globals(), frame.f_builtins["len"] is len, frame.f_code.co_name)
for name in "f_lineno", "f_lasti", "f_back", "f_locals", "f_trace", "f_trace_lines", "f_trace_opcodes":
    for value in True, False, None, 1:
        attempt(name, lambda: (setattr(frame, name, value), getattr(frame, name)))
    attempt(name, lambda: delattr(frame, name))
for install, installed in (sys.settrace, sys.gettrace), (sys.setprofile, sys.getprofile):
    install(hook)
    print(installed() is hook)
    install(None)
    print(installed())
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
sys.setprofile(None)
sys.settrace(None)
