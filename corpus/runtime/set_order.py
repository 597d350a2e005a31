# Sets of numbers iterate as CPython's do. Sets of strings work wherever their order does not show.
numbers = set([64, 8, -1, 1.5, None, (1, 2), 16, 0])
others = set(range(0, 90, 8))
print(numbers, numbers | others, numbers & others, numbers - others, numbers ^ others)
print(numbers.union([300], numbers), numbers.pop(), dict.fromkeys(others).keys() - numbers)
numbers.discard(8)
numbers.add(40)
print(numbers, hash(frozenset(numbers)))
words = {"b", "a", "c"}
print(sorted(words - {"a"}), max(words), words == set("abc"), {"a": 1}.keys() < words)
# /// framediff
# requires = ">=3.13"
# ///
