# a program that uses exec or eval gives another result
import io
import sys

source = """\
# What files test before they use a feature.
import sys

version = sys.version_info
print(version, tuple(version), version[:2], len(version), "%d.%d.%d %s %d" % version, f"{version}")
print(version.major, version.minor, version.micro, version.releaselevel, version.serial, hex(sys.hexversion))
print(version >= (3, 13), version < (3, 14, 3), (3, 14) <= version, version == tuple(version), 14 in version)
print(type(version), isinstance(version, tuple), (0,) + version, version + (0,), version.index(14))
print(sys.platform, sys.platform.startswith("win"), sys.platform == "linux")
match version:
    case (3, minor, *_):
        print(minor)
for statement in ["version >= 3", "version.major = 4", "version.other", "type(version)()", "version[9]", "tuple.__new__(type(version))"]:
    try:
        exec(statement)
    except Exception as error:
        print(repr(error))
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

# CPython 3.14.0 gives ["sys.version_info(major=3, minor=14, micro=0, releaselevel='final', serial=0) (3, 14, 0, 'final', 0) (3, 14) 5 3.14.0 final 0 sys.version_info(major=3, minor=14, micro=0, release
assert seen[0:1] == [
    "sys.version_info(major=3, minor=14, micro=8, releaselevel='final', serial=0) (3, 14, 8, 'final', 0) (3, 14) 5 3.14.8 final 0 sys.version_info(major=3, minor=14, micro=8, releaselevel='final', serial=0)",
], seen[0:1]
