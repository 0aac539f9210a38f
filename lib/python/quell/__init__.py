"""Noise suppression for speech.

clean = quell.enhance(samples, rate, max_attenuation=12)

stream = quell.Suppressor(48000, channels=1, preset="voip")
out = stream.process(block)
"""

from . import _native
from ._settings import SETTINGS, Setting, presets
from ._suppressor import Meters, Suppressor, enhance

__all__ = ["SETTINGS", "Meters", "Setting", "Suppressor", "enhance", "presets"]
__version__ = _native.version()
