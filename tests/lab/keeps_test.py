"""All but the noise comes out as it went in, or what is lost is named."""

import base64
import shlex
import struct
import unittest
from pathlib import Path

from command import CommandTest, chunk, noisy, riff_chunk, wav, with_chunks
from media import VIDEO, decode, ffmpeg, likeness, make, probe, sweeps

METADATA = """;FFMETADATA1
title=Café 日本
artist=Müller
composer=Nobody
[CHAPTER]
TIMEBASE=1/1000
START=0
END=600
title=One
[CHAPTER]
TIMEBASE=1/1000
START=600
END=1000
title=Two
"""
HISS = "anoisesrc=d=1:r=48000:a=0.05:seed=1"


def inventory(name):
    found = probe(name, "-show_packets", "-select_streams", "v")
    tags = found["format"].get("tags") or probe(name)["streams"][0]["tags"]
    return {
        "tags": {key.lower(): value for key, value in tags.items() if key.lower() in METADATA},
        "chapters": [(one["start_time"], one["tags"]["title"]) for one in found["chapters"]],
        "covers": [packet["data_hash"] for packet in found["packets"]],
    }


def packets(found, index):
    fields = ("pts_time", "dts_time", "flags", "data_hash")
    return [
        [one.get(field) for field in fields]
        for one in found["packets"]
        if one["stream_index"] == index
    ]


def power(samples):
    return sum(x * x for x in samples) / len(samples)


class Keeps(CommandTest):
    def make_tagged(self, *names):
        self.write("tags.txt", METADATA.encode())
        ffmpeg("-f", "lavfi", "-i", "testsrc=s=32x32", "-frames:v", "1", "cover.png")
        options = "-map 1 -c:v copy -disposition:v attached_pic -map_metadata 0"
        make(dict.fromkeys(names, (HISS, options)), "-i tags.txt -i cover.png")

    def test_tags_covers_and_chapters_stay_in_every_container_that_has_them(self):
        self.make_tagged("in/a.mp3", "in/b.m4a")
        expected = inventory("in/a.mp3")
        self.assertEqual([len(part) for part in expected.values()], [3, 2, 1])
        self.assertEqual(self.report("enhance --in-place in")["notes"], [])
        outputs = ["a.m4a", "a.flac", "a.opus", "a.mka"]
        for name in outputs:
            self.assertEqual(self.report(f"enhance in/a.mp3 {name}")["notes"], [])
        for name in ("in/a.mp3", "in/b.m4a", *outputs):
            self.assertEqual(inventory(name), expected, name)
        notes = "\n".join(self.report("enhance in/a.mp3 a.wav")["notes"])
        self.assertRegex(notes, "not kept: composer\n.*1 cover.*\n.*2 chapters")

    def test_tags_that_ffmpeg_would_join_or_drop_stay_byte_for_byte(self):
        picture = base64.b64encode(bytes(60_000)).decode()  # more than one Ogg page
        twins = f"-metadata artist=One -metadata artisx=Two -metadata long={picture}"
        make(
            {
                "in/a.flac": (HISS, twins),
                "in/a.mp3": (HISS, twins),
                "in/a.opus": (HISS, twins),
                "in/a.m4a": (HISS, "-metadata title=Mine -movflags +faststart"),
            }
        )

        def edit(name, old, new):
            self.write(name, Path(name).read_bytes().replace(old, new))

        edit("in/a.flac", b"artisx", b"artist")
        edit("in/a.mp3", b"TPE1", b"XYZ1")
        edit("in/a.m4a", b"\xa9nam", b"mine")
        version_1 = b"TAGTitle".ljust(128, b"\0")
        self.write("in/a.mp3", Path("in/a.mp3").read_bytes() + version_1)
        self.assertEqual(self.report("enhance in out")["notes"], [])

        flac, mp3, m4a = (Path(f"out/a.{one}").read_bytes() for one in ("flac", "mp3", "m4a"))
        self.assertIn(b"artist=One\n\0\0\0artist=Two", flac[:200])
        self.assertEqual(
            (mp3[:80_000], mp3[-128:]), (Path("in/a.mp3").read_bytes()[:80_000], version_1)
        )
        self.assertLess(m4a.index(b"mine"), m4a.index(b"mdat"))
        self.assertEqual(*(probe(f"{one}/a.opus")["streams"][0]["tags"] for one in ("in", "out")))
        for sound in decode("out/a.flac", "out/a.mp3", "out/a.opus"):
            self.assertEqual(len(sound), 48000)

    def test_a_wav_keeps_every_chunk(self):
        timecode = bytes(338) + struct.pack("<Q", 1728000000) + bytes(256)
        before = riff_chunk(b"bext", timecode) + riff_chunk(b"iXML", b"<BWFXML/>")
        cue = riff_chunk(b"cue ", struct.pack("<3I4s3I", 1, 1, 0, b"DATA", 0, 0, 4000))
        label = riff_chunk(b"LIST", b"adtl" + riff_chunk(b"labl", b"\1\0\0\0Marker\0"))
        old = with_chunks(wav(noisy(1), bits=24), before, cue + label)
        self.write("in.wav", old)
        self.quell("enhance in.wav --in-place")
        new = Path("in.wav").read_bytes()
        self.assertNotEqual(new, old)
        self.assertEqual(new.replace(chunk(new, b"data"), chunk(old, b"data")), old)

        self.assertEqual(
            self.report("enhance in.wav out.flac")["notes"],
            ["in.wav: these chunks are not kept: iXML"],
        )
        flac = probe("out.flac")
        self.assertEqual(flac["format"]["tags"]["time_reference"], "1728000000")
        self.assertEqual(flac["chapters"][0]["start_time"], "0.500000")
        self.refuses(
            "enhance in.wav --in-place --codec pcm_s16le", "would lose", "1 marker", "iXML"
        )
        self.assertEqual(Path("in.wav").read_bytes(), new)

    def test_video_and_subtitles_are_untouched_and_every_track_is_cleaned(self):
        self.write("words.srt", b"1\n00:00:00,200 --> 00:00:00,700\nHello\n")
        hiss = HISS.replace("d=1", "d=2")
        both = "-map 0 -metadata:s:a:1 language=fra -c:v mpeg4 -bf 2"
        font = "-attach words.srt -metadata:s:t mimetype=font/ttf"
        make(
            {
                "plain.mp4": (VIDEO.format(2), hiss, hiss, f"{both} -c:s mov_text"),
                "in/a.mkv": (VIDEO.format(2), hiss, hiss, f"{both} -c:a aac {font}"),
            },
            "-i words.srt",
        )
        ffmpeg(
            *shlex.split(
                "-i plain.mp4 -map 0 -c copy -metadata:s:v rotate=90 -timecode 01:02:03:04 in/a.mp4"
            )
        )
        self.assertNotIn("kept", self.quell("enhance in out --estimator mmse").stderr)
        for name in ("a.mp4", "a.mkv"):
            old, new = (probe(f"{one}/{name}", "-show_packets") for one in ("in", "out"))
            for was, now in zip(old["streams"], new["streams"], strict=True):
                for field in (
                    "codec_name",
                    "codec_tag",
                    "start_time",
                    "disposition",
                    "side_data_list",
                ):
                    self.assertEqual(now.get(field), was.get(field), (name, field))
                for tag in ("language", "timecode", "filename"):
                    self.assertEqual(now["tags"].get(tag), was["tags"].get(tag), (name, tag))
                if was["codec_type"] != "audio":
                    self.assertEqual(packets(new, was["index"]), packets(old, was["index"]))
        noisy_track, *cleaned = decode(
            "in/a.mp4", *((f"out/a.{one}", track, "") for one in ("mp4", "mkv") for track in (0, 1))
        )
        for track in cleaned:
            self.assertLess(power(track[48000:]), power(noisy_track[48000:]) / 10)

        notes = "\n".join(self.report("enhance in/a.mp4 a.wav")["notes"])
        self.assertRegex(
            notes, r"stream 0 \(video, mpeg4\).*\n.*stream 2 \(audio, aac\).*\n.*subtitle"
        )
        self.refuses("enhance in/a.mp4 a.webm", "cannot hold", "mpeg4")

    def test_a_track_that_cannot_be_cleaned_is_named(self):
        make(
            {
                "in/a.mov": (HISS, HISS, "-c:a:0 alac"),
                "a.ts": (sweeps(9, 16000), ""),
                "b.ts": (HISS, "-mpegts_start_pid 300"),
            }
        )
        self.write("in/a.mov", Path("in/a.mov").read_bytes().replace(b"alac", b"apac"))
        self.write("in/b.ts", Path("a.ts").read_bytes() + Path("b.ts").read_bytes())
        notes = "\n".join(self.report("enhance in out --bypass")["notes"])
        self.assertIn("a.mov: FFmpeg cannot decode stream 0", notes)
        self.assertRegex(notes, "b.ts: .*stream 1 .* left out")
        self.refuses("enhance --in-place in/a.mov", "would lose")

    def test_audio_that_starts_late_or_has_gaps_stays_with_the_picture(self):
        late = sweeps(1.5) + ",asetpts='PTS+(0.25+0.3*gte(T,0.3))/TB'"
        make(
            {
                "in/a.mov": (VIDEO.format(2), sweeps(1.5) + ",asetpts=PTS+0.25/TB", "-c:a alac"),
                "in/a.mkv": (VIDEO.format(2), late, "-c:a flac"),
                "in/a.mp4": (VIDEO.format(2), late, ""),
                "a.ts": (VIDEO.format(2), sweeps(1.5), "-c:a aac -c:v mpeg4"),
            }
        )
        self.quell("enhance --bypass in out")
        self.quell("enhance --bypass a.ts a.mp4")
        on_timeline = "-af aresample=async=1:min_hard_comp=0.01:first_pts=0"
        names = [f"{folder}/a.{one}" for one in ("mov", "mkv", "mp4") for folder in ("in", "out")]
        sounds = decode(*((name, 0, on_timeline) for name in [*names, "a.ts", "a.mp4"]))
        for old, new in zip(sounds[::2], sounds[1::2], strict=True):
            self.assertGreater(likeness(old, new), 0.95)
        old, new = (
            [float(one["start_time"]) for one in probe(name)["streams"]]
            for name in ("a.ts", "a.mp4")
        )
        self.assertAlmostEqual(new[0] - new[1], old[0] - old[1], delta=0.001)
        self.assertIn("0.55 s ahead of the video", self.quell("enhance in/a.mkv a.wav").stderr)


if __name__ == "__main__":
    unittest.main()
