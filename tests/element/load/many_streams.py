#!/usr/bin/python3
"""Runs live mono 16 kHz streams in one process, with the element and without it.

many_streams.py [STREAMS [SECONDS]]
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import gi

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

BUFFER_SECONDS = 0.01
MAX_EXTRA_MIB = 100
MAX_LAG_SECONDS = 0.2


def lag(pipeline):
    """How far the audio that has reached the sink is behind the clock."""
    now = pipeline.get_current_running_time() / Gst.SECOND
    rendered = pipeline.get_by_name("sink").get_property("stats").get_value("rendered")
    return now - rendered * BUFFER_SECONDS


def measure(element, streams, seconds):
    Gst.init([])
    # Streams that end by themselves let an overloaded machine recover.
    buffers = round((seconds + 5) / BUFFER_SECONDS)
    pipelines = [
        Gst.parse_launch(
            "audiotestsrc is-live=true wave=white-noise volume=0.1 samplesperbuffer=160 "
            f"num-buffers={buffers} ! "
            f"audio/x-raw,format=S16LE,rate=16000,channels=1 {element} ! fakesink name=sink"
        )
        for _ in range(streams)
    ]
    for pipeline in pipelines:
        pipeline.set_state(Gst.State.PLAYING)
    start = time.process_time()
    time.sleep(seconds)
    cores = (time.process_time() - start) / seconds
    worst_lag = max(lag(pipeline) for pipeline in pipelines)
    mib = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    for pipeline in pipelines:
        pipeline.set_state(Gst.State.NULL)
    print(
        f"{'with' if element else 'without':7} noisesuppress: {mib:.1f} MiB, {cores:.2f} cores, "
        f"slowest stream {1000 * worst_lag:.0f} ms behind the clock",
        flush=True,
    )
    return mib, worst_lag


def measure_in_new_process(*arguments):
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(measure, *arguments).result()


def main(streams=500, seconds=20):
    bare_mib, _ = measure_in_new_process("", streams, seconds)
    mib, worst_lag = measure_in_new_process("! noisesuppress", streams, seconds)
    print(f"{streams} elements take {mib - bare_mib:.1f} MiB")
    sys.exit(mib - bare_mib > MAX_EXTRA_MIB or worst_lag > MAX_LAG_SECONDS)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
