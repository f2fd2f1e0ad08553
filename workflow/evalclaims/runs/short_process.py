"""Import this first in a process that does its work and ends. It saves a third of the start-up.

Imports make many objects that last. Searching them for garbage, then and at exit, is slow.
"""

import atexit
import gc

gc.set_threshold(200_000)
atexit.register(gc.freeze)
