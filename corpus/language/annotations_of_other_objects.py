# Modules and method wrappers evaluate annotations lazily too, and type parameters have their defaults.
import sys


def sized[T, **P](size: int):
    pass


module = type(sys)("module")
module.__annotate__ = lambda format: {"level": format}
T, P = sized.__type_params__
print(module.__annotations__, classmethod(sized).__annotations__, staticmethod(sized).__annotate__(1))
print(T.__default__, T.__default__ is P.__default__, P.args, P.kwargs, T.__infer_variance__)
