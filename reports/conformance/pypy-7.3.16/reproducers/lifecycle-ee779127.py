# the f_back chain goes on too far
import sys
import traceback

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
    if here == ("call", "inner", 9):
        seen.append([(each.name, each.lineno) for each in traceback.extract_stack(frame) if each.filename == "<case>"])
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives [[('<module>', 19), ('outer', 15), ('inner', 9)]]
assert seen == [[('outer', 15), ('inner', 9)]], seen
