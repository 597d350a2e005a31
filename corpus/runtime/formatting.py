# The three ways to format, with their errors.
def attempt(action, *args):
    try:
        print(ascii(action(*args)))
    except Exception as error:
        print(type(error).__name__)


for value in (-1234567, 1234.5678, "abc"):
    for spec in ("*^12", "+012,", "#_x", ".3", "10.2e", "z.0%"):
        attempt(format, value, spec)
    for template in ("%-9r|", "%+08d", "%#.3g", "%s %s", "%(key)s", "%y"):
        attempt(template.__mod__, value)
for template in ("{0.real:{width}} {1[0]!r}", "{} {0}", "{2}", "{0!x}", "{", "{{}}"):
    attempt(lambda: template.format(7, ["a"], width=4))
print("%s%d%%%s|%d" % ("é", -1, 2, True), "%%%s%%" % 1, "%d" % -2**63, "%5d%s" % (1, ""), "%.3d %x" % (7, 2**64))
