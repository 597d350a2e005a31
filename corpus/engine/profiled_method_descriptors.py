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
