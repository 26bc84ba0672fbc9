"""Finds pairs of photos that may be copies, in time that is linear in the number of photos."""

import numpy as np
from numpy.typing import NDArray

from models.images.duplicates.signature import DIMENSIONS, MIRROR, WINDOWS

ORDERINGS = 6  # each is another chance for two matching windows to fall in one block
BLOCK = 192  # windows that are compared with each other
HASH_BITS = 24
BLOCKS_AT_ONCE = 16  # few enough for their cosines to stay in the processor's cache
LEAST_COSINE = 0.85
LEAST_SIMILARITY = 1.0  # two fair windows, or one that is nearly exact
CANDIDATES = 4  # for each photo; further copies are reached through these


def candidate_pairs(descriptors: NDArray[np.int8]) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Pair each photo with those whose windows match its own: (pairs, 2), and each pair's similarity.

    descriptors: (photos, WINDOWS, DIMENSIONS).
    """
    photos = len(descriptors)
    vectors = descriptors.reshape(-1, DIMENSIONS)
    used = np.flatnonzero(vectors.any(axis=1))
    owner = used // WINDOWS
    nearest, cosine = _nearest_in_another_photo(_unmirrored(vectors[used]), owner)
    close = cosine > LEAST_COSINE
    first, second = owner[close], owner[nearest[close]]
    pairs, votes = np.unique(np.r_[first * photos + second, second * photos + first], return_inverse=True)
    weight = np.log((1 - LEAST_COSINE) / np.maximum(1 - cosine[close], 0.005))
    similarity = np.bincount(votes, np.r_[weight, weight]) / 2

    order = np.lexsort((-similarity, pairs // photos))
    order = order[similarity[order] > LEAST_SIMILARITY]
    photo, other = np.divmod(pairs[order], photos)
    kept = np.arange(len(photo)) - np.searchsorted(photo, photo) < CANDIDATES
    return np.stack([photo, other], axis=1)[kept], similarity[order][kept]


def _unmirrored(vectors: NDArray[np.int8]) -> NDArray[np.int8]:
    """Mirror the descriptors whose odd terms sum below zero, so that mirror images become equal."""
    leans_right = vectors[:, np.flatnonzero(MIRROR < 0)[:6]].sum(axis=1) < 0
    vectors[leans_right] *= MIRROR.astype(np.int8)
    return vectors


def _nearest_in_another_photo(
    vectors: NDArray[np.int8], owner: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """Sort by a random-hyperplane hash, and compare within blocks of that order.

    Unlike a hash table's buckets, blocks cost the same however many photos look alike.
    """
    random = np.random.default_rng(0)
    nearest, best = np.zeros(len(vectors), np.int64), np.zeros(len(vectors), np.float32)
    for _ in range(ORDERINGS if len(vectors) else 0):
        order = np.argsort(_hashes(vectors, random), kind="stable")
        blocks = np.pad(order, (0, -len(order) % BLOCK), "edge").reshape(-1, BLOCK)
        for start in range(0, len(blocks), BLOCKS_AT_ONCE):
            members = blocks[start : start + BLOCKS_AT_ONCE]
            block, photo = vectors[members].astype(np.float32), owner[members].astype(np.int32)
            products = block @ np.ascontiguousarray(block.swapaxes(1, 2))
            np.putmask(products, photo[:, :, None] == photo[:, None], 0)
            column = products.argmax(axis=2)
            cosine = np.take_along_axis(products, column[..., None], axis=2)[..., 0] / 127**2
            better = cosine > best[members]
            best[members[better]] = cosine[better]
            nearest[members[better]] = np.take_along_axis(members, column, axis=1)[better]
    return nearest, best


def _hashes(vectors: NDArray[np.int8], random: np.random.Generator) -> NDArray[np.float32]:
    """A random-hyperplane hash of each vector. Integer arithmetic makes it the same on every machine."""
    planes = random.integers(-8, 9, (DIMENSIONS, HASH_BITS)).astype(np.float32)
    bits = 2 ** np.arange(HASH_BITS, dtype=np.float32)
    chunks = np.array_split(vectors, len(vectors) // 8192 + 1)
    return np.concatenate([(chunk @ planes > 0) @ bits for chunk in chunks])
