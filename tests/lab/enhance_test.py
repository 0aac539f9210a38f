import os
import pty
import random
import resource
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from command import FLOAT, QUELL, RATE, CommandTest, chunk, noise, noisy, speech, wav


def samples(name):
    return chunk(Path(name).read_bytes(), b"data")


def small_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))


class Enhance(CommandTest):
    def test_noise_falls(self):
        self.write("in.wav", wav(noisy(3)))
        self.write("clean.wav", wav(speech(3)))
        self.quell("enhance in.wav out.wav --estimator mmse --plot out.png")
        before = self.report("eval --clean clean.wav --enhanced in.wav")
        after = self.report("eval --clean clean.wav --enhanced out.wav")
        self.assertGreater(after["si_sdr"], before["si_sdr"] + 2)
        self.assert_picture("out.png")

    def test_any_format_and_length_comes_back_as_it_was_when_nothing_is_removed(self):
        rng = random.Random(1)
        for index in range(30):
            channels, frames = rng.choice([1, 2, 6]), rng.choice([1, 2, 159, 161, 1000])
            contents = wav(
                noise(5)[: (frames if index else 6000) * channels],
                rng.choice([8000, 11025, 44100, 192000]),
                [8, 16, 24, 32, FLOAT][index % 5],
                channels,
                extensible=rng.random() < 0.5,
            )
            self.write(f"in/{index}.wav", contents)
        self.quell("enhance --bypass in out")
        for path in Path("in").iterdir():
            old, new = path.read_bytes(), Path("out", path.name).read_bytes()
            self.assertEqual(chunk(new, b"fmt ")[:16], chunk(old, b"fmt ")[:16], path)
            size = len(chunk(old, b"data"))
            self.assertIn(len(chunk(new, b"data")), (size, size + size % 2), path)
            if chunk(old, b"fmt ")[14] < 32:
                self.assertEqual(chunk(new, b"data")[:size], chunk(old, b"data"), path)

    def test_the_name_chooses_the_container(self):
        self.write("in.wav", wav(noisy(1)))
        for name, magic in [("a.FLAC", b"fLaC"), ("a.ogg", b"OggS"), ("a.mp3", b"ID3")]:
            self.quell(f"enhance in.wav {name} --bypass true")
            self.assertTrue(Path(name).read_bytes().startswith(magic), name)
        self.refuses("enhance in.wav a.txt", "a.txt", ".flac")

    def test_several_inputs_go_to_a_folder_and_never_onto_each_other(self):
        for name in ("a.wav", "b.wav", "dossier é/$(a) 'x'.WAV", "other/a.wav"):
            self.write(name, wav(noisy(1)))
        self.quell("enhance a.wav 'dossier é' out --format .FLAC")
        self.assertEqual(sorted(os.listdir("out")), ["$(a) 'x'.flac", "a.flac"])
        self.refuses("enhance a.wav other/a.wav out", "both a.wav and other/a.wav")
        self.refuses("enhance a.wav other/a.wav b.wav", "folder", status=2)
        self.refuses("enhance --in-place a.wav b.wav", "another file", status=2)
        self.assertEqual(Path("b.wav").read_bytes(), wav(noisy(1)))

    def test_a_name_is_a_local_file_and_a_playlist_opens_nothing(self):
        self.write("a.wav", wav(noisy(1)))
        self.write("concat:a.wav", wav(noisy(2)))
        result = self.report("enhance concat:a.wav file:%d.flac")
        self.assertEqual(result["files"][0]["frames"], 2 * RATE)
        self.assertTrue(Path("file:%d.flac").exists())
        self.refuses("enhance file:a.wav out.wav", "No such file")
        self.write("list.wav", b"ffconcat version 1.0\nfile a.wav\n")
        self.write(
            "list.m3u8", b"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\na.wav\n#EXT-X-ENDLIST\n"
        )
        self.refuses(
            "enhance list.wav list.m3u8 out", "concat, is a playlist", "hls, is a playlist"
        )

    def test_mode_and_owner_stay(self):
        self.write("in.wav", wav(noisy(1)))
        os.chmod("in.wav", 0o660)
        if os.getuid() == 0:
            os.chown("in.wav", 123, 456)
        before = os.stat("in.wav")
        self.quell("enhance in.wav out.mp3", umask=0o022)
        self.quell("enhance --in-place in.wav", umask=0o022)
        self.assertNotEqual(Path("in.wav").read_bytes(), wav(noisy(1)))
        for after in map(os.stat, ("in.wav", "out.mp3")):
            for field in ("st_mode", "st_uid", "st_gid"):
                self.assertEqual(getattr(after, field), getattr(before, field))

    def test_bad_files_are_named_and_the_rest_goes_on(self):
        bad = {
            "nothing.wav": (b"", "empty"),
            "header.wav": (wav([]), "empty"),
            "cut.wav": (wav(noisy(1))[:5000], "truncated"),
            "text.wav": (b"not a sound at all" * 9, "cannot be read as audio"),
            "slow.wav": (wav(noise(1), rate=4000), "4000 Hz"),
        }
        for name, (contents, _) in bad.items():
            self.write(f"in/{name}", contents)
        self.write("in/notes.txt", b"hello")
        self.write("in/z\udcff.wav", wav(noisy(1)))
        self.write("out/cut.wav", b"older")
        result = self.report("enhance in out", status=1)
        self.assertEqual(len(result["errors"]), len(bad))
        for name, (_, cause) in bad.items():
            self.assertRegex("\n".join(result["errors"]), f"{name}: .*{cause}")
        self.assertIn("notes.txt", result["notes"][0])
        self.assertEqual(sorted(os.listdir("out")), ["cut.wav", "z\udcff.wav"])
        self.assertEqual(Path("out/cut.wav").read_bytes(), b"older")
        self.refuses("enhance missing.wav out.wav", "missing.wav", "No such file")

    def test_a_full_disk_leaves_nothing_behind(self):
        self.write("in.wav", wav(noisy(5)))
        for line in ("out.wav", "out.flac", "out.ogg", "in.wav --in-place"):
            self.refuses(f"enhance in.wav {line}", "cannot write", preexec_fn=small_disk)
        self.assertEqual(os.listdir(), ["in.wav"])
        self.assertEqual(Path("in.wav").read_bytes(), wav(noisy(5)))

    def test_the_input_is_replaced_only_on_request(self):
        self.write("in/a.wav", wav(noisy(1)))
        os.symlink("in/a.wav", "link.wav")
        for line in ("in/a.wav in/a.wav", "in/a.wav link.wav", "in/a.wav in", "in ./in/"):
            self.refuses(f"enhance {line}", "--in-place")
        self.refuses("enhance in/a.wav b.wav --plot in/a.wav", ".png")
        self.assertEqual(Path("in/a.wav").read_bytes(), wav(noisy(1)))
        for _ in range(2):
            self.assertEqual(len(self.report("enhance in in/out")["files"]), 1)
        self.quell("enhance in/a.wav in/a.wav --in-place")
        self.assertEqual(samples("in/a.wav"), samples("in/out/a.wav"))

    def test_a_pipe_gets_audio_before_the_input_ends_and_ctrl_c_ends_the_wait(self):
        for output in ("-", "out.wav"):
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            with subprocess.Popen([QUELL, "enhance", "-", output], **pipes) as process:
                # More than a pipe holds, so the command has started once this returns.
                process.stdin.write(wav([], size=0x7FFFF000) + bytes(100_000))
                process.stdin.flush()
                if output == "-":
                    self.assertEqual(len(process.stdout.read(99_000)), 99_000)
                process.send_signal(signal.SIGINT)
                self.assertEqual(process.wait(10), 130)
                self.assertIn(b"interrupted", process.stderr.read())
        self.assertEqual(os.listdir(), [])

    def test_a_terminal_gets_a_progress_bar(self):
        self.write("in.wav", wav(noisy(1)))
        self.assertEqual(self.quell("enhance in.wav out.wav").stderr, "")
        screen, terminal = pty.openpty()
        subprocess.run([QUELL, "enhance", "in.wav", "out.wav"], stdout=terminal, stderr=terminal)
        self.assertIn(b"100 %", os.read(screen, 4096))

    def test_a_bad_setting_is_named_with_its_range(self):
        self.refuses("enhance a b --max-attenuation 99", "max-attenuation", "0 to 60", status=2)
        self.refuses("enhance a b --estimator best", "best", "imcra", status=2)
        self.refuses("enhance a b --preset loud", "loud", "li-2016")
        self.refuses("enhance a b --codec h264", "no audio encoder", status=2)
        self.refuses("enhance a b --bit-rate fast", "4k to", status=2)

    @unittest.skipUnless(os.getenv("QUELL_LAUNCH") and shutil.which("gst-launch-1.0"), "no element")
    def test_the_element_gives_the_same_samples(self):
        for bits, rate, channels, setting in [
            (16, 16000, 1, "latency=20"),
            (24, 44100, 2, "estimator=imcra"),
            (8, 8000, 1, "estimator=regional"),
            (FLOAT, 48000, 2, "latency=8"),
        ]:
            self.write("in.wav", wav(noisy(5), rate, bits, channels))
            self.quell(f"enhance in.wav command.wav --{setting}")
            line = (
                f"gst-launch-1.0 -q filesrc location=in.wav ! wavparse ! noisesuppress {setting} "
                "! wavenc ! filesink location=element.wav"
            )
            subprocess.run(line.split(), check=True)
            self.assertEqual(samples("command.wav"), samples("element.wav"), setting)
            self.assertNotEqual(samples("command.wav"), samples("in.wav"))


if __name__ == "__main__":
    unittest.main()
