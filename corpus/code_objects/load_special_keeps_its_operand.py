# A failing LOAD_SPECIAL leaves its operand to the unwinding.
code 0 "<module>"
    RESUME 0 @0
    LOAD_CONST {"code":1} @1
    MAKE_FUNCTION
    PUSH_NULL
    CALL 0
    LOAD_SPECIAL 0 @2
    POP_TOP
    POP_TOP
    LOAD_CONST null
    RETURN_VALUE

code 1 "c0" line 9 flags OPTIMIZED|NEWLOCALS|COROUTINE
    RETURN_GENERATOR @9
    POP_TOP
    RESUME 0
    LOAD_CONST null
    RETURN_VALUE
# /// framediff
# format = 1
# program = "code"
# ///
