# A line starts between EXTENDED_ARG and its instruction, so a jump there would lose the argument's high byte.
code 0 "<module>"
    RESUME 0 @0
    LOAD_CONST [1] @1
    UNPACK_EX 256 @2 +1@3
    POP_TOP @4
    RETURN_VALUE @4
# /// framediff
# format = 1
# program = "code"
# expect = "hazard"
# steps = [{ on = "line", in = "<module>", line = 2, do = "jump", to = 3 }]
# ///
