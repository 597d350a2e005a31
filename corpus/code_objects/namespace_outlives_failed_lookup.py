# LOAD_FROM_DICT_OR_DEREF leaves its operand to the unwinding, after the exception event.
code 0 "<module>"
    slots CELL shared
    MAKE_CELL shared
    RESUME 0 @0
    LOAD_CONST {"code":1} @1
    MAKE_FUNCTION @1
    PUSH_NULL @1
    CALL 0 @1
    LOAD_FROM_DICT_OR_DEREF shared @2
    RETURN_VALUE @2

code 1 "never_awaited" line 9 flags OPTIMIZED|NEWLOCALS|COROUTINE
    RETURN_GENERATOR @9
    POP_TOP @9
    RESUME 0 @9
    LOAD_CONST null @9
    RETURN_VALUE @9
# /// framediff
# format = 1
# program = "code"
# ///
