"""Reads sources.toml, and fetches the files that it lists."""

import re
import subprocess
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import tomllib

AUDIO = re.compile(r"\.(wav|flac|ogg|opus|mp3|g722)$", re.IGNORECASE)
HELD_OUT_ONE_IN = 12
LARGEST_GIT_FILE = 4 << 20

Reader = Callable[[str], bytes]


@dataclass
class Source:
    name: str
    kind: str
    revision: str
    licence: str
    credit: str
    weight: float = 1
    github: str = ""
    debian: str = ""
    archive: str = ""
    excerpt: str = ""
    files: str = ""
    without: str = "^$"
    group: str = ".+"
    held_out: bool | None = None
    minutes: float = float("inf")

    def group_of(self, path: str) -> str:
        return re.findall(self.group, path)[0]

    def holds_out(self, path: str) -> bool:
        if self.held_out is not None:
            return self.held_out
        return zlib.crc32(self.group_of(path).encode()) % HELD_OUT_ONE_IN == 0

    def fetch(self, downloads: Path, excerpts: Path) -> Iterator[tuple[str, bytes]]:
        """Paths and contents, in a fixed but shuffled order, so that any first part is varied."""
        paths, read = self._open(downloads, excerpts)
        for path in sorted(paths, key=lambda path: zlib.crc32(path.encode())):
            wanted = re.search(self.files, path) and not re.search(self.without, path)
            if wanted and AUDIO.search(path):
                yield path, read(path)

    def _open(self, downloads: Path, excerpts: Path) -> tuple[list[str], Reader]:
        if self.github:
            return open_commit(self.github, self.revision, downloads)
        if self.excerpt:
            return open_folder(excerpts / self.excerpt)
        folder = unpack_package(self.debian, self.revision, downloads)
        if self.archive:
            archive = zipfile.ZipFile(folder / self.archive)
            return archive.namelist(), archive.read
        return open_folder(folder)


def read_manifest() -> list[Source]:
    table = tomllib.loads(Path(__file__).with_name("sources.toml").read_text(encoding="utf-8"))
    return [Source(name, **fields) for name, fields in table.items()]


def open_folder(folder: Path) -> tuple[list[str], Reader]:
    paths = [str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()]
    return paths, lambda path: (folder / path).read_bytes()


def open_commit(repository: str, commit: str, downloads: Path) -> tuple[list[str], Reader]:
    clone = downloads / repository.replace("/", "+")

    def git(*arguments: str) -> bytes:
        return subprocess.check_output(["git", f"--git-dir={clone}", *arguments])

    if not clone.exists():
        git("init", "--bare")
    if not git("rev-list", "--ignore-missing", "-1", commit):
        git("fetch", "--depth=1", f"https://github.com/{repository}", commit)
    blobs = {}
    for entry in git("ls-tree", "-rlz", commit).decode().split("\0")[:-1]:
        _, _, blob, size, path = entry.split(maxsplit=4)
        if size.isdigit() and int(size) < LARGEST_GIT_FILE:
            blobs[path] = blob
    return list(blobs), lambda path: git("cat-file", "blob", blobs[path])


def unpack_package(package: str, version: str, downloads: Path) -> Path:
    folder = downloads / package
    if not folder.exists():
        subprocess.run(["apt-get", "download", f"{package}={version}"], cwd=downloads, check=True)
        subprocess.run(["dpkg", "-x", *downloads.glob(f"{package}_*.deb"), folder], check=True)
    return folder
