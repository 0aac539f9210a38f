"""Containers, codecs, rates and layouts: length and sync stay, and damage is never passed over."""

import os
import random
import re
import subprocess
import unittest
from pathlib import Path

from command import QUELL, CommandTest, chunk, noise, wav
from media import CHANNELS, VIDEO, correlation, decode, likeness, make, probe, sweeps

ANY = [8000, 11025, 16000, 22050, 44100, 48000]
HIGH = [44100, 48000]
NARROW = ["mono", "stereo"]
WIDE = [*NARROW, "5.1"]
# The extension, the encoder, and what it takes.
KINDS = [
    ("wav", "pcm_s16le", [*ANY, 192000], [*WIDE, "quad"]),
    ("wav", "pcm_mulaw", ANY, NARROW),
    ("wav", "adpcm_ima_wav", ANY, NARROW),
    ("rf64", "pcm_f32le -f wav -rf64 always", ANY, WIDE),
    ("w64", "pcm_s32le", ANY, WIDE),
    ("aiff", "pcm_s24be", ANY, NARROW),
    ("caf", "alac", ANY, NARROW),
    ("au", "pcm_s16be", ANY, NARROW),
    ("flac", "flac", [*ANY, 96000], [*WIDE, "7.1", "2.1"]),
    ("wv", "wavpack", ANY, NARROW),
    ("ogg", "libvorbis", ANY, WIDE),
    ("opus", "libopus", [48000], [*WIDE, "3.0", "7.1"]),
    ("mp3", "libmp3lame", ANY, NARROW),
    ("mp3", "libmp3lame -q:a 2 -write_xing 0", HIGH, NARROW),
    ("mp2", "mp2", HIGH, NARROW),
    ("aac", "aac", ANY, NARROW),
    ("ac3", "ac3", HIGH, [*NARROW, "5.1(side)"]),
    ("wma", "wmav2", HIGH, NARROW),
    ("m4a", "aac", ANY, WIDE),
    ("mp4", "aac -movflags +faststart", HIGH, NARROW),
    ("mov", "pcm_s24le", HIGH, WIDE),
    ("mkv", "aac", HIGH, NARROW),
    ("mka", "libvorbis", HIGH, NARROW),
    ("webm", "libopus -c:v libvpx", [48000], NARROW),
    ("ts", "aac", HIGH, NARROW),
    ("avi", "libmp3lame", HIGH, NARROW),
]
MOVIES = {"mp4", "mov", "mkv", "webm", "ts", "avi"}
SEED = int(os.getenv("QUELL_SEED", "8"))


def make_one_of_each(rng):
    """Returns the channel count of each file in the folder `in`."""
    files, channels = {}, {}
    for index, (extension, encoder, rates, layouts) in enumerate(KINDS):
        name, layout = f"{index}.{extension}", rng.choice(layouts)
        seconds = rng.uniform(1.1, 1.4)
        video = [VIDEO.format(seconds)] if extension in MOVIES else []
        files[f"in/{name}"] = (
            *video,
            sweeps(seconds, rng.choice(rates), layout),
            f"-c:a {encoder}",
        )
        channels[name] = CHANNELS[layout]
    make(files)
    return channels


def without_lfe(channels):
    return [c for c in range(channels) if c != 3 or channels < 6]


class Formats(CommandTest):
    def test_length_lag_and_channels_are_kept(self):
        files = make_one_of_each(random.Random(SEED))
        notes = self.report("enhance --bypass in out")["notes"]
        self.assertEqual([note for note in notes if "are muted" not in note], [])
        sounds = decode(*(f"{folder}/{name}" for name in files for folder in ("in", "out")))
        for (name, channels), old, new in zip(
            files.items(), sounds[::2], sounds[1::2], strict=True
        ):
            with self.subTest(name):
                self.assertEqual(len(new), len(old))
                for channel in without_lfe(channels):
                    self.assertGreater(likeness(old, new, channels, channel), 0.95)

    def test_cut_and_garbled_files_are_named_and_leave_no_partial_output(self):
        rng = random.Random(SEED)
        files = make_one_of_each(rng)
        for name in files:
            whole = Path("in", name).read_bytes()
            # Where there is a header, this reaches past it.
            middle = rng.randrange(len(whole) * 8 // 10, len(whole) * 9 // 10) | 1
            garbled = bytearray(whole)
            for _ in range(20):
                garbled[rng.randrange(200)] = rng.randrange(256)
            self.write(f"bad/cut-{name}", whole[:middle])
            self.write(f"bad/stub-{name}", whole[: rng.randrange(1, 40)])
            self.write(f"bad/head-{name}", garbled)
            self.write(
                f"bad/hole-{name}", whole[:middle] + rng.randbytes(400) + whole[middle + 400 :]
            )
        result = self.report("enhance bad out --estimator mmse", status=1, timeout=300)
        written = {Path(file["output"]).name: file["frames"] for file in result["files"]}
        self.assertEqual(set(os.listdir("out")), set(written))
        failed = {re.match(r"\w+/(\S+): \w+", error)[1] for error in result["errors"]}
        self.assertEqual(failed, set(os.listdir("bad")) - set(written))

        noted = failed | {
            re.match(r"bad/(\S+):", note)[1] for note in result["notes"] if "muted" not in note
        }
        whole = self.report("enhance in whole --estimator mmse")["files"]
        for name, frames in ((Path(file["input"]).name, file["frames"]) for file in whole):
            with self.subTest(name):
                self.assertIn(f"stub-{name}", failed)
                # Bare frames state no length, so cutting them can leave a valid file.
                if not name.endswith(("13.mp3", ".mp2", ".ts")):
                    self.assertIn(f"cut-{name}", noted)
                if f"hole-{name}" not in noted:
                    self.assertEqual(written[f"hole-{name}"], frames)

    def test_another_extension_gives_its_usual_codec_in_sync(self):
        make({"in.wav": (sweeps(1.2001, 44100, "stereo"), "")})
        # The codec, and the frames of padding that a decoder may add.
        usual = {
            "mp3": ("mp3", 0),
            "ogg": ("vorbis", 0),
            "opus": ("opus", 1),
            "m4a": ("aac", 1023),
            "w64": ("pcm_s16le", 0),
            "mka": ("flac", 0),
            "aac": ("aac", 1023),
        }
        for extension in usual:
            self.quell(f"enhance --bypass in.wav out.{extension}")
        old, *outputs = decode("in.wav", *((f"out.{one}", 0, "-ar 44100") for one in usual))
        for (extension, (codec, padding)), new in zip(usual.items(), outputs, strict=True):
            with self.subTest(extension):
                self.assertEqual(probe(f"out.{extension}")["streams"][0]["codec_name"], codec)
                self.assertIn(len(new) - len(old), range(2 * padding + 1))
                self.assertGreater(min(likeness(old, new, 2, side) for side in (0, 1)), 0.995)
        self.assertEqual(probe("out.m4a")["streams"][0]["duration_ts"], len(old) // 2)

    def test_bit_rate_and_depth_stay_unless_options_override_them(self):
        hiss = "anoisesrc=d=2:r=48000:c=pink:seed=1"
        kinds = {
            "a.mp3": "-b:a 192k",
            "b.mp3": "-q:a 6 -write_xing 0",
            "c.m4a": "-b:a 48k",
            "d.opus": "-b:a 32k",
            "e.flac": "-sample_fmt s32",
        }
        make({f"in/{name}": (hiss, options) for name, options in kinds.items()})
        self.quell("enhance --bypass in out")
        for name in kinds:
            ratio = Path("out", name).stat().st_size / Path("in", name).stat().st_size
            self.assertAlmostEqual(ratio, 1, delta=0.15, msg=name)
        self.assertEqual(probe("out/e.flac")["streams"][0]["bits_per_raw_sample"], "24")
        self.quell("enhance in/a.mp3 a.mkv --codec ac3 --bit-rate 64k")
        stream = probe("a.mkv")["streams"][0]
        self.assertEqual((stream["codec_name"], stream["bit_rate"]), ("ac3", "64000"))
        self.refuses("enhance in/a.mp3 a.flac --codec opus", ".flac cannot hold")

    def test_each_speaker_keeps_its_sound(self):
        layouts = ["5.1", "5.1(side)", "2.1"]
        make({f"in/{name}.wav": (sweeps(0.5, 48000, name), "") for name in layouts})
        for extension in ("opus", "m4a"):
            notes = self.report(f"enhance --bypass in out --format {extension}")["notes"]
            self.assertRegex("\n".join(notes), r"^in/2.1.wav: .* 2.1, so it becomes 5.1$")
        names = [f"out/{name}.{one}" for name in layouts[:2] for one in ("opus", "m4a")]
        old, *outputs = decode("in/5.1.wav", *names)
        for name, new in zip(names, outputs, strict=True):
            for channel in without_lfe(6):
                self.assertGreater(likeness(old, new, 6, channel), 0.99, name)

    def test_samples_are_rounded_and_saturate(self):
        self.write("8.wav", wav(noise(2), bits=8))
        make({"loud.mp2": ("aevalsrc='sgn(sin(2*PI*200*t))':s=48000:d=0.5", "")})
        self.quell("enhance 8.wav 8.flac --estimator mmse")
        self.quell("enhance 8.wav loud.mp2 out --format wav --bypass")
        quiet, loud, written = decode("8.flac", ("loud.mp2", 0, ""), "out/loud.wav")
        self.assertLess(abs(sum(quiet) / len(quiet)), 0.0003)  # truncation gives 0.004
        self.assertEqual(max(written), 32767 / 32768)
        self.assertLess(max(abs(a - b) for a, b in zip(loud, written, strict=True)), 0.01)

    def test_24_valid_bits_in_32_stay_so(self):
        plain = wav(noise(1), bits=32, extensible=True)
        self.write("in.wav", plain[:38] + b"\x18" + plain[39:])
        self.write("plain.wav", plain)
        self.quell("enhance --bypass in.wav out.wav")
        written = Path("out.wav").read_bytes()
        self.assertEqual(set(chunk(written, b"data")[::4]), {0})
        self.write("out.wav", written[:38] + plain[38:39] + written[39:])
        self.assertGreater(correlation(*decode("plain.wav", "out.wav")), 0.999999)

    def test_pipes_give_what_files_give(self):
        make({f"in/a.{one}": (sweeps(1.5), "") for one in ("wav", "mp3", "m4a", "opus")})
        self.quell("enhance in files")
        for name in os.listdir("in"):
            contents = Path("in", name).read_bytes()
            done = subprocess.run([QUELL, "enhance", "-", "-"], input=contents, capture_output=True)
            self.assertEqual((done.returncode, done.stderr), (0, b""))
            self.write(f"pipes/{name}", done.stdout)
        self.assertFalse(Path("-").exists())
        self.assertEqual(Path("pipes/a.wav").read_bytes(), Path("files/a.wav").read_bytes())
        sounds = decode(
            *(f"{folder}/{name}" for name in os.listdir("in") for folder in ("files", "pipes"))
        )
        for from_file, from_pipe in zip(sounds[::2], sounds[1::2], strict=True):
            self.assertEqual(len(from_pipe), len(from_file))
            self.assertGreater(correlation(from_file, from_pipe), 0.9)


if __name__ == "__main__":
    unittest.main()
