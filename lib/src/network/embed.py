#!/usr/bin/env python3
"""embed.py MODEL OUT: writes the C++ file that builds a model file into the library."""

import sys
from pathlib import Path

model = Path(sys.argv[1])
data = model.read_bytes()
lines = "\n".join(",".join(map(str, data[i : i + 32])) + "," for i in range(0, len(data), 32))
Path(sys.argv[2]).write_text(f"""#include "network/model.h"

static const unsigned char kBytes[] = {{
{lines}
}};

const quell::Model& quell::{model.stem.capitalize()}Model() {{
  static const Model model(std::as_bytes(std::span(kBytes)));
  return model;
}}
""")
