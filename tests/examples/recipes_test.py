"""Runs every launch line of docs/recipes.md, with test sources in place of devices."""

import re
import shlex
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

RECIPES = Path(__file__).parents[2] / "docs" / "recipes.md"
NOISE = "audiotestsrc wave=white-noise volume=0.1 samplesperbuffer=4800 num-buffers=15"
STAND_INS = {
    r"autoaudiosrc( +\S+=\S+)*": f"{NOISE} ! audio/x-raw,rate=48000",
    r"(autoaudiosink|webrtcbin)( +\S+=\S+)*": "fakesink",
    r"udpsink": "udpsink sync=false",
    r"noisesuppress( +\S+=\S+)*": r"level name=before ! \g<0> ! level name=after",
}
# The far end has another rate than the microphone, as it may in a call.
INPUT_FILES = (
    f"{NOISE} ! wavenc ! filesink location=noisy.wav "
    "audiotestsrc num-buffers=50 ! audio/x-raw,rate=16000 ! wavenc ! filesink location=far-end.wav "
    f"{NOISE} ! opusenc complexity=0 ! webmmux name=mux ! filesink location=talk.webm "
    "videotestsrc num-buffers=45 ! video/x-raw,width=16,height=16 ! vp8enc deadline=1 ! mux."
)


def launch(line, folder):
    command = ["gst-launch-1.0", "-m", *shlex.split(line)]
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def is_installed(element):
    return subprocess.run(["gst-inspect-1.0", "--exists", element], check=False).returncode == 0


def level_after_one_second(messages, element):
    levels = re.findall(rf'"{element}".* rms=\(GValueArray\)< (-?[\d.]+)', messages)
    return float(levels[10])


class Recipes(unittest.TestCase):
    def test_each_runs_to_its_end_and_lowers_the_noise(self):
        text = RECIPES.read_text().replace("\\\n", " ")
        recipes = re.findall(r"^gst-launch-1\.0 (?:-e )?(.*)", text, re.MULTILINE)
        self.assertGreaterEqual(len(recipes), 6)
        with (
            tempfile.TemporaryDirectory() as folder,
            socket.socket(type=socket.SOCK_DGRAM) as peer,
        ):
            peer.bind(("127.0.0.1", 0))
            launch(INPUT_FILES, folder)
            for recipe in recipes:
                with self.subTest(recipe=recipe):
                    if "webrtcdsp" in recipe and not is_installed("webrtcdsp"):
                        self.skipTest("webrtcdsp is in GStreamer's bad plugins")
                    line = recipe.replace("port=5004", f"port={peer.getsockname()[1]}")
                    for pattern, stand_in in STAND_INS.items():
                        line = re.sub(pattern, stand_in, line)
                    messages = launch(line, folder)
                    before = level_after_one_second(messages, "before")
                    self.assertLess(level_after_one_second(messages, "after"), before - 6)

            has_header_extension = peer.recv(1500, socket.MSG_DONTWAIT)[0] & 0x10
            self.assertTrue(has_header_extension)
            video = Path(folder, "clean.webm").read_bytes()
            self.assertTrue(b"V_VP8" in video and b"A_OPUS" in video)


unittest.main()
