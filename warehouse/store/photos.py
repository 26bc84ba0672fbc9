"""The photo store: each file once, as it arrived, under the SHA-256 of its bytes."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from warehouse.errors import UserError
from warehouse.store.files import write_atomically


@dataclass(frozen=True)
class PhotoStore:
    folder: Path

    def path(self, sha256: str) -> Path:
        return self.folder / sha256[:2] / sha256

    def __contains__(self, sha256: str) -> bool:
        return self.path(sha256).exists()

    def put(self, content: bytes) -> str:
        sha256 = hashlib.sha256(content).hexdigest()
        if sha256 not in self:
            write_atomically(self.path(sha256), content)
        return sha256

    def read(self, sha256: str) -> bytes:
        path = self.path(sha256)
        content = path.read_bytes() if path.exists() else b""
        if hashlib.sha256(content).hexdigest() != sha256:
            # Deleted so that its source stores a good copy on the next run.
            path.unlink(missing_ok=True)
            raise UserError(
                f"The stored photo {path} is missing or damaged. "
                "Run its source again to fetch it, or restore it from a backup."
            )
        return content

    def delete(self, sha256: str) -> None:
        self.path(sha256).unlink(missing_ok=True)
