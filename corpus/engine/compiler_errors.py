# A SyntaxError found after parsing has its place in its attributes only.
for text in "def f(:", "await x", "def f(a, a): pass":
    try:
        exec(text)
    except SyntaxError as error:
        print(error.args, error.lineno, error.offset, error)
# /// framediff
# format = 1
# prints = ["wording"]
# ///
