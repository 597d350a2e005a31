# Every form of the line table, a boundary inside a cache, and three slots of one name.
code 0 "<module>"
    slots LOCAL|HIDDEN x
    slots LOCAL x#2
    slots CELL x#3
    MAKE_CELL x#3
    RESUME 0 @0
    LOAD_SMALL_INT 1 @2:0:4
    STORE_FAST x @2:5:9
    EXTENDED_ARG 0 @-7
    LOAD_GLOBAL "len" @40000..40001:200:300 +2@3
    STORE_DEREF x#3
    LOAD_SMALL_INT 2 @4
    STORE_FAST x#2
    LOAD_CONST null @5
    RETURN_VALUE @stop
# /// framediff
# format = 1
# program = "code"
# steps = [
#   { on = "line", in = "<module>", line = 4, do = "write", key = "x", value = 9 },
#   { on = "line", in = "<module>", line = 5, do = "jump", to = 3 },
# ]
# ///
