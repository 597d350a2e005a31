# stdout differs
import io
import sys

source = """\
# The three ways to format, with their errors.
def attempt(action, *args):
    try:
        print(ascii(action(*args)))
    except Exception as error:
        print(type(error).__name__, error)


for value in (-1234567, 1234.5678, "abc"):
    for spec in ("*^12", "+012,", "#_x", ".3", "10.2e", "z.0%"):
        attempt(format, value, spec)
    for template in ("%-9r|", "%+08d", "%#.3g", "%s %s", "%(key)s", "%y"):
        attempt(template.__mod__, value)
for template in ("{0.real:{width}} {1[0]!r}", "{} {0}", "{2}", "{0!x}", "{", "{{}}"):
    attempt(lambda: template.format(7, ["a"], width=4))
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

# CPython 3.15.1 gives ['TypeError not enough arguments for format string (got 1)']
assert seen[9:10] == ['TypeError not enough arguments for format string'], seen[9:10]
