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
