"""hosts_test.py PLUGIN LIBRARY: the plugin in ffmpeg and applyplugin, beside the C API."""

import ctypes
import os
import random
import re
import subprocess
import sys
import tempfile
import unittest
import wave
from array import array
from pathlib import Path

PLUGIN, LIBRARY = (Path(argument).absolute() for argument in sys.argv[1:])
PAGE = Path(__file__).parents[2] / "docs" / "ladspa.md"
RATE = 44100
NOISE = array("h", random.Random(1).choices(range(-2000, 2000), k=RATE))
FLOATS = array("f", (sample / 32768 for sample in NOISE))


def through_library(channels, settings, tail=False):
    """The cleaned `FLOATS`. With `tail`, silence pushes the held audio out and the lag is 0."""
    quell = ctypes.CDLL(LIBRARY)
    quell.quell_create.restype = ctypes.c_void_p
    suppressor = ctypes.c_void_p(quell.quell_create())
    for name, value in settings.items():
        quell.quell_set(suppressor, name.encode(), ctypes.c_double(value))
    quell.quell_configure(suppressor, RATE, channels, 0)
    held = quell.quell_delay(suppressor) * channels if tail else 0
    samples = FLOATS + array("f", [0] * held)
    address, count = samples.buffer_info()
    quell.quell_process_f32(
        suppressor, ctypes.c_void_p(address), ctypes.c_size_t(count // channels)
    )
    quell.quell_destroy(suppressor)
    return samples[held:]


def documented(program):
    """The page's command line for a program."""
    return re.search(rf"^{program} .*", PAGE.read_text().replace("\\\n", " "), re.MULTILINE)[0]


class Hosts(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def clean(self, command, channels=1):
        with wave.open(str(self.folder / "noisy.wav"), "wb") as file:
            file.setparams((channels, 2, RATE, 0, "NONE", ""))
            file.writeframes(NOISE)
        environment = os.environ | {"LADSPA_PATH": str(PLUGIN.parent)}
        result = subprocess.run(
            command, shell=True, cwd=self.folder, env=environment, capture_output=True, input=b""
        )
        self.assertEqual(result.returncode, 0, result.stderr.decode())
        return result.stdout

    def assert_file_has(self, expected):
        with wave.open(str(self.folder / "clean.wav")) as file:
            samples = array("h", file.readframes(file.getnframes()))
        self.assertEqual(len(samples), len(expected))
        errors = (
            abs(sample - 32768 * exact) for sample, exact in zip(samples, expected, strict=True)
        )
        self.assertLessEqual(max(errors), 1)  # the host rounds or truncates

    def test_ffmpeg_gives_the_librarys_samples_by_default(self):
        for channels, label in ((1, "quell_mono"), (2, "quell_stereo")):
            command = f"ffmpeg -i noisy.wav -af ladspa=quell:{label} -f f32le -"
            output = array("f", self.clean(command, channels))
            self.assertTrue(output == through_library(channels, {}), label)

    def test_the_ffmpeg_recipe_takes_the_delay_out(self):
        self.clean(documented("ffmpeg"))
        self.assert_file_has(through_library(1, {"max-attenuation": 12}, tail=True))

    def test_the_applyplugin_recipe_gives_the_librarys_samples(self):
        self.clean(documented("applyplugin"))
        self.assert_file_has(through_library(1, {"max-attenuation": 12}))


unittest.main(argv=sys.argv[:1])
