# AttributeError in place of IndexError
import sys

source = """\
# A profiler is shown a builtin method bound to its receiver, and nothing of a slot wrapper.
import sys

def hook(frame, event, arg):
    if event.startswith("c_") and arg is not sys.setprofile:
        seen.append((event, arg.__name__, arg.__self__ is items))

def attempt(call):
    seen.clear()
    sys.setprofile(hook)
    try:
        call()
    except (IndexError, TypeError):
        pass
    sys.setprofile(None)
    print(seen)

items, seen = [], []
attempt(lambda: items.pop())
attempt(lambda: items.append(1))
attempt(lambda: list.append(items, 2))
attempt(lambda: list.append(*(items, 3)))
attempt(lambda: items.sort(reverse=True))
attempt(lambda: list.append())
attempt(lambda: list.append(0, 1))
attempt(lambda: list.__len__(items))
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("exception", "<lambda>", 19):
        seen.append(type(arg[1]).__name__)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.setprofile(None)
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives ['AttributeError']
assert seen == ['IndexError'], seen
