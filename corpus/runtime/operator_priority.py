# Which operand is asked first: a subclass that overrides, then the left one, and a sequence last of all.
def attempt(action, *args):
    try:
        print(ascii(action(*args)))
    except Exception as error:
        print(type(error).__name__)


class Base:
    def __add__(self, other):
        return NotImplemented

    def __radd__(self, other):
        return "Base.radd"

    def __rmul__(self, other):
        return "Base.rmul"

    def __lt__(self, other):
        return NotImplemented


class Overriding(Base):
    def __radd__(self, other):
        return "Overriding.radd"

    def __gt__(self, other):
        return "Overriding.gt"


class Declining(tuple):
    def __mul__(self, other):
        return NotImplemented


attempt(lambda: Base() + Overriding())
attempt(lambda: Base() + Base())
attempt(lambda: [1] + Base())
attempt(lambda: "a" * Base())
attempt(lambda: Base() < Overriding())
attempt(lambda: Base() < Base())
attempt(lambda: Declining() * Declining())
attempt(lambda: (2).__rpow__(3, 5))
