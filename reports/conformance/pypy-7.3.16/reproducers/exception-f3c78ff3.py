# unexpected ModuleNotFoundError
import sys

source = """\
# What only other compile modes and imports emit: stringified annotations, the prompt's echo and import *.
exec("from __future__ import annotations\\nsize: list[int] = []\\nprint(__annotations__)", {})
exec(compile("1 + 2", "<string>", "single"))


class Library:
    __all__ = ["answer"]
    answer = 42


namespace = {"__builtins__": {"__import__": lambda *request: Library}}
exec("from library import *", namespace)
print(namespace["answer"])
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename not in ("<case>", "<string>"):
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("call", "<lambda>", 11):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives []
assert seen == [('call', '<lambda>', 11)], seen
