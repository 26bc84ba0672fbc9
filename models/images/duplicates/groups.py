"""Groups copies of a photo. Each member is compared with its group's first photo, the anchor."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.images.duplicates.compare import Verdict, compare_pairs
from models.images.duplicates.index import Index
from models.images.duplicates.search import candidate_pairs

Pair = tuple[int, int]  # the numbers of an anchor and of another photo
Verdicts = dict[Pair, int]
Batch = list[dict[str, Any]]
Mapper = Callable[[Callable[[Batch], Batch], Iterable[Batch]], Iterator[Batch]]
Progress = Callable[[str, int], Callable[[int], None]]

PAIRS_AT_ONCE = 64
CONSENSUS = 0.002  # of quality, for each unit of similarity: an unedited copy is the most like all the others
CAPTIONED = 0.5  # multiplies the quality of a copy with writing on it
UNUSUAL = 0.95  # and of one that faces the other way from most, or has other colours


def find_groups(
    index: Index, known: Verdicts, parallel_map: Mapper, progress: Progress
) -> tuple[NDArray[np.int64], Verdicts]:
    """The number of each photo's best copy, and the comparisons that were needed.

    `known` holds the verdicts of earlier runs, which save comparisons and never change the result.
    """
    pairs, similarity = candidate_pairs(index.descriptors)
    quality = index.quality * (1 + CONSENSUS * np.bincount(pairs[:, 0], similarity, len(index.quality)))
    order = np.argsort(-quality, kind="stable").tolist()
    neighbours: list[list[int]] = [[] for _ in order]
    for photo, other in pairs.tolist():
        neighbours[photo].append(other)
        neighbours[other].append(photo)

    verdicts: Verdicts = {}
    for attempt in count():
        # The first pass assumes that every candidate is a copy, as most are. Later passes regroup the rest.
        anchors, pending = _assign_anchors(order, neighbours, verdicts, presume_copies=attempt == 0)
        if not pending:
            break
        verdicts |= {pair: known[pair] for pair in pending if pair in known}
        if new := [pair for pair in pending if pair not in known]:
            advance = progress("comparing look-alike photos", len(new))
            rows = chain.from_iterable(parallel_map(compare_pairs, _batches(index, new)))
            for pair, row in zip(new, rows, strict=True):
                verdicts[pair] = row["verdict"]
                advance(1)
    return _best_copies(anchors, verdicts, quality), verdicts


def _batches(index: Index, pairs: list[Pair]) -> Iterator[Batch]:
    for start in range(0, len(pairs), PAIRS_AT_ONCE):
        batch = pairs[start : start + PAIRS_AT_ONCE]
        yield [{"first": index.thumbnail(a), "second": index.thumbnail(b)} for a, b in batch]


def _assign_anchors(
    order: list[int], neighbours: list[list[int]], verdicts: Verdicts, presume_copies: bool
) -> tuple[list[int], list[Pair]]:
    """Each photo's anchor so far, and the pairs whose verdict is missing.

    The best photo not yet grouped is an anchor, and gathers its copies among its candidates and theirs.
    """
    anchors = [-1] * len(order)
    pending = []
    for anchor in order:
        if anchors[anchor] >= 0:
            continue
        anchors[anchor] = anchor
        members, tried = [anchor], set()
        for member in members:
            for other in neighbours[member]:
                if anchors[other] >= 0 or other in tried:
                    continue
                tried.add(other)
                verdict = verdicts.get((anchor, other))
                if verdict is None:
                    pending.append((anchor, other))
                if verdict or (verdict is None and presume_copies):
                    anchors[other] = anchor
                if verdict or (verdict is None and presume_copies and member == anchor):
                    members.append(other)
    return anchors, pending


def _best_copies(anchors: list[int], verdicts: Verdicts, quality: NDArray[np.float64]) -> NDArray[np.int64]:
    """Each photo's best copy, after marking down those that are captioned, mirrored or recoloured."""
    group = np.array(anchors, np.int64)
    found = np.array([verdicts.get((anchor, photo), 0) for photo, anchor in enumerate(anchors)], np.int64)

    def in_group(flagged: NDArray[np.bool_]) -> NDArray[np.int64]:
        return np.bincount(group[flagged], minlength=len(group))[group]

    captioned = found & Verdict.SECOND_CAPTIONED > 0
    # A crop may have lost the anchor's caption, or still have it, so one verdict that saw it is enough.
    anchor_captioned = in_group(found & Verdict.FIRST_CAPTIONED > 0) > 0
    captioned |= anchor_captioned & (found & Verdict.FIRST_CAPTIONED == 0)
    quality = quality * np.where(captioned, CAPTIONED, 1)
    for edit in (Verdict.MIRRORED, Verdict.CORRECTED):
        edited = found & edit > 0
        lead = in_group(edited) - in_group(~edited)
        quality *= np.where(np.where(edited, lead < 0, lead > 0), UNUSUAL, 1)
    ranked = np.lexsort((-quality, group))
    return ranked[np.searchsorted(group[ranked], group)]
