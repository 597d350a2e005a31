# What only other compile modes and imports emit: stringified annotations, the prompt's echo and import *.
exec("from __future__ import annotations\nsize: list[int] = []\nprint(__annotations__)", {})
exec(compile("1 + 2", "<string>", "single"))


class Library:
    __all__ = ["answer"]
    answer = 42


namespace = {"__builtins__": {"__import__": lambda *request: Library}}
exec("from library import *", namespace)
print(namespace["answer"])
