# TypeError is not raised
import sys

source = """\
# Special methods of builtin types check their arguments, or do not, when a program calls them itself.
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__)


def numbers():
    yield


class Built(OSError):
    def __new__(cls, *arguments):
        return super().__new__(cls, 2, "new")

    def __init__(self, *arguments):
        super().__init__(3, "init")


class Initialised(OSError):
    def __init__(self, *arguments):
        super().__init__(3, "init")


for descriptor in property(numbers), staticmethod(numbers), classmethod(numbers), Built().__init__:
    attempt(lambda: descriptor.__get__(None))
attempt(lambda: numbers().__init__(1))
attempt(lambda: object().__init__(1))
attempt(lambda: range(1).__format__(None))
attempt(lambda: (Built(1), Initialised(1), Built(1).errno))
attempt(lambda: delattr(staticmethod(numbers), "__dict__"))
attempt(lambda: setattr(list.append, "__name__", "add"))
attempt(lambda: iter(int | str))
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("exception", "<lambda>", 27):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives []
assert seen == [
    ('exception', '<lambda>', 27),
    ('exception', '<lambda>', 27),
    ('exception', '<lambda>', 27),
    ('exception', '<lambda>', 27),
], seen
