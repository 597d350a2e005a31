# A FOR_ITER with no line is specialised even while traced, so the end of its generator is masked.
code 0 "<module>"
    RESUME 0 @0
    LOAD_CONST {"code":1} @1
    MAKE_FUNCTION
    PUSH_NULL
    CALL 0
  L1:
    FOR_ITER L2 @none
    POP_TOP @2
    JUMP_BACKWARD L1
  L2:
    END_FOR
    POP_ITER
    LOAD_CONST null @3
    RETURN_VALUE

code 1 "g" flags OPTIMIZED|NEWLOCALS|GENERATOR
    RETURN_GENERATOR @1
    POP_TOP
    RESUME 0
    LOAD_SMALL_INT 1 @2
    YIELD_VALUE 0
    RESUME 5
    YIELD_VALUE 0 @3
    RESUME 5
    RETURN_VALUE
# /// framediff
# format = 1
# program = "code"
# ///
