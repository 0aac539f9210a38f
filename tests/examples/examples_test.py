"""Runs the examples, built in the folder given, with test sources in place of a microphone."""

import re
import subprocess
import sys
import unittest
from pathlib import Path

BUILT = Path(sys.argv.pop(1))
HERE = Path(__file__).parent
NOISE = "audiotestsrc wave=white-noise volume=0.01"
NOISE_DB = -44.8


def run(*command):
    """The numbers on each line of a program's output."""
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [[float(n) for n in re.findall(r"-?[\d.]+", line)] for line in output.splitlines()]


class Examples(unittest.TestCase):
    def test_follow_noise_sets_the_attenuation_from_the_messages(self):
        for program in (BUILT / "follow_noise", HERE / "follow_noise.py"):
            with self.subTest(program=program.name):
                lines = run(program, f"{NOISE} samplesperbuffer=4410 num-buffers=20")
                self.assertEqual(len(lines), 20)
                seconds, noise, attenuation = lines[-1]
                self.assertEqual(seconds, 1.9)
                self.assertAlmostEqual(noise, NOISE_DB, delta=3)
                self.assertAlmostEqual(noise - attenuation, -60, delta=0.11)

    def test_live_call_counts_our_latency_and_sends_every_level(self):
        latencies, packets = run(BUILT / "live_call", "0.5", f"{NOISE} is-live=true")
        source, suppressor, whole = latencies
        self.assertAlmostEqual(suppressor - source, 20, delta=0.11)
        self.assertGreater(whole, suppressor)
        # On a busy machine packets may be late, but they cannot go missing.
        sent, received, with_level, late, _ = packets
        self.assertGreaterEqual(sent, 25)
        self.assertEqual(received + late, sent)
        self.assertEqual(with_level, received)

    def test_audio_callback_lowers_the_noise(self):
        (delay_ms,), (before, after) = run(BUILT / "audio_callback")
        self.assertLessEqual(delay_ms, 10)
        self.assertLess(after, before - 9)


unittest.main()
