# Messages name a class that is written in Python without its module, even where the engine has it built in.
import warnings
try:
    warnings.catch_warnings()()
except TypeError as error:
    print(type(error).__name__)
