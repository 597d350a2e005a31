# Keys that cannot equal a name, or that compare as a str does, leave classes and lookups by name working.
class Key:
    def __hash__(self):
        return 7
    def __eq__(self, other):
        print("compared")
        return True
class Text(str):
    pass
Made = type("Made", (), {Key(): 1, Text("size"): 2, "plain": 3})
print(Made.size, Made().plain, hasattr(Made, "other"))
globals()[Text("answer")] = 42
globals()[Key()] = 0
print(answer)
