"""Where a header and the data disagree, all audio is read or the cause is named."""

import os
import struct
import subprocess
import unittest
from pathlib import Path

from command import QUELL, RATE, CommandTest, chunk, noisy, riff_chunk, wav, with_chunks
from media import decode, likeness, make, sweeps


def frames(result):
    return {Path(file["input"]).name: file["frames"] for file in result["files"]}


def ogg_checksum(page):
    checksum = 0
    for byte in page:
        checksum ^= byte << 24
        for _ in range(8):
            checksum = checksum << 1 ^ (0x104C11DB7 if checksum >> 31 else 0)
    return checksum


def with_timestamp_gap(ogg):
    """Moves the granule positions of all audio pages but the first 0.1 s later."""
    pages = [bytearray(b"OggS" + page) for page in ogg.split(b"OggS")[1:]]
    for page in pages[3:]:
        page[6:14] = struct.pack("<q", struct.unpack_from("<q", page, 6)[0] + 4800)
        page[22:26] = bytes(4)
        page[22:26] = struct.pack("<I", ogg_checksum(page))
    return b"".join(pages)


class Headers(CommandTest):
    def test_wrong_wav_sizes_are_corrected(self):
        sizes = {"unfinished": 0, "stale": 4000, "ffmpeg": 2**32 - 1, "sox": 0x7FFFF000}
        for name, size in sizes.items():
            self.write(f"in/{name}.wav", wav(noisy(1), size=size))
        self.write("in/wavenc.wav", wav(noisy(1), size=0x7FFF0000) + wav([], size=2 * RATE))
        self.write("in/plain.wav", wav(noisy(1)))
        notes = self.report("enhance in out")["notes"]
        for name in os.listdir("in"):
            self.assertEqual(
                Path("out", name).read_bytes(), Path("out/plain.wav").read_bytes(), name
            )
        self.assertRegex("\n".join(notes), "^in/stale.wav: .*less audio.*\nin/unfinished.wav: .*$")

    def test_tags_and_padding_after_a_wav_are_not_audio(self):
        tails = [b"TAG" + b"x" * 125, b"ID3\3\0\0\0\0\0\x10" + bytes(16), bytes(500)]
        for index, tail in enumerate(tails):
            self.write(f"in/{index}.wav", wav(noisy(1)) + tail)
        self.assertEqual(set(frames(self.report("enhance in out")).values()), {RATE})
        for index, tail in enumerate(tails):
            self.assertTrue(Path(f"out/{index}.wav").read_bytes().endswith(tail))

    @unittest.skipIf(os.getenv("QUELL_SANITIZED"), "2 GiB take too long")
    def test_a_streamed_wav_goes_on_past_its_placeholder_size(self):
        self.write("in.wav", wav([], 192000, bits=-64, size=0x7F000000))
        os.truncate("in.wav", 44 + 0x7F000000 + 80_000)
        line = "enhance in.wav /dev/null --estimator mmse --latency 32"
        self.assertEqual(frames(self.report(line))["in.wav"], 0x7F000000 // 8 + 10_000)

    def test_a_file_that_is_cut_short_is_refused_unless_salvaged(self):
        tags = riff_chunk(b"LIST", b"INFO" + riff_chunk(b"ICMT", b"x" * 5000))
        self.write("in.wav", with_chunks(wav(noisy(1)), before=tags)[:-RATE])
        self.refuses("enhance in.wav out.wav", "cut short", "--salvage")
        self.refuses("enhance in.wav --in-place --salvage", "cut short")
        self.assertEqual(os.listdir(), ["in.wav"])
        self.assertIn("cut short", self.report("enhance in.wav out.wav --salvage")["notes"][0])
        written = Path("out.wav").read_bytes()
        self.assertEqual(
            (len(chunk(written, b"data")), chunk(written, b"RIFF")), (RATE, written[8:])
        )
        self.assertEqual(written[-RATE - 4 : -RATE], struct.pack("<I", RATE))

    def test_compressed_files_can_be_salvaged(self):
        kinds = {"a.m4a": "-movflags +faststart", "a.mp3": "", "a.flac": "", "a.opus": ""}
        make({f"in/{name}": (sweeps(3.5), options) for name, options in kinds.items()})
        for path in Path("in").iterdir():
            os.truncate(path, path.stat().st_size * 3 // 4)
        result = self.report("enhance in out --salvage --bypass")
        for name in kinds:
            self.assertIn(frames(result)[name], range(90_000, 130_000), name)
            self.assertIn(f"{name}: the file is truncated", "\n".join(result["notes"]))

    def test_a_pipe_with_a_wrong_size_is_refused(self):
        for size, cause in [(4000, b"less audio"), (40_000, b"cut short")]:
            line = [QUELL, "enhance", "-", "out.wav"]
            done = subprocess.run(line, input=wav(noisy(1), size=size), capture_output=True)
            self.assertEqual((done.returncode, os.listdir()), (1, []))
            self.assertIn(cause, done.stderr)

    def test_joined_wav_files_are_refused(self):
        self.write("in.wav", wav(noisy(1)) * 2)
        self.refuses("enhance in.wav out.wav", "second recording")

    def test_a_vorbis_file_of_one_page_keeps_its_length(self):
        lengths = [4800, 14400, 14401, 15300, 30000]
        make({f"in/{length}.ogg": (sweeps(length / 48000), "") for length in lengths})
        self.assertEqual(frames(self.report("enhance in out")), {f"{n}.ogg": n for n in lengths})

    def test_joined_ogg_files_are_read_to_the_end(self):
        make(
            {
                "a.opus": (sweeps(1.21), ""),
                "b.opus": (sweeps(1.53), ""),
                "a.ogg": (sweeps(1.21), "-metadata title=One"),
                "b.ogg": (sweeps(1.5, 16000), "-metadata title=Two"),
            }
        )
        for joined, *parts in [
            ("ab.opus", "a.opus", "b.opus"),
            ("aa.opus", "a.opus", "a.opus"),
            ("ab.ogg", "a.ogg", "b.ogg"),
        ]:
            self.write(f"in/{joined}", b"".join(Path(part).read_bytes() for part in parts))
        notes = self.report("enhance --bypass in out")["notes"]
        self.assertEqual(notes, ["in/ab.ogg: of joined part 2, these tags are not kept: title"])
        a, b, ab, aa, vorbis = decode(
            "a.opus", "b.opus", "out/ab.opus", "out/aa.opus", "out/ab.ogg"
        )
        self.assertEqual([len(ab), len(aa), len(vorbis)], [len(a + b), 2 * len(a), len(a) + 72000])
        self.assertGreater(likeness(b, ab[len(a) :]), 0.99)

    def test_files_that_ffmpeg_plays_are_read_as_it_decodes_them(self):
        make({"in/bare.mp3": (sweeps(), "-write_xing 0"), "plain.opus": (sweeps(3), "-b:a 16k")})
        self.write("in/gap.opus", with_timestamp_gap(Path("plain.opus").read_bytes()))
        result = self.report("enhance in out --format wav")
        lengths = map(len, decode("in/bare.mp3", "in/gap.opus"))
        self.assertEqual((list(frames(result).values()), result["notes"]), (list(lengths), []))


if __name__ == "__main__":
    unittest.main()
