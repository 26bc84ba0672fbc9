"""The outlines and distance maps of a batch of masks, on any device and with no loop over the masks.

masks: (n, height, width) booleans, padded with False to one size. sizes: (n, 2), each one's own width and
height. Points are x and y in pixels, where the pixel at index i covers i to i + 1.
"""

import torch
from torch import Tensor
from torch.nn.functional import normalize, pad

# The cost of a straight and of a diagonal step that best matches true distances (Borgefors, 1986), in
# units of 1 / CHAMFER_UNIT of a cell, so that 16-bit integers can hold the map.
CHAMFER_UNIT, STRAIGHT, DIAGONAL = 200, 191, 274
OUTSIDE_DOUBLINGS, INSIDE_DOUBLINGS = (
    6,
    2,
)  # distances are exact up to 2 ** this many cells, and then level off


def outline_points(masks: Tensor, sizes: Tensor, count: int, reach: Tensor) -> tuple[Tensor, Tensor]:
    """Evenly spaced points (n, count, 2) along each mask's edge, and their outward normals.

    Each is averaged over `reach` (n,) pixels of the edge each way. The picture's own edge is no outline.
    """
    owner, pixels, first, length = _trace(masks)
    within = ((pixels > 0) & (pixels < sizes[owner] - 1)).all(1)
    within |= (owner[within].bincount(minlength=len(masks)) == 0)[owner]
    totals = owner[within].bincount(minlength=len(masks))[:, None]
    ranks = ((torch.arange(count, device=masks.device).double() + 0.5) * totals / count).long()
    chosen = within.nonzero()[totals.cumsum(0) - totals + ranks, 0][..., None]
    steps = torch.arange(-int(reach.max()), int(reach.max()) + 1, device=masks.device)
    near = pixels[first[chosen] + (chosen - first[chosen] + steps) % length[chosen]].double()
    used = (steps.abs() <= reach[:, None])[:, None, :, None]
    tangents = (near * used * steps[:, None]).sum(2)
    normals = normalize(torch.stack([-tangents[..., 1], tangents[..., 0]], 2), dim=2, eps=1e-9)
    # The loops run through the middles of the last pixels inside, nearly half a pixel short of the edge.
    return (near * used).sum(2) / used.sum(2) + 0.5 + 0.45 * normals, normals


def _trace(masks: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The edge pixels of all the masks, loop by loop, in the order of a walk with the mask on its left.

    Returns for each its mask, its x and y, and the first index and the length of its loop.

    A crack is a side of a pixel with the background beyond it. The next crack of a walk depends only on two
    neighbouring pixels, so all the walks are followed at once, by pointer doubling.
    """
    padded = pad(masks, (1, 1, 1, 1))
    _, height, width = padded.shape
    flat = padded.flatten()
    enclosed = flat.roll(1) & flat.roll(-1) & flat.roll(width) & flat.roll(-width)
    edge = (flat & ~enclosed).nonzero()[:, 0]
    outward = edge.new_tensor([-1, width, 1, -width])  # left, down, right and up: a walk turns through these
    row, side = (~flat[edge[:, None] + outward]).nonzero().T
    pixel = edge[row]
    ahead = pixel + outward[(side + 1) % 4]
    corner = ahead + outward[side]
    turn_in = 4 * pixel + (side + 1) % 4
    following = torch.where(
        flat[corner], 4 * corner + (side - 1) % 4, (4 * ahead + side).where(flat[ahead], turn_in)
    )
    successor = torch.searchsorted(4 * pixel + side, following)

    # A loop starts at its first left or right side. Each crack carries the lowest start that it has seen
    # ahead, times `span`, plus the number of steps to it.
    span, index = len(pixel), torch.arange(len(pixel), device=masks.device)
    nearest, jump = (index + span * (side % 2)) * span, successor
    for doubling in range(int((pixel // (height * width)).bincount().max()).bit_length()):
        nearest = nearest.minimum(nearest[jump] + 2**doubling)
        jump = jump[jump]
    start, to_start = nearest // span, nearest % span
    # A pixel with several cracks in a row is listed once, and so is a pixel that stands alone.
    kept = (following != turn_in) | (to_start == 0) & (to_start[successor] == 3)
    pixel, start, to_start = pixel[kept], start[kept], to_start[kept]
    owner = pixel // (height * width)
    order = ((owner * span - start) * span + (span - to_start) % span).argsort()
    lengths = start[order].unique_consecutive(return_counts=True)[1]
    pixels = torch.stack([pixel % width, pixel // width % height], 1)[order] - 1
    first, length = (each.repeat_interleave(lengths) for each in (lengths.cumsum(0) - lengths, lengths))
    return owner[order], pixels, first, length


def signed_distances(masks: Tensor) -> Tensor:
    """(n, height / 2, width / 2): pixels from the mask's edge to each 2 x 2 block; negative inside."""
    half = CHAMFER_UNIT // 2
    fine = _distances_to(masks, OUTSIDE_DOUBLINGS) - _distances_to(~masks, INSIDE_DOUBLINGS)
    fine += masks.short() * CHAMFER_UNIT - half  # the edge lies half a pixel from the nearest centre
    rows = fine[:, ::2].int() + fine[:, 1::2]
    return (rows[..., ::2] + rows[..., 1::2]) / (4 * CHAMFER_UNIT)


def _distances_to(targets: Tensor, doublings: int) -> Tensor:
    """The chamfer distance to the nearest true pixel, by steps of 1, 2, 4... pixels in eight directions."""
    distances = (~targets).short() * (STRAIGHT * 2**doublings)
    for step in (2**doubling for doubling in range(doublings)):
        whole, head, tail = slice(None), slice(None, -step), slice(step, None)
        for rows, columns, cost in (
            ((whole, whole), (head, tail), STRAIGHT),
            ((head, tail), (whole, whole), STRAIGHT),
            ((head, tail), (head, tail), DIAGONAL),
            ((head, tail), (tail, head), DIAGONAL),
        ):
            one, other = (distances[:, rows[end], columns[end]] for end in (0, 1))
            one.clamp_(max=other + step * cost)
            other.clamp_(max=one + step * cost)
    return distances


def mesh_masks(points: Tensor, faces: Tensor, side: int) -> Tensor:
    """(n, side, side): the pixels that each mesh covers. points: (n, vertices, 2), in pixels.

    With every face wound the same way in the picture, the winding number of a pixel counts the faces over
    it. Edges between two faces then mostly cancel, and only the rest are crossed with the rows.
    """
    a, b, c = (points[:, corner] for corner in faces.T)
    winding = ((b - a)[..., 0] * (c - a)[..., 1] - (b - a)[..., 1] * (c - a)[..., 0]).sign().int()
    ends = torch.stack([faces, faces.roll(-1, 1)], 2)
    keys, edge_of = (ends.amin(2) * points.shape[1] + ends.amax(2)).unique(return_inverse=True)
    turns = (winding[..., None] * (ends[..., 1] - ends[..., 0]).sign().int()).flatten(1)
    weights = turns.new_zeros(len(points), len(keys)).index_add_(1, edge_of.flatten(), turns)
    mesh, edge = weights.nonzero().T
    start, end = points[mesh, keys[edge] // points.shape[1]], points[mesh, keys[edge] % points.shape[1]]
    from_row, to_row = ((each[:, 1] - 0.5).clamp(0, side).ceil().long() for each in (start, end))
    counts = (to_row - from_row).abs()
    crossing = torch.repeat_interleave(counts)
    row = (
        torch.arange(len(crossing), device=points.device)
        + (from_row.minimum(to_row) - counts.cumsum(0) + counts)[crossing]
    )
    start, along = start[crossing], (end - start)[crossing]
    x = start[:, 0] + along[:, 0] * (row + 0.5 - start[:, 1]) / along[:, 1]
    cells = mesh[crossing], row, (x - 0.5).clamp(0, side).ceil().long()
    changes = weights[mesh, edge][crossing] * along[:, 1].sign().int()
    grid = changes.new_zeros(len(points), side, side + 1).index_put_(cells, changes, accumulate=True)
    return grid.cumsum(2)[..., :side] != 0
