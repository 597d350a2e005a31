# What sort and pow() try once a method has answered NotImplemented, and a set's shortcut for itself.
class Reluctant(int):
    def __lt__(self, other):
        print("asked")
        return NotImplemented

    def __pow__(self, exponent, modulus):
        return NotImplemented


class Hollow(set):
    def __iter__(self):
        return iter(())


print(sorted([(Reluctant(2), 0), (Reluctant(1), 1), (Reluctant(1), 0)]))
print(pow(Reluctant(2), 3, 5))
hollow = Hollow([1])
keys = {Reluctant(1): 1}.keys()
print(hollow.isdisjoint(hollow), keys.isdisjoint(keys))
