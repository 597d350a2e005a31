# An empty slot or own cell gives UnboundLocalError; an empty free variable or a missing global gives NameError.
def fast():
    del value
def own_cell():
    print(value)
    value = 1
    return lambda: value
def free():
    value = 1
    def read():
        return value
    del value
    read()
def in_class():
    class Body:
        copy = value
    value = 1
def missing_global():
    return value
for function in (fast, own_cell, free, in_class, missing_global):
    try:
        function()
    except NameError as error:
        print(type(error).__name__)
