# A comprehension target that holds a cell object and shadows a captured name. 3.14.8 has a bug here (near CPython issue 128396).
def boxed(value):
    return (lambda: value).__closure__[0]
def shelf():
    item = "outer"
    keep = lambda: item
    return [(type(item).__name__, type(locals()["item"]).__name__) for item in [boxed(5)]]
print(shelf())
# /// framediff
# format = 1
# reference_bug = "https://github.com/python/cpython/issues/128396"
# ///
