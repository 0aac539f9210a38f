"""overhead.py LIBRARY: what the package costs beside libquell, and how two threads scale."""

import ctypes
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import quell

SECONDS = 30
ROUNDS = 25
QUELL_F32 = 3
library = ctypes.CDLL(sys.argv[1])
library.quell_create.restype = ctypes.c_void_p


def seconds(call, clock=time.process_time):
    start = clock()
    call()
    return clock() - start


def compare(rate):
    samples = np.random.default_rng(1).normal(0, 0.03, SECONDS * rate).astype(np.float32)
    blocks = np.split(samples, 100 * SECONDS)
    stream = quell.Suppressor(rate)

    def through_library():
        """A new suppressor and a new array, like `enhance`, and one call for all the samples."""
        output = np.empty_like(samples)
        native = ctypes.c_void_p(library.quell_create())
        library.quell_configure(native, rate, 1, 0)
        buffers = (ctypes.c_void_p(array.ctypes.data) for array in (samples, output))
        library.quell_process(native, QUELL_F32, *buffers, ctypes.c_size_t(samples.size))
        library.quell_destroy(native)

    def in_blocks():
        for block in blocks:
            stream.process(block)

    calls = through_library, lambda: quell.enhance(samples, rate), in_blocks
    base, whole, streamed = np.min([list(map(seconds, calls)) for _ in range(ROUNDS)], axis=0)
    print(f"{rate} Hz, times the library: enhance {whole / base:.3f}, blocks {streamed / base:.2f}")
    return samples


def time_threads(count, samples):
    with ThreadPoolExecutor(count) as pool:
        jobs = [samples] * 8, [48000] * 8
        return seconds(lambda: list(pool.map(quell.enhance, *jobs)), time.perf_counter)


compare(16000)
audio = compare(48000)
one, two = np.min([(time_threads(1, audio), time_threads(2, audio)) for _ in range(3)], axis=0)
print(f"two threads take {two / one:.2f} of the time of one")
