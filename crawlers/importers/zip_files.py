"""One interface to a zip archive and a folder. Nothing is unpacked to disk, so no path can escape."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from crawlers.source import MEGABYTE, Limits
from warehouse.errors import UserError


@dataclass(frozen=True)
class Member:
    size: int
    stamp: int  # a checksum or a change time, which differs when the content does
    read: Callable[[], bytes]

    @classmethod
    def of(cls, file: Path) -> "Member":
        status = file.stat()
        # Unlike mtime, ctime is never preserved when another file is copied over this one.
        return cls(status.st_size, status.st_ctime_ns, file.read_bytes)


@contextmanager
def opened_zip(path: Path, limits: Limits) -> Iterator[zipfile.ZipFile]:
    """Open an archive, unless it is over the limit. No member yields more than the size that it declares."""
    try:
        with zipfile.ZipFile(path) as archive:
            if (size := sum(member.file_size for member in archive.infolist())) > limits.archive_bytes:
                raise UserError(
                    f"{path} unpacks to {size / MEGABYTE:,.0f} MB, over the limit of "
                    f"{limits.archive_gb:g} GB. Raise `limits.archive_gb` if you trust it."
                )
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise UserError(f"{path} needs a password. Unpack it, and name the folder.")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise UserError(f"{path} is not a complete zip archive ({error}). Fetch or save it again.") from None


@contextmanager
def members(path: Path, limits: Limits, skip: Path | None = None) -> Iterator[dict[str, Member]]:
    """Every file of a folder or a zip archive, by its relative path, except those in the folder `skip`."""
    if path.is_dir():
        files = (file for file in path.rglob("*") if file.is_file() and skip not in file.parents)
        yield {file.relative_to(path).as_posix(): Member.of(file) for file in files}
        return
    with opened_zip(path, limits) as archive:
        yield {
            member.filename.replace("\\", "/"): Member(
                member.file_size, member.CRC, partial(_unpack, archive, member)
            )
            for member in archive.infolist()
            if not member.is_dir()
        }


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as file:
        # Asked for everything, zipfile would inflate a gigabyte before it noticed a false size.
        return file.read(member.file_size + 1)
