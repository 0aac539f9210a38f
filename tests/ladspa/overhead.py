"""overhead.py PLUGIN LIBRARY: the CPU time that the plugin adds to a host, beside libquell's."""

import ctypes
import random
import resource
import subprocess
import sys
import tempfile
import time
import wave
from array import array
from pathlib import Path

PLUGIN, LIBRARY = (Path(argument).absolute() for argument in sys.argv[1:])
RATE = 48000
SECONDS = 300
ROUNDS = 7
SECOND = array("h", random.Random(1).choices(range(-2000, 2000), k=RATE))
# Each host runs Quell, and then a plugin that only copies: the difference is Quell's.
HOSTS = {
    "ffmpeg": [
        f"ffmpeg -i in.wav -af ladspa={plugin} -f null -"
        for plugin in (f"{PLUGIN}:quell_mono", "amp:amp_mono")
    ],
    "applyplugin": [
        f"applyplugin in.wav out.wav {plugin}"
        for plugin in (f"{PLUGIN} quell_mono 25 0 0 0 60 0", "/usr/lib/ladspa/amp.so amp_mono 1")
    ],
}


def time_host(command, folder):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True, input=b"")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def time_library():
    quell = ctypes.CDLL(LIBRARY)
    quell.quell_create.restype = ctypes.c_void_p
    suppressor = ctypes.c_void_p(quell.quell_create())
    quell.quell_configure(suppressor, RATE, 1, 0)
    samples = array("f", (sample / 32768 for sample in SECOND)) * SECONDS
    address, frames = samples.buffer_info()
    start = time.process_time()
    quell.quell_process_f32(suppressor, ctypes.c_void_p(address), ctypes.c_size_t(frames))
    return time.process_time() - start


with tempfile.TemporaryDirectory() as folder:
    with wave.open(f"{folder}/in.wav", "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(SECOND * SECONDS)
    for host, commands in HOSTS.items():
        rounds = [
            (time_library(), *(time_host(command, folder) for command in commands))
            for _ in range(ROUNDS)
        ]
        library, with_quell, without = map(min, zip(*rounds, strict=True))
        print(f"{host}: {(with_quell - without) / library:.2f} x the library's {library:.3f} s")
