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
