"""growth_test.py LATER C-PROGRAM CPP-PROGRAM [PLUGIN]: runs today's binaries on a later library."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

LATER, C_PROGRAM, CPP_PROGRAM, *PLUGIN = (Path(argument).absolute() for argument in sys.argv[1:])


def run(*command, **environment):
    # Meson puts the later library's folder on the search path.
    environment = os.environ | {"LD_LIBRARY_PATH": ""} | environment
    return subprocess.check_output(command, env=environment, text=True)


def run_later(*command, **environment):
    return run(*command, LD_PRELOAD=str(LATER), **environment)


class ALibraryWithOneMoreSetting(unittest.TestCase):
    def test_serves_built_programs_as_before(self):
        for program in (C_PROGRAM, CPP_PROGRAM):
            with self.subTest(program=program.name):
                self.assertEqual(run_later(program), run(program) + "later=7\n")

    @unittest.skipUnless(PLUGIN, "the element is not built")
    def test_gives_the_built_element_one_more_property(self):
        with tempfile.TemporaryDirectory() as folder:
            messages = run_later(
                *["gst-launch-1.0", "-m", "audiotestsrc", "num-buffers=10", "!", "noisesuppress"],
                *["later=3", "post-messages=true", "@preset=voip", "!", "fakesink"],
                GST_PLUGIN_PATH=str(PLUGIN[0].parent),
                GST_REGISTRY=f"{folder}/registry.bin",
                GST_PLUGIN_LOADING_WHITELIST=f"gstreamer:audiotestsrc:quell@{PLUGIN[0].parent}",
            )
        self.assertIn("voice-probability", messages)


unittest.main(argv=sys.argv[:1])
