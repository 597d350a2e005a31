# Code that is armed already gains no opcode events from the end of a specialised loop, so this is no hazard.
code 0 "<module>"
    RESUME 0
    LOAD_CONST {"code":1}
    MAKE_FUNCTION
    STORE_NAME "f1"
    LOAD_NAME "f1"
    PUSH_NULL
    LOAD_SMALL_INT 1
    CALL 1
    POP_TOP
    LOAD_NAME "f1"
    PUSH_NULL
    LOAD_CONST null
    CALL 1
    RETURN_VALUE

code 1 "f1" line 2 parameters 1 0 0 flags OPTIMIZED|NEWLOCALS
    slots LOCAL thunk3
    slots CELL x
    MAKE_CELL x
    RESUME 0
    LOAD_FAST_CHECK x
    BUILD_TUPLE 1
    LOAD_CONST {"code":2}
    MAKE_FUNCTION
    SET_FUNCTION_ATTRIBUTE 8
    LOAD_CONST null
    CALL 0
    FOR_ITER L2
    POP_TOP
    JUMP_FORWARD L4
  L2:
    END_FOR
    POP_ITER
    LOAD_CONST null
  L4:
    RETURN_VALUE

code 2 "<genexpr>" line 6 parameters 1 0 0 flags OPTIMIZED|NEWLOCALS|NESTED|GENERATOR
    slots LOCAL|CELL x#2
    slots FREE x
    COPY_FREE_VARS 1
    RETURN_GENERATOR
    POP_TOP
    RESUME 0
    LOAD_CONST null
    RETURN_VALUE
# /// framediff
# format = 1
# program = "code"
# steps = [
#   { on = "call", in = "f1", hit = 2, do = "set_trace" },
#   { on = "call", in = "f1", hit = 2, do = "trace_opcodes", value = true },
# ]
# ///
