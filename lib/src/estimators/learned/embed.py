#!/usr/bin/env python3
"""embed.py WEIGHTS OUT: writes the C++ file that builds the weights into the library."""

import sys
from pathlib import Path

data = Path(sys.argv[1]).read_bytes()
lines = "\n".join(",".join(map(str, data[i : i + 32])) + "," for i in range(0, len(data), 32))
Path(sys.argv[2]).write_text(f"""#include <bit>

#include "estimators/learned/weights.h"

alignas(quell::Weights) static const unsigned char kBytes[] = {{
{lines}
}};
static_assert(sizeof kBytes == sizeof(quell::Weights), "weights.bin is for another network");
static_assert(std::endian::native == std::endian::little, "weights.bin is little-endian");

const quell::Weights& quell::BuiltInWeights() {{ return reinterpret_cast<const Weights&>(kBytes); }}
""")
