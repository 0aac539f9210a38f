#!/usr/bin/python3
"""follow_noise.c through gi: the louder the room, the stronger the suppression.

follow_noise.py [SOURCE]      SOURCE is part of a launch line; the microphone by default
"""

import sys

import gi

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

WANTED_NOISE_DB = -60


def follow_noise(suppressor: Gst.Element, meters: Gst.Structure) -> None:
    seconds = meters.get_value("running-time") / Gst.SECOND
    noise = meters.get_value("noise-level")
    activity = "speech" if meters.get_value("voice-probability") > 0.5 else "pause"

    suppressor.set_property("max-attenuation", min(max(noise - WANTED_NOISE_DB, 0), 40))

    attenuation = suppressor.get_property("max-attenuation")
    print(f"{seconds:.1f} s: noise {noise:.1f} dBFS, attenuation {attenuation:.1f} dB, {activity}")


def main(source: str = "autoaudiosrc") -> None:
    Gst.init([])
    pipeline = Gst.parse_launch(
        f"{source} ! noisesuppress name=suppressor post-messages=true ! fakesink"
    )
    suppressor = pipeline.get_by_name("suppressor")

    pipeline.set_state(Gst.State.PLAYING)
    try:
        while True:
            message = pipeline.get_bus().timed_pop(Gst.CLOCK_TIME_NONE)
            if message.type == Gst.MessageType.EOS:
                return
            if message.type == Gst.MessageType.ERROR:
                sys.exit(message.parse_error().gerror.message)
            if message.has_name("noisesuppress"):
                follow_noise(suppressor, message.get_structure())
    finally:
        pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    main(*sys.argv[1:])
