# Things that are often said of frames and are not so. exec() does not write back unless it is handed the proxy,
# setting f_trace starts no tracing, and closing a generator does not clear a frame that is still referenced.
import sys
def executes():
    value = 1
    exec("value = 2")
    print(value)
    exec("value = 3", globals(), sys._getframe().f_locals)
    print(value)
def gen():
    kept = "still here"
    yield
def untraced():
    sys.settrace(None)
    sys._getframe().f_trace = print
    return sys._getframe().f_trace_lines
executes()
running = gen()
next(running)
frame = running.gi_frame
running.close()
print(dict(frame.f_locals), untraced())
