"""Find every submitted file in a tree of directories and zip archives."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

MAX_FILE_BYTES = 200_000_000
MAX_ZIP_DEPTH = 3
IGNORED_PATH_PATTERN = re.compile(
    r"(^|/)(\.ipynb_checkpoints/|__MACOSX/|(\.DS_Store|Thumbs\.db|desktop\.ini)$)"
)


class SubmittedFile(NamedTuple):
    name: str
    content: bytes = b""
    error: str = ""


def find_submitted_files(source: Path) -> Iterator[SubmittedFile]:
    """Yield the files in a directory tree, or in a single file, which may be a zip archive."""
    if source.is_file():
        yield from read_path(source, source.name)
        return
    walk_errors: list[OSError] = []
    # Path.walk lists a symlink to a directory as a file, so it is reported as unreadable.
    for directory, subdirectories, filenames in source.walk(on_error=walk_errors.append):
        subdirectories.sort()
        for path in sorted(directory / filename for filename in filenames):
            yield from read_path(path, path.relative_to(source).as_posix())
    yield from (SubmittedFile(error.filename, error=str(error)) for error in walk_errors)


def read_path(path: Path, name: str) -> Iterator[SubmittedFile]:
    try:
        with path.open("rb") as stream:
            if name.lower().endswith(".zip"):
                yield from read_zip(stream, name, depth=1)
            else:
                yield read_stream(stream, name)
    except OSError as error:
        yield SubmittedFile(name, error=f"It cannot be read: {error.strerror}.")


def read_stream(stream: IO[bytes], name: str) -> SubmittedFile:
    content = stream.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        return SubmittedFile(name, error=f"It is larger than {MAX_FILE_BYTES // 1_000_000} MB.")
    return SubmittedFile(name, content)


def read_zip(stream: IO[bytes], name: str, depth: int) -> Iterator[SubmittedFile]:
    if depth > MAX_ZIP_DEPTH:
        yield SubmittedFile(name, error=f"It is a zip file inside {MAX_ZIP_DEPTH} others.")
        return
    try:
        archive = zipfile.ZipFile(stream)
    except Exception as error:  # each decompressor, and encryption, has its own exception types
        yield SubmittedFile(name, error=f"The zip file cannot be opened: {error}.")
        return
    members = [member for member in archive.infolist() if not member.is_dir()]
    if all(IGNORED_PATH_PATTERN.search(member.filename) for member in members):
        yield SubmittedFile(name, error="The zip file is empty.")
    for member in members:
        path = f"{name}/{member.filename}"
        try:
            with archive.open(member) as member_stream:
                file = read_stream(member_stream, path)
        except Exception as error:
            file = SubmittedFile(path, error=f"It cannot be unzipped ({type(error).__name__}).")
        if path.lower().endswith(".zip") and not (file.error or IGNORED_PATH_PATTERN.search(path)):
            yield from read_zip(io.BytesIO(file.content), path, depth + 1)
        else:
            yield file
