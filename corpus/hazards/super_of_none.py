# super() with None for its object raises AttributeError in cold code and TypeError in warm code.
class Child:
    def method(self):
        return super().method()
for _ in range(3):
    try:
        Child.method(None)
    except Exception as error:
        print(type(error).__name__)
# /// framediff
# format = 1
# expect = "hazard"
# ///
