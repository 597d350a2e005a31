# A jump back to COPY_FREE_VARS leaks the cell, so the generator in it is never closed.
code 0 "<module>"
    slots CELL shared
    MAKE_CELL shared
    RESUME 0 @0
    LOAD_CONST {"code":2} @1
    MAKE_FUNCTION @1
    PUSH_NULL @1
    CALL 0 @1
    COPY 1 @1
    STORE_DEREF shared @1
    FOR_ITER L1 @1
    POP_TOP @2
    POP_TOP @2
    LOAD_FAST shared @2
    BUILD_TUPLE 1 @2
    LOAD_CONST {"code":1} @2
    MAKE_FUNCTION @2
    SET_FUNCTION_ATTRIBUTE 8 @2
    PUSH_NULL @2
    CALL 0 @2
    RETURN_VALUE @2
  L1:
    END_FOR @3
    POP_ITER @3
    LOAD_CONST null @3
    RETURN_VALUE @3

code 1 "inner" line 9 flags OPTIMIZED|NEWLOCALS|NESTED
    slots FREE shared
    COPY_FREE_VARS 1 @9
    RESUME 0 @9
    LOAD_CONST null @10
    RETURN_VALUE @10

code 2 "rows" line 20 flags OPTIMIZED|NEWLOCALS|GENERATOR
    RETURN_GENERATOR @20
    POP_TOP @20
    RESUME 0 @20
    LOAD_CONST null @21
    YIELD_VALUE 0 @21
    RESUME 5 @21
    RETURN_VALUE @21
# /// framediff
# format = 1
# program = "code"
# steps = [{ on = "line", in = "inner", line = 10, do = "jump", to = 9 }]
# ///
