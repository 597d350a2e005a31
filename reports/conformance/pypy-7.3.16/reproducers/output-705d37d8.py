# stdout differs
import io
import sys

source = b"# Methods of str, bytes and bytearray count characters, whatever their encoding.\ndef attempt(action, *args):\n    try:\n        print(ascii(action(*args)))\n    except Exception as error:\n        print(type(error).__name__)\n\n\ntext = \" n\xc3\xa9\\t\xc3\xa0  l\'\xc3\xa9t\xc3\xa9\\r\\n\"\nprint(ascii([text.split(), text.rsplit(None, 1), text.splitlines(True), text.partition(\"\xc3\xa0\"), text[::-2]]))\nprint(ascii([text.title(), text.strip().center(15, \"*\"), text.expandtabs(4), text.replace(\"\", \"-\", 3)]))\nprint(text.find(\"\xc3\xa9\", 3), text.count(\"\", 2, -2), text.endswith((\"x\", \"\xc3\xa9\"), 0, -2), \"-7\".zfill(4), text.encode().upper())\nprint(ascii(text.translate(str.maketrans(\"\xc3\xa9\xc3\xa0\", \"ea\", \" \"))), repr(\"\\x7f\\u200b\'\\\"\"), bytes.fromhex(\"61 ff\").hex(\":\"))\nbuffer = bytearray(b\"ab\")\nbuffer.append(39)\nbuffer[0] = 65\nbuffer += b\"!\"\nprint(buffer, buffer[1:], list(buffer), buffer == b\"Ab\'!\", buffer.decode())\nattempt(text.index, \"z\")\nattempt(text.split, \"\")\nattempt(\",\".join, [\"a\", 1])\n"
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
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

# PyPy 7.3.16 (Python 3.9.19) gives ['[[\'n\\xe9\', \'\\xe0\', "l\'\\xe9t\\xe9"], [\' n\\xe9\\t\\xe0\', "l\'\\xe9t\\xe9"], [" n\\xe9\\t\\xe0  l\'\\xe9t\\xe9\\r\\n"], (\' n\\xe9\\t\', \'\\xe0\', "  l\'\\
assert seen == [
    '[[\'n\\xe9\', \'\\xe0\', "l\'\\xe9t\\xe9"], [\' n\\xe9\\t\\xe0\', "l\'\\xe9t\\xe9"], [" n\\xe9\\t\\xe0  l\'\\xe9t\\xe9\\r\\n"], (\' n\\xe9\\t\', \'\\xe0\', "  l\'\\xe9t\\xe9\\r\\n"), \'\\n\\xe9\\xe9l \\tn\']',
    '[" N\\xe9\\t\\xc0  L\'\\xc9t\\xe9\\r\\n", "**n\\xe9\\t\\xe0  l\'\\xe9t\\xe9**", " n\\xe9 \\xe0  l\'\\xe9t\\xe9\\r\\n", "- -n-\\xe9\\t\\xe0  l\'\\xe9t\\xe9\\r\\n"]',
    '9 11 True -007 b" N\\xc3\\xa9\\t\\xc3\\xa0  L\'\\xc3\\xa9T\\xc3\\xa9\\r\\n"',
    '"ne\\tal\'ete\\r\\n" \'\\x7f\\u200b\\\'"\' 61:ff',
    'bytearray(b"Ab\\\'!") bytearray(b"b\\\'!") [65, 98, 39, 33] True Ab\'!',
    'ValueError',
    'ValueError',
    'TypeError',
], seen
