"""A stream, and a whole array as one stream."""

import os
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _native, _settings
from ._settings import SETTINGS, File, Value

Sample = TypeVar("Sample", bound=np.generic)

# The numbers of the library's `SampleType`.
_SAMPLE_TYPES: dict[np.dtype[Any], int] = {
    np.dtype(np.int16): 0,
    np.dtype(np.int32): 2,
    np.dtype(np.float32): 3,
    np.dtype(np.float64): 4,
}


class Meters(NamedTuple):
    """What a suppressor last saw in its input."""

    voice_probability: float
    """0 to 1; above 0.5 someone is speaking."""
    noise_level: float
    """In dBFS; -127 in silence."""
    snr: float
    """Recent speech over the noise, in dB."""


def _inspect(samples: NDArray[Sample]) -> tuple[NDArray[Sample], int, int]:
    """The samples as the library can read them, their sample type and their channels."""
    if not isinstance(samples, np.ndarray):
        raise TypeError(f"samples must be a NumPy array, not {type(samples).__name__}")
    sample_type = _SAMPLE_TYPES.get(samples.dtype)
    if sample_type is None:
        names = ", ".join(map(str, _SAMPLE_TYPES))
        raise TypeError(f"samples must be one of {names}, not {samples.dtype}")
    if samples.ndim not in (1, 2):
        raise ValueError(f"the shape must be (frames,) or (frames, channels), not {samples.shape}")
    flags = samples.flags
    if not (flags.c_contiguous and flags.aligned):
        samples = samples.copy()
    return samples, sample_type, 1 if samples.ndim == 1 else samples.shape[1]


class Suppressor:
    """Removes noise from one stream, block by block.

    Each of `SETTINGS` is a keyword argument, applied on top of `preset`, and an attribute that may
    change while the stream runs. Only `latency` is fixed.
    """

    __slots__ = ("_channels", "_delay", "_hop", "_layout", "_rate", "_stream")

    def __init__(
        self,
        rate: int,
        channels: int = 1,
        *,
        preset: str | None = None,
        preset_file: File | None = None,
        **settings: Value,
    ) -> None:
        for name, number in (("rate", rate), ("channels", channels)):
            if not isinstance(number, int | np.integer):
                raise TypeError(f"{name} must be an integer, not {number!r}")
        self._stream = _native.create()
        if preset is not None:
            _native.load_preset(self._stream, preset, os.fsencode(preset_file or ""))
        elif preset_file is not None:
            raise ValueError("preset_file needs a preset to choose from it")
        for keyword, value in settings.items():
            _settings.write(self._stream, keyword, value)
        self._delay, self._hop = _native.configure(self._stream, rate, channels)
        self._rate, self._channels = int(rate), int(channels)
        # Of the last block, for `drain`: its type and its number of dimensions.
        self._layout: tuple[np.dtype[Any], int] = np.dtype(np.float32), min(channels, 2)

    def process(self, block: NDArray[Sample]) -> NDArray[Sample]:
        """A new array like `block`, with the cleaned audio of `delay` frames earlier."""
        block, sample_type, channels = _inspect(block)
        if channels != self._channels:
            raise ValueError(f"the shape must be (frames, {self._channels}), not {block.shape}")
        output = np.empty(block.shape, block.dtype)
        _native.process(self._stream, sample_type, block, output)
        self._layout = block.dtype, block.ndim
        return output

    def drain(self) -> NDArray[Any]:
        """Ends the stream: the `delay` frames still held, in the type of the last block."""
        dtype, dimensions = self._layout
        output = np.empty((self._delay, self._channels)[:dimensions], dtype)
        _native.drain(self._stream, _SAMPLE_TYPES[dtype], output)
        return output

    def flush(self) -> None:
        """Discards the held audio and keeps the noise estimate."""
        _native.flush(self._stream)

    def reset(self) -> None:
        """Discards the held audio and forgets the noise."""
        _native.reset(self._stream)

    def load_preset(self, name: str, file: File | None = None) -> None:
        """Replaces every setting but `latency` by the preset's."""
        latency = _settings.read(self._stream, "latency")
        _native.load_preset(self._stream, name, os.fsencode(file or ""))
        _settings.write(self._stream, "latency", latency)

    @property
    def meters(self) -> Meters:
        return Meters(*_native.meters(self._stream))

    @property
    def rate(self) -> int:
        return self._rate

    @property
    def channels(self) -> int:
        return self._channels

    @property
    def delay(self) -> int:
        """Frames by which the output lags the input."""
        return self._delay

    @property
    def hop(self) -> int:
        """Frames between two spectra."""
        return self._hop

    def __reduce__(self) -> str:
        # A shallow copy would share the stream.
        raise TypeError("a Suppressor cannot be copied or pickled")

    if TYPE_CHECKING:  # the settings' attributes are added below

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...


def _attribute(keyword: str) -> property:
    def read(self: Suppressor) -> Value:
        return _settings.read(self._stream, keyword)

    def write(self: Suppressor, value: Value) -> None:
        if keyword == "latency":
            raise AttributeError("latency is fixed for a stream: pass it to Suppressor()")
        _settings.write(self._stream, keyword, value)

    return property(read, write, doc=SETTINGS[keyword].description)


for _keyword in SETTINGS:
    setattr(Suppressor, _keyword, _attribute(_keyword))


def enhance(
    samples: NDArray[Sample],
    rate: int,
    *,
    preset: str | None = None,
    preset_file: File | None = None,
    **settings: Value,
) -> NDArray[Sample]:
    """A cleaned copy of `samples`, of the same shape and type and with no delay.

    The shape is (frames,) or (frames, channels). The other arguments are those of `Suppressor`.
    """
    samples, sample_type, channels = _inspect(samples)
    if not 1 <= channels <= _native.MAX_CHANNELS:
        raise ValueError(
            f"the shape must be (frames, channels) with 1 to {_native.MAX_CHANNELS} channels, "
            f"not {samples.shape}"
        )
    suppressor = Suppressor(rate, channels, preset=preset, preset_file=preset_file, **settings)
    frames = len(samples)
    output = np.empty((frames + suppressor.delay, *samples.shape[1:]), samples.dtype)
    _native.process(suppressor._stream, sample_type, samples, output[:frames])
    _native.drain(suppressor._stream, sample_type, output[frames:])
    return output[suppressor.delay :]
