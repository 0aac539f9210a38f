"""pipewire_test.py PLUGIN CONFIGURATION SERVICE: the Quell microphone on a headless desktop."""

import contextlib
import math
import random
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import unittest
import wave
from array import array
from pathlib import Path

from desktop import PATIENCE_SECONDS, QUANTUM, RATE, Desktop, read, wait_for

PLUGIN, CONFIGURATION, SERVICE = (Path(argument).absolute() for argument in sys.argv[1:])
PAGE = (Path(__file__).parents[2] / "docs" / "microphone.md").read_text()
LIBRARY_DELAY = RATE * 20 // 1000
NOISE = array("h", random.Random(1).choices(range(-2000, 2000), k=RATE))
RAMP_PERIOD = 30000


def level_db(samples):
    return 10 * math.log10(max(statistics.fmean(x * x for x in samples), 1e-9))


class Microphone(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.desktop = Desktop(folder.name)
        self.addCleanup(self.desktop.shut_down)
        self.desktop.boot()

    def turn_on(self):
        """Runs what the service runs, with the files of the build folder."""
        file = self.desktop.folder / CONFIGURATION.name
        file.write_text(re.sub(r'"/.*/quell\.so"', f'"{PLUGIN}"', CONFIGURATION.read_text()))
        command = re.search(r"^ExecStart=(.*)", SERVICE.read_text(), re.MULTILINE)[1]
        self.service = self.desktop.start(
            *shlex.split(re.sub(rf'"/.*/{file.name}"', str(file), command))
        )
        wait_for("Quell", lambda: "quell:" in self.desktop.run("pw-link", "--output").stdout)

    def plug_microphone(self, period=NOISE):
        self.desktop.plug("microphone", "Audio/Source/Virtual")
        path = str(self.desktop.folder / "sound.wav")
        with wave.open(path, "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(period * (2 * PATIENCE_SECONDS * RATE // len(period)))
        self.player = self.desktop.feed("microphone", path)

    def unplug_microphone(self):
        self.desktop.stop(self.player)
        self.desktop.unplug("microphone")

    def make_default(self, name):
        """As sound settings do. `wpctl set-default` refuses a null microphone."""
        choice = "default.configured.audio.source", f'{{"name": "{name}"}}', "Spa:String:JSON"
        self.desktop.run("pw-metadata", "0", *choice)
        self.wait_for_default(name)

    def wait_for_default(self, name):
        query = "pw-metadata", "0", "default.audio.source"
        wait_for(f"{name} as default", lambda: f'"{name}"' in self.desktop.run(*query).stdout)

    def expect_attenuation(self, recorder, least_db, most_db):
        """Waits for three blocks in a row in that range: a missed cycle spoils a block."""

        def is_in_range():
            falls = (level_db(NOISE) - level_db(read(recorder, QUANTUM)) for _ in range(3))
            return all(least_db <= fall <= most_db for fall in falls)

        wait_for(f"noise lowered by {least_db} to {most_db} dB", is_in_range)

    def expect_cleaned_audio(self, *options):
        recorder = self.desktop.start_recorder("recorder", *options)
        self.expect_attenuation(recorder, 15, 26)
        self.desktop.stop(recorder)

    def test_cleans_as_the_default_or_not_and_after_a_restart(self):
        self.plug_microphone()
        self.turn_on()
        self.wait_for_default("quell")
        self.expect_cleaned_audio()
        self.make_default("microphone")
        self.expect_cleaned_audio("--target=quell")
        self.make_default("quell")
        self.expect_cleaned_audio()

        state = self.desktop.folder / ".local/state/wireplumber/default-nodes"
        wait_for("the saved default", lambda: state.exists() and "quell" in state.read_text())
        self.desktop.shut_down()
        self.desktop.boot()
        self.turn_on()  # at login, before the microphone is there
        self.wait_for_default("quell")
        self.plug_microphone()
        self.expect_cleaned_audio()

    def test_the_documented_command_changes_the_strength_while_it_runs(self):
        self.plug_microphone()
        self.turn_on()
        recorder = self.desktop.start_recorder("recorder", "--target=quell")
        self.expect_attenuation(recorder, 15, 26)
        self.desktop.run(*shlex.split(re.search(r"^pw-cli .* 12 .*", PAGE, re.MULTILINE)[0]))
        self.expect_attenuation(recorder, 10, 12.5)

    @contextlib.contextmanager
    def no_link_to_or_from_the_speakers(self):
        monitor = self.desktop.start("pw-link", "--monitor", "--links", stdout=subprocess.PIPE)
        yield
        monitor.terminate()
        every_link = monitor.stdout.read().decode()
        self.assertIn("quell_input", every_link)
        self.assertNotIn("speakers", every_link)

    def test_the_microphone_may_go_and_return_and_quell_be_turned_off(self):
        with self.no_link_to_or_from_the_speakers():
            self.plug_microphone()
            self.turn_on()
            recorder = self.desktop.start_recorder("recorder", "--target=quell")
            self.expect_attenuation(recorder, 15, 26)
            self.unplug_microphone()
            wait_for("silence", lambda: not any(read(recorder, RATE // 2)))
            self.plug_microphone()
            self.expect_attenuation(recorder, 15, 26)
            self.desktop.stop(self.service)
            self.expect_attenuation(recorder, -1, 1)  # the recorder moves to the real microphone

    def test_the_microphone_may_go_while_it_is_the_default(self):
        with self.no_link_to_or_from_the_speakers():
            self.plug_microphone()
            self.make_default("microphone")
            self.turn_on()
            recorder = self.desktop.start_recorder("recorder", "--target=quell")
            self.expect_attenuation(recorder, 15, 26)
            self.unplug_microphone()
            wait_for("silence", lambda: not any(read(recorder, RATE // 2)))

    def test_the_microphone_is_suspended_while_nobody_records(self):
        def state():
            return self.desktop.nodes()["microphone"]["info"]["state"]

        self.desktop.plug("microphone", "Audio/Source/Virtual")
        self.turn_on()
        wait_for("a link", lambda: ("microphone", "quell_input") in self.desktop.links())
        wait_for("suspension", lambda: state() == "suspended")
        recorder = self.desktop.start_recorder("recorder", "--target=quell")
        wait_for("the microphone to run", lambda: state() == "running")
        self.desktop.stop(recorder)
        wait_for("suspension", lambda: state() == "suspended")

    def test_adds_at_most_one_quantum_to_the_librarys_delay(self):
        self.plug_microphone(array("h", range(1, RAMP_PERIOD + 1)))
        self.turn_on()
        self.desktop.run(
            "pw-cli", "set-param", "quell_input", "Props", '{ params = [ "quell:bypass" 1 ] }'
        )
        recorder = self.desktop.start_recorder("recorder", "--target=0", channels=2)
        self.desktop.link("microphone:capture_MONO", "recorder:input_FL")
        self.desktop.link("quell:capture_MONO", "recorder:input_FR")

        def steady_delay():
            samples = read(recorder, 2 * 4 * QUANTUM)
            delays = {
                (a - b) % RAMP_PERIOD for a, b in zip(samples[::2], samples[1::2], strict=True)
            }
            return all(samples) and len(delays) == 1 and delays

        (delay,) = wait_for("audio without a missed cycle", steady_delay)
        print(f"delay: {delay} frames, of which the library has {LIBRARY_DELAY}", file=sys.stderr)
        self.assertIn(delay, range(LIBRARY_DELAY, LIBRARY_DELAY + QUANTUM + 1))


unittest.main(argv=sys.argv[:1], verbosity=2)
