# The compiler's warnings share one registry under the filter "once", and the prompt needs sys.displayhook.
import sys
import warnings

with warnings.catch_warnings(record=True, action="once") as shown:
    exec("1 is 1")
    exec("1 is 1")
print(len(shown))
sys.stdout = None
try:
    sys.displayhook(1)
except RuntimeError:
    pass
del sys.displayhook
exec(compile("1", "<prompt>", "single"))
