# A failing LOAD_SUPER_ATTR releases its operands from last to first.
code 0 "<module>"
    RESUME 0 @0
    LOAD_CONST {"code":1} @1
    MAKE_FUNCTION
    PUSH_NULL
    CALL 0
    LOAD_CONST {"code":2} @1
    MAKE_FUNCTION
    PUSH_NULL
    CALL 0
    LOAD_CONST {"code":3} @1
    MAKE_FUNCTION
    PUSH_NULL
    CALL 0
    LOAD_SUPER_ATTR "x" 2 @2
    POP_TOP
    LOAD_CONST null
    RETURN_VALUE

code 1 "c0" line 9 flags OPTIMIZED|NEWLOCALS|COROUTINE
    RETURN_GENERATOR @9
    POP_TOP
    RESUME 0
    LOAD_CONST null
    RETURN_VALUE

code 2 "c1" line 9 flags OPTIMIZED|NEWLOCALS|COROUTINE
    RETURN_GENERATOR @9
    POP_TOP
    RESUME 0
    LOAD_CONST null
    RETURN_VALUE

code 3 "c2" line 9 flags OPTIMIZED|NEWLOCALS|COROUTINE
    RETURN_GENERATOR @9
    POP_TOP
    RESUME 0
    LOAD_CONST null
    RETURN_VALUE
# /// framediff
# format = 1
# program = "code"
# ///
