# a program that uses __qualname__ gives another result
import io
import sys

source = """\
# The name and parent of the frame in which a function's annotations are evaluated.
import sys
def where():
    frame = sys._getframe(1)
    print(frame.f_code.co_name, frame.f_back is not None, sorted(frame.f_locals) if frame.f_back else "")
    return list
class Shop:
    def price(self, count: where()):
        pass
print("defined")
Shop.price.__annotations__
try:
    print(Shop.price.__annotate__.__qualname__, Shop.price.__annotate__.__code__.co_qualname)
except AttributeError:
    print("no annotate function")
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename not in ("<case>", "<string>"):
        return None
    return tracer

sys.stdout = output = io.StringIO()
sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
sys.stdout = sys.__stdout__
seen += output.getvalue().splitlines()

# CPython 3.15.1 gives ['defined', "__annotate__ True ['__classdict__', 'format']", 'Shop.price.__annotate__ Shop.price.__annotate__']
assert seen == [
    'defined',
    "__annotate__ True ['__classdict__', 'format']",
    'Shop.price.__annotate__ Shop.__annotate__',
], seen
