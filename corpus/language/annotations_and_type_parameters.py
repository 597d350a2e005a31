# Deferred annotations, type parameters with bounds and defaults, and aliases.
limit: int = 3
if limit:
    extra: str


def first[T: int, U: (int, str), *Ts, **P, V = bytes](item: T) -> list[T]:
    return [item]


class Stack[T]:
    Item = int
    top: Item | None

    def push(self, item: Item) -> None:
        pass


type Pair[T] = tuple[T, T]
T, U, Ts, P, V = first.__type_params__
print(first.__annotations__, T.__bound__, U.__constraints__, V.__default__, Ts, P)
print(Stack.__annotations__, Stack.push.__annotations__, Stack[int], Pair.__value__, __annotate__(1))
