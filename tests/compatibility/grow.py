"""grow.py LIB OUT: writes the sources of a later libquell, with one more setting and meter."""

import re
import shutil
import sys
from pathlib import Path

LIB, OUT = map(Path, sys.argv[1:])
SOURCES = ["c_api.cc", "suppressor.cc", "settings/settings.cc", "settings/table.cc"]
ROW = 'Number(Setting::kLater, "later", "Later", {0, 9}, 7, "Of a later release"),'
EDITS = [
    ("quell/settings.h", r"(enum class Setting \{[^}]*)", r"\1 kLater,"),
    ("quell/settings.h", r"(kSettingCount = .*Setting::)\w+", r"\1kLater"),
    ("table.cc", r"(?s)(kSettings = \{.*?)\n\};", rf"\1 {ROW} }};"),
    ("quell/suppressor.h", r"(?s)(struct StreamFormat \{.*?)\n\};", r"\1\n int later = 0; };"),
    ("quell/suppressor.h", r"(?s)(struct Meters \{.*?)\n\};", r"\1\n double later = 0; };"),
    ("suppressor.cc", r"(kNames\[\] = \{[^}]*)", r'\1, "later"'),
]

shutil.rmtree(OUT / "quell", ignore_errors=True)
shutil.copytree(LIB / "include/quell", OUT / "quell")
(OUT / "quell").touch()
for source in SOURCES:
    shutil.copyfile(LIB / "src" / source, OUT / Path(source).name)
for name, pattern, replacement in EDITS:
    text, count = re.subn(pattern, replacement, (OUT / name).read_text())
    if count != 1:
        sys.exit(f"{name} has {count} matches of {pattern}")
    (OUT / name).write_text(text)
