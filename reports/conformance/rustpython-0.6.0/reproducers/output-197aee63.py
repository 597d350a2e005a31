# a program that uses f_lineno gives another result
import io
import sys

source = """\
# The frame of a generator that ends before its first RESUME reports the instruction after that RESUME.
def rows(first):
    yield first


for how in "close", "throw", "drop":
    generator = rows(1)
    frame = generator.gi_frame
    print(how, frame.f_lasti, frame.f_lineno)
    if how == "close":
        generator.close()
    elif how == "throw":
        try:
            generator.throw(KeyError)
        except KeyError:
            pass
    del generator
    print(how, frame.f_lasti, frame.f_lineno)
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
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

# RustPython 0.6.0 (Python 3.14.0) gives ['close 0 2', 'close 0 2', 'throw 0 2', 'throw 0 2', 'drop 0 2', 'drop 0 2']
assert seen == [
    'close 2 2',
    'close 6 3',
    'throw 2 2',
    'throw 6 3',
    'drop 2 2',
    'drop 6 3',
], seen
