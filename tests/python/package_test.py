"""The Python package. `QUELL` names the command, if it is built."""

import copy
import os
import re
import subprocess
import sys
import tempfile
import threading
import unittest
import wave
from pathlib import Path

import numpy as np
from numpy.testing import assert_array_equal

import quell

HERE = Path(__file__).parent
RATE = 16000


def noise(frames=RATE, channels=(), dtype=np.float32, seed=1):
    """At -30 dBFS, in steps that every sample type holds exactly."""
    steps = np.round(np.random.default_rng(seed).normal(0, 1036, (frames, *channels)))
    return (steps * (full_scale(dtype) / 32768)).astype(dtype)


def full_scale(dtype):
    return 1 if np.dtype(dtype).kind == "f" else -float(np.iinfo(dtype).min)


def level_db(samples):
    return 10 * np.log10(np.mean(np.square(samples / full_scale(samples.dtype), dtype=float)))


class Enhance(unittest.TestCase):
    def test_every_type_and_shape_gives_the_float_result_and_leaves_the_input(self):
        for channels in ((), (1,), (2,), (5,)):
            expected = quell.enhance(noise(4000, channels), RATE)
            for dtype in (np.int16, np.int32, np.float32, np.float64):
                samples = noise(4000, channels, dtype)
                samples.flags.writeable = False
                clean = quell.enhance(samples, RATE)
                self.assertEqual((clean.shape, clean.dtype), (samples.shape, samples.dtype))
                half_step = 0.5 / full_scale(dtype) if clean.dtype.kind == "i" else 0
                self.assertLessEqual(np.abs(clean / full_scale(dtype) - expected).max(), half_step)
                assert_array_equal(samples, noise(4000, channels, dtype))

    def test_lowers_noise_by_the_attenuation(self):
        clean = quell.enhance(noise(2 * RATE), RATE, max_attenuation=12)
        self.assertAlmostEqual(level_db(clean[RATE:]), -42, delta=1)

    def test_has_no_lag_at_any_length(self):
        for frames in (0, 1, 159, 320, 321, 5000):
            samples = noise(frames, (2,))
            assert_array_equal(quell.enhance(samples, RATE, bypass=True), samples, strict=True)

    def test_takes_any_layout_in_memory(self):
        wide = noise(4000, (4,))
        unaligned = np.frombuffer(b"\0" + wide.tobytes(), np.float32, offset=1)
        for view in (wide[::2], wide[::-1], wide[:, 1], wide[:, 1:3], wide.T.copy().T, unaligned):
            assert_array_equal(quell.enhance(view, RATE), quell.enhance(view.copy(), RATE))

    @unittest.skipUnless(os.getenv("QUELL"), "the command is not built")
    def test_gives_the_commands_samples(self):
        samples = noise(20000, (2,), np.int16)
        with tempfile.TemporaryDirectory() as folder:
            with wave.open(f"{folder}/noisy.wav", "wb") as file:
                file.setparams((2, 2, 44100, 0, "NONE", ""))
                file.writeframes(samples.tobytes())
            command = [os.environ["QUELL"], "enhance", "noisy.wav", "clean.wav"]
            options = ["--preset", "voip", "--max-attenuation", "12"]
            subprocess.run(command + options, cwd=folder, check=True, capture_output=True)
            with wave.open(f"{folder}/clean.wav") as file:
                expected = np.frombuffer(file.readframes(len(samples) + 1), np.int16)
        clean = quell.enhance(samples, 44100, preset="voip", max_attenuation=12)
        assert_array_equal(clean.ravel(), expected)

    def test_names_what_is_wrong(self):
        mono = noise(100)
        for error, words, samples, rate, settings in [
            (TypeError, "not list", [0.0], RATE, {}),
            (TypeError, "not int64", mono.astype(np.int64), RATE, {}),
            (TypeError, "not >f4", mono.astype(">f4"), RATE, {}),
            (ValueError, "not (10, 5, 2)", mono.reshape(10, 5, 2), RATE, {}),
            (ValueError, "channels, not (1, 100)", mono[None], RATE, {}),
            (ValueError, "from 8000 to 192000, not 4000", mono, 4000, {}),
            (TypeError, "rate must be an integer", mono, 16000.5, {}),
            (TypeError, "no setting 'strength'", mono, RATE, {"strength": 1}),
            (TypeError, "low_cut takes a float, not None", mono, RATE, {"low_cut": None}),
            (TypeError, "not True", mono, RATE, {"low_cut": True}),
            (ValueError, "from 0 to 60 dB, not '61'", mono, RATE, {"max_attenuation": 61}),
            (ValueError, "one of speech, noise", mono, RATE, {"output": "music"}),
            (ValueError, "no preset 'absent'", mono, RATE, {"preset": "absent"}),
            (ValueError, "needs a preset", mono, RATE, {"preset_file": "rooms.prs"}),
        ]:
            with self.subTest(words), self.assertRaisesRegex(error, re.escape(words)):
                quell.enhance(samples, rate, **settings)

    def test_releases_the_gil(self):
        samples = noise(20 * RATE)
        # Python now switches threads only where one of them releases the GIL.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        stream = quell.Suppressor(RATE)
        seen, results = threading.Event(), []

        def work():
            while not seen.is_set() and len(results) < 100:
                results.append(stream.process(samples).size)

        worker = threading.Thread(target=work)
        worker.start()
        blocks_before_this_ran = len(results)
        seen.set()
        worker.join()
        self.assertLess(blocks_before_this_ran, 100)


class Stream(unittest.TestCase):
    def test_blocks_of_any_size_and_the_drain_give_what_enhance_gives(self):
        random = np.random.default_rng(1)
        for channels, dtype in (((), np.int16), ((1,), np.float64), ((3,), np.float32)):
            samples = noise(6000, channels, dtype)
            stream = quell.Suppressor(RATE, *channels, preset="voip")
            blocks = np.split(samples, np.sort(random.integers(0, len(samples), 30)))
            output = np.concatenate([*map(stream.process, blocks), stream.drain()])
            expected = quell.enhance(samples, RATE, preset="voip")
            assert_array_equal(output[stream.delay :], expected, strict=True)
        self.assertEqual(
            (stream.rate, stream.channels, stream.delay, stream.hop), (RATE, 3, 256, 128)
        )

    def test_refuses_other_channels_and_copies(self):
        stream = quell.Suppressor(RATE, channels=2)
        with self.assertRaisesRegex(ValueError, r"\(frames, 2\), not \(100,\)"):
            stream.process(noise(100))
        self.assertRaises(TypeError, copy.copy, stream)

    def test_every_setting_is_a_keyword_and_an_attribute(self):
        for name, setting in quell.SETTINGS.items():
            value = setting.choices[-1] if setting.choices else setting.type(setting.max)
            self.assertEqual(getattr(quell.Suppressor(RATE, **{name: value}), name), value)
            stream = quell.Suppressor(RATE)
            self.assertEqual(getattr(stream, name), setting.default)
            self.assertIs(type(getattr(stream, name)), setting.type)
            if name != "latency":
                setattr(stream, name, value)
                self.assertEqual(getattr(stream, name), value)

    def test_an_attribute_acts_at_once_or_is_refused(self):
        stream = quell.Suppressor(RATE, low_cut=np.float32(80))
        stream.bypass = np.True_
        assert_array_equal(stream.process(noise())[stream.delay :], noise()[: -stream.delay])
        self.assertRaises(ValueError, setattr, stream, "low_cut", 301)
        self.assertRaises(AttributeError, setattr, stream, "lowcut", 30)
        self.assertRaisesRegex(AttributeError, "fixed", setattr, stream, "latency", 8)
        self.assertEqual(stream.low_cut, 80)

    def test_flush_keeps_the_noise_level_and_reset_forgets_it(self):
        stream = quell.Suppressor(RATE, estimator="spp-mmse")
        stream.process(noise())
        stream.flush()
        self.assertAlmostEqual(stream.meters.noise_level, -30, delta=2)
        self.assertFalse(stream.process(noise(stream.delay)).any())
        stream.reset()
        self.assertEqual(stream.meters.noise_level, -127)

    def test_presets_come_from_the_library_or_a_file(self):
        file = HERE.parent / "compatibility" / "saved_by_0.1.0.prs"
        self.assertIn("voip", quell.presets())
        self.assertEqual(quell.presets(file)["my room"], "Saved by the first release")
        stream = quell.Suppressor(RATE, preset="my room", preset_file=file, low_cut=10)
        self.assertEqual((stream.estimator, stream.low_cut, stream.latency), ("imcra", 10, 32))
        stream.load_preset("voip")
        self.assertEqual((stream.estimator, stream.low_cut, stream.latency), ("learned", 100, 32))

    def test_threads_that_share_a_stream_take_turns(self):
        block = noise(10 * RATE)
        alone, shared = quell.Suppressor(RATE), quell.Suppressor(RATE)
        expected = [alone.process(block).tobytes() for _ in range(4)]
        outputs = []
        threads = [
            threading.Thread(target=lambda: outputs.append(shared.process(block).tobytes()))
            for _ in expected
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        self.assertTrue(sorted(outputs) == sorted(expected))


class Example(unittest.TestCase):
    def test_runs(self):
        subprocess.run([sys.executable, HERE / "example.py"], check=True)


unittest.main()
