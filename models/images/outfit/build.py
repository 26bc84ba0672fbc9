"""Builds the phrase embeddings and the visual-word vocabulary that ship with Dressform.

Run `python -m models.images.outfit.build FOLDER`, where FOLDER holds JPEG photos of garments alone.
With `--prompts` in place of FOLDER, only the prompts for product photos are built.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from sklearn.cluster import KMeans
from tokenizers import Tokenizer
from transformers import SiglipTextModel

from models.images.decode import decode
from models.images.landmarks import POSE_SIDE
from models.images.outfit import histograms, phrases
from models.images.outfit.foreground import foreground
from models.images.products import category
from models.images.weights import SIGLIP


@torch.inference_mode()
def embed_phrases(wordings: dict[str, list[str]], file: Path) -> None:
    tower = SiglipTextModel.from_pretrained(SIGLIP.repository, revision=SIGLIP.revision)
    tokenizer = Tokenizer.from_pretrained(SIGLIP.repository, revision=SIGLIP.revision)
    tokenizer.enable_padding(length=64, pad_id=tokenizer.token_to_id("</s>"))
    means = []
    for sentences in wordings.values():
        tokens = torch.tensor([tokenizer.encode(sentence).ids for sentence in sentences])
        means.append(torch.nn.functional.normalize(tower(tokens).pooler_output).mean(0))
    embeddings = torch.nn.functional.normalize(torch.stack(means)).half().numpy()
    np.savez_compressed(file, phrases=list(wordings), embeddings=embeddings)


def learn_visual_words(folder: Path) -> None:
    photos = (decode(path.read_bytes(), POSE_SIDE).pixels for path in sorted(folder.rglob("*.jpg")))
    found = np.concatenate([histograms.descriptors(pixels, foreground(pixels)) for pixels in photos])
    words = KMeans(histograms.WORDS, n_init=1, max_iter=50, random_state=0).fit(found).cluster_centers_
    np.save(histograms.VOCABULARY, words.astype(np.float16))


if __name__ == "__main__":
    if sys.argv[1] != "--prompts":
        learn_visual_words(Path(sys.argv[1]))
        embed_phrases(phrases.wordings(), phrases.FILE)
    embed_phrases(category.wordings(), category.FILE)
