"""The built library, through its C API."""

import ctypes
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corpus import Samples


class Meters(ctypes.Structure):
    _fields_ = tuple(
        (name, ctypes.c_double) for name in ("voice_probability", "noise_level", "snr")
    )


class Suppressor:
    """Mono. Every call starts from a fresh state."""

    def __init__(self, library: Path, rate: int, estimator: str = "learned") -> None:
        self.quell = ctypes.CDLL(str(library))
        self.quell.quell_create.restype = ctypes.c_void_p
        self.quell.quell_get_meters.restype = Meters
        self.handle = ctypes.c_void_p(self.quell.quell_create())
        self._call("set_text", b"estimator", estimator.encode())
        self._call("configure", rate, 1, 0)
        self.delay = int(self.quell.quell_delay(self.handle))
        self.hop = int(self.quell.quell_hop(self.handle))

    def clean(self, samples: Samples) -> Samples:
        """At lag 0."""
        self.quell.quell_reset(self.handle)
        block = np.pad(samples, (0, self.delay)).astype(np.float32)
        self._run("process_f32", block[: len(samples)])
        self._run("drain_f32", block[len(samples) :])
        return block[self.delay :]

    def voice_probabilities(self, samples: Samples) -> NDArray[np.float64]:
        """One after each hop."""
        self.quell.quell_reset(self.handle)
        readings = []
        for block in samples[: len(samples) // self.hop * self.hop].reshape(-1, self.hop):
            self._run("process_f32", block.astype(np.float32))
            readings.append(self.quell.quell_get_meters(self.handle).voice_probability)
        return np.array(readings)

    def _run(self, name: str, block: Samples) -> None:
        self._call(name, ctypes.c_void_p(block.ctypes.data), ctypes.c_size_t(len(block)))

    def _call(self, name: str, *arguments: object) -> None:
        if status := getattr(self.quell, f"quell_{name}")(self.handle, *arguments):
            raise RuntimeError(f"quell_{name} failed with status {status}")
