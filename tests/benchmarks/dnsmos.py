#!/usr/bin/env python3
"""dnsmos.py FOLDER: the mean DNSMOS P.835 of its 16 kHz files, as SIG / BAK / OVRL.

Needs numpy, soundfile, and speechmos with onnxruntime and librosa.
"""

import sys
from pathlib import Path

import numpy as np
import soundfile
from speechmos import dnsmos

paths = sorted(Path(sys.argv[1]).iterdir())
scores = [dnsmos.run(soundfile.read(path)[0].clip(-1, 1), 16000) for path in paths]
means = (np.mean([score[f"{scale}_mos"] for score in scores]) for scale in ("sig", "bak", "ovrl"))
print(" / ".join(f"{mean:.2f}" for mean in means), end="")
