"""Prints real_names.txt: the attributes that CPython 3.14 gives each type in table.rs and each module of the engine.

Usage: python3.14 -I -S real_names.py > real_names.txt
"""

import importlib
import pathlib
import re

MODULES = ["builtins", "sys", "warnings", "__future__"]
# The engine's stream stands in for whatever the embedding program writes to.
STAND_INS = {"Stream": "_io.TextIOWrapper"}
BASE_TYPE_FLAG = 1 << 10


def all_types() -> dict[str, type]:
    """Every loaded type, by the name that error messages use."""
    importlib.import_module("typing")
    found: dict[str, type] = {}
    pending: list[type] = [object]
    while pending:
        kind = pending.pop(0)
        module = kind.__module__
        found.setdefault(kind.__name__ if module == "builtins" else f"{module}.{kind.__name__}", kind)
        pending += type.__subclasses__(kind)
    return found


def main() -> None:
    modules = {name: importlib.import_module(name) for name in MODULES}
    types = all_types()
    table = pathlib.Path(__file__).with_name("table.rs").read_text()
    for quoted, exception in re.findall(r'^ {8}(?:\w+ "(.+)"|(\w+)): \w+(?: \d+)?,$', table, re.MULTILINE):
        name = quoted or exception
        kind = types[STAND_INS.get(name, name)]
        print(name, "+" if kind.__flags__ & BASE_TYPE_FLAG else "-", *vars(kind))
    for name, module in modules.items():
        print(name, "-", *vars(module))


if __name__ == "__main__":
    main()
