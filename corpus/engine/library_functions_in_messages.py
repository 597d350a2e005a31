# What CPython's warnings module writes in Python is named as such in errors.
import warnings
for subject in warnings.catch_warnings(), warnings.simplefilter, warnings.catch_warnings.__exit__:
    try:
        -subject
    except TypeError as error:
        print(type(error).__name__, type(subject))
