# Methods of str, bytes and bytearray count characters, whatever their encoding.
def attempt(action, *args):
    try:
        print(ascii(action(*args)))
    except Exception as error:
        print(type(error).__name__)


text = " né\tà  l'été\r\n"
print(ascii([text.split(), text.rsplit(None, 1), text.splitlines(True), text.partition("à"), text[::-2]]))
print(ascii([text.title(), text.strip().center(15, "*"), text.expandtabs(4), text.replace("", "-", 3)]))
print(text.find("é", 3), text.count("", 2, -2), text.endswith(("x", "é"), 0, -2), "-7".zfill(4), text.encode().upper())
print(ascii(text.translate(str.maketrans("éà", "ea", " "))), repr("\x7f\u200b'\""), bytes.fromhex("61 ff").hex(":"))
buffer = bytearray(b"ab")
buffer.append(39)
buffer[0] = 65
buffer += b"!"
print(buffer, buffer[1:], list(buffer), buffer == b"Ab'!", buffer.decode())
attempt(text.index, "z")
attempt(text.split, "")
attempt(",".join, ["a", 1])
