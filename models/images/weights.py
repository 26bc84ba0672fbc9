"""The image networks' weights: from the user's own folder, or downloaded once from Hugging Face."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from models.errors import ModelError

FILE = "model.safetensors"


@dataclass(frozen=True)
class Weights:
    repository: str
    revision: str
    """A commit, because the calibration and the phrases that ship with Dressform fit these weights alone."""

    def checksum(self, folder: Path | None) -> str:
        """Identify the weights in a cache's version: by content if `folder` has them, else by revision."""
        if not folder or not (file := folder / self.repository.partition("/")[2] / FILE).is_file():
            return self.revision
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()

    def path(self, folder: Path | None) -> Path:
        """The file under `folder`, or else in Hugging Face's cache, which needs the network only once."""
        own = Path(self.repository.partition("/")[2], FILE)
        if folder:
            if not (folder / own).is_file():
                raise ModelError(
                    f"There is no {folder / own}. Copy it from {self.repository} on Hugging Face."
                )
            return folder / own

        from huggingface_hub import hf_hub_download

        try:
            return Path(hf_hub_download(self.repository, FILE, revision=self.revision, token=False))
        except Exception as error:
            raise ModelError(
                f"Cannot download {self.repository} from Hugging Face ({type(error).__name__}). Connect to "
                f"the network, or set images.weights to a folder that holds {own}."
            ) from error


RESNET = Weights("microsoft/resnet-50", "34c2154c194f829b11125337b98c8f5f9965ff19")
SIGLIP = Weights("google/siglip-base-patch16-224", "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed")
