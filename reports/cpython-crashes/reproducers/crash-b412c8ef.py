# CPython crashes on hazard K1
import sys

source = """\
# Restarting a generator that has a cell variable by jumping to its def line, then using the result.
import sys
def counter(total):
    read = lambda: total
    yield read()
    yield read() + 1
pending = [True]
def hook(frame, event, arg):
    if event == "line" and frame.f_lineno == 5 and pending:
        pending.pop()
        try:
            frame.f_lineno = 3
            print("jump accepted")
        except ValueError as err:
            print("jump refused:", err)
    return hook
def consume():
    return [value for value in counter(1)]
sys.settrace(hook)
values = consume()
sys.settrace(None)
print(values)
print(consume())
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
