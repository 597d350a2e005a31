# When the operands of a failing statement, and what an exhausted iterator holds, are finalised.
class Noisy:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print(self.name)

    def __call__(self):
        return Noisy("item")

    __aiter__ = __call__

    def __eq__(self, other):
        return True


async def loop():
    async for _ in Noisy("iterable"):
        pass


def catch():
    try:
        raise KeyError
    except Noisy("filter"):
        pass


for action in loop().send, lambda _: catch():
    try:
        action(None)
    except TypeError:
        print("refused")
ended = iter(Noisy("callable"), Noisy("sentinel"))
next(ended, None)
backwards = reversed([Noisy("kept")])
list(backwards)
print("end")
# /// framediff
# format = 1
# prints = ["finalisers"]
# ///
