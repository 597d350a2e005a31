# extra call event
import sys

source = """\
# f_back of a running, a returned and a generator frame, and of the inner generator of `yield from`.
import sys
def caller_of(frame):
    return frame.f_back and frame.f_back.f_code.co_name
def returned():
    return sys._getframe()
def inner():
    try:
        yield caller_of(sys._getframe())
    except KeyError:
        yield caller_of(sys._getframe())
    finally:
        print("closed from", caller_of(sys._getframe()))
def outer():
    yield from inner()
print(caller_of(returned()))
gen = outer()
print(caller_of(gen.gi_frame), next(gen), caller_of(gen.gi_frame))
print(gen.throw(KeyError()))
gen.close()
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("call", "outer", 15):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives [('call', 'outer', 15), ('call', 'outer', 15)]
assert seen == [('call', 'outer', 15)], seen
