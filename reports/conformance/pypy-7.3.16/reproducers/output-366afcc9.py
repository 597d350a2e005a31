# a program that uses exec or eval gives another result
import io
import sys

source = """\
# A SyntaxError found after parsing has its place in its attributes only.
for text in "def f(:", "await x", "def f(a, a): pass":
    try:
        exec(text)
    except SyntaxError as error:
        print(error.args, error.lineno, error.offset, error)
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

# PyPy 7.3.16 (Python 3.9.19) gives ["('parenthesis is never closed', ('<string>', 1, 6, 'def f(:\\n')) 1 6 parenthesis is never closed (<string>, lines 1-2)", '("\'await\' outside function", (\'<string
assert seen == [
    "('invalid syntax', ('<string>', 1, 7, 'def f(:\\n')) 1 7 invalid syntax (<string>, line 1)",
    '("\'await\' outside function", (\'<string>\', 1, 1, None)) 1 1 \'await\' outside function (<string>, line 1)',
    '("duplicate argument \'a\' in function definition",) 1 1 duplicate argument \'a\' in function definition (<string>, line 1)',
], seen
