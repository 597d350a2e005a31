# A warning shows a negative line that f_lineno would give as None.
code 0 "<module>"
    RESUME 0
    LOAD_CONST null
    BUILD_TUPLE 1
    LOAD_CONST {"code":5}
    MAKE_FUNCTION
    SET_FUNCTION_ATTRIBUTE 1
    LOAD_CONST null
    LOAD_SMALL_INT 3
    CALL 1
    STORE_NAME "co"
    DELETE_NAME "co" @-3
    LOAD_CONST null
    RETURN_VALUE

code 5 "coro1" line 27 parameters 2 0 0 flags OPTIMIZED|NEWLOCALS|COROUTINE
    slots POSITIONAL|KEYWORD|LOCAL x c#2
    RETURN_GENERATOR
    POP_TOP
    RESUME 0
    LOAD_CONST null
    RETURN_VALUE
# /// framediff
# format = 1
# program = "code"
# ///
