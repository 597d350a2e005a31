# Decorators, descriptors, slots, super() and a metaclass that prepares the namespace.
class Recording(dict):
    def __setitem__(self, name, value):
        print("bind", name)
        super().__setitem__(name, value)


class Meta(type):
    @classmethod
    def __prepare__(meta, name, bases, **options):
        return Recording()

    def __new__(meta, name, bases, namespace, **options):
        return super().__new__(meta, name, bases, namespace, **options)


class Base(metaclass=Meta):
    __slots__ = ("size",)

    def __init_subclass__(cls, label=None):
        cls.label = label

    @property
    def double(self):
        return self.size * 2


class Derived(Base, label="derived"):
    def __init__(self, size):
        self.size = size

    @property
    def double(self):
        return super().double + 1, __class__.label

    @staticmethod
    def helper(value=1, *, scale=2):
        return value * scale


print(Derived(4).double, Derived.helper(), [kind.__name__ for kind in Derived.__mro__])
