"""A file's bytes, out of any compression, within a limit."""

import bz2
import gzip
import io
import lzma
import os
import re
import zipfile
from typing import Any

from ..contents import read_as
from ..errors import InputError
from ..reach import located

MAX_BYTES = 200_000_000
_MOST_LAYERS = 3
_WORKBOOK_PART = "xl/workbook.xml"
_ZIP = rb"PK\x03\x04"
_UNREAD = {
    rb"\xd0\xcf\x11\xe0": "an xls workbook, or one with a password",
    rb"PK.{28}mimetype": "an OpenDocument file",
    rb"PAR1[\0-\x1f]": "a Parquet file",
    rb"\x93NUMPY": "a NumPy array",
    rb"\x80[\2-\5]": "a pickle",
    rb".{257}ustar[ \0]": "a tar archive",
}


def bytes_of(path: str) -> bytes:
    """Every data file is opened here."""
    try:
        if (size := os.path.getsize(real := located(path))) > MAX_BYTES:
            raise InputError(f"{path}: its {size:,} bytes are past the limit of {MAX_BYTES:,}")
        with open(real, "rb") as stream:
            return stream.read(size)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"it is past the limit of {MAX_BYTES:,} bytes, once unpacked")


def is_workbook(content: bytes) -> bool:
    if not re.match(_ZIP, content):
        return False
    with read_as("an xlsx workbook or a zip archive"):
        return _WORKBOOK_PART in zipfile.ZipFile(io.BytesIO(content)).namelist()


def _only_member(stream: io.BytesIO) -> Any:
    archive = zipfile.ZipFile(stream)
    names = [name for name in archive.namelist() if not re.search(r"^__MACOSX/|/$|\.DS_Store$", name)]
    if len(names) != 1:
        raise InputError(
            f"it holds {len(names)} files: {', '.join(names[:5])}", fix="Unpack the one to read."
        )
    # zipfile unpacks its other methods with no bound on a step.
    if archive.getinfo(names[0]).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("it is a zip archive that does not use deflate", fix="Unpack it.")
    return archive.open(names[0])


_COMPRESSIONS: dict[bytes, tuple[str, Any]] = {
    rb"\x1f\x8b": ("gzip data", gzip.open),
    rb"BZh[1-9](1AY|\x17rE)": ("bzip2 data", bz2.open),
    rb"\xfd7zXZ": ("xz data", lzma.open),
    _ZIP: ("a zip archive", _only_member),
}


def unpacked(content: bytes) -> bytes:
    for _ in range(_MOST_LAYERS + 1):
        for mark, kind in _UNREAD.items():
            if re.match(mark, content, re.DOTALL):
                raise InputError(f"it is {kind}", fix="Save the data as CSV or xlsx.")
        packing = next((way for mark, way in _COMPRESSIONS.items() if re.match(mark, content)), None)
        if packing is None or is_workbook(content):
            return content
        with read_as(packing[0]):
            content = packing[1](io.BytesIO(content)).read(MAX_BYTES + 1)
        check_size(len(content))
    raise InputError(f"it is compressed more than {_MOST_LAYERS} times", fix="Unpack it.")
