# `type`'s descriptors refuse a builtin type in their own words, which only a direct call shows.
def attempt(function, *args):
    try:
        print(function(*args))
    except (TypeError, AttributeError) as error:
        print(type(error).__name__)

for name in ["__name__", "__qualname__", "__module__", "__doc__", "__bases__", "__type_params__", "__annotate__", "__annotations__"]:
    attempt(type.__dict__[name].__set__, int, 1)
    attempt(type.__dict__[name].__delete__, int)
attempt(object.__dict__["__class__"].__set__, int, 1)
attempt(object.__dict__["__class__"].__delete__, int)

# A union looks its attributes up by itself, so its methods are bound before the call.
attempt(lambda: (int | str).__format__())
