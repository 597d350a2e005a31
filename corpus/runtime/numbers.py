# Unbounded integers, exact rounding, and conversions to and from text and bytes.
def attempt(action, *args):
    try:
        print(ascii(action(*args)))
    except Exception as error:
        print(type(error).__name__)


big = 2**70 + 1
print(-big // 7, -big % 7, big >> 3, ~big & 0xFFFF, big / 3, pow(big, -1, 97), round(big, -5), hash(big))
print(big == float(big), 2.0**53 < 2**53 + 1, -7.5 // 2, -7.5 % 2, round(2.675, 2), round(0.5), sum([0.1] * 10))
print(1e16, 1e-5, 5e-324, 2**50 + 0.25, (0.1).hex(), (1 + 2j) / (3 - 4j), -(2j**2), abs(3 + 4j))
print((-200).to_bytes(2, "little", signed=True), int.from_bytes(b"\x01\x00"))
for text in (" 1_000 ", "0x_ff", "1__0", "010", "-1e3", "nan"):
    attempt(int, text, 0)
    attempt(float, text)
attempt(str, 10**5000)
attempt(divmod, 1.0, 0)
attempt(float, 10**400)
