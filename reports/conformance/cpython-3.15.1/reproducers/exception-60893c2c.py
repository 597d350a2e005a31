# unexpected ValueError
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
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("line", "<module>", 9):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.15.1 gives []
assert seen == [('line', '<module>', 9)], seen
