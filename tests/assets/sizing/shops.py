"""Synthetic shops for the tests of sizes: each one's tables as lines of CSV, and its further settings."""

import numpy as np

from models.sizing.standards import OFFSETS, standard_girths

UK_SIZES = range(6, 22, 2)
SYSTEMS = ("us", "uk", "eu", "it", "jp")


def lines(header, rows):
    return [header, *(",".join(map(str, row)) for row in rows)]


def body(position, height=168):
    """The standard woman of a UK size."""
    return (height, *standard_girths(position).round(1).tolist())


def relabelled(system):
    """The same shop in each system. Its six models take a size more than the standard chart says."""
    name, kinds = f"in_{system}", ("dress", "top", "pants")
    label = {size: size + OFFSETS[system] for size in UK_SIZES}
    models = {f"{name}{size}": size for size in range(6, 18, 2)}
    worn = ((person, f"g{at}", label[size + 2]) for person, size in models.items() for at in (0, 1, 2))
    tables = {
        "garments": lines("garment,category,name", ((f"g{at}", kinds[at % 3], name) for at in range(6))),
        "sizes": lines("garment,size", ((f"g{at}", size) for at in range(6) for size in label.values())),
        "people": lines("person,height,bust,waist,hips", ((p, *body(size)) for p, size in models.items())),
        "wears": lines("person,garment,size", worn),
    }
    return name, (tables, f"size_system = '{system}'")


def random_charts():
    """Body charts with uneven steps, in ranges that may touch or leave gaps. A model contradicts each."""
    random, rows = np.random.default_rng(0), []
    for at in range(12):
        low = np.array([80, 62, 88]) + random.uniform(-4, 8, 3)
        for size in ("XS", "S", "M", "L", "XL"):
            high = low + random.uniform(2, 7, 3)
            rows.append(
                (f"g{at}", size, *(f"{a:.1f}-{b:.1f}" for a, b in zip(low, high, strict=True)), "body")
            )
            low = high + random.choice([0.1, 2])
    return {
        "garments": lines("garment,category,name", ((f"g{at}", "dress", "Charted") for at in range(12))),
        "sizes": lines("garment,size,bust,waist,hips,basis", rows),
        "people": lines("person,height,bust,waist,hips", [("slim", *body(6))]),
        "wears": lines("person,garment,size", (("slim", f"g{at}", "XL") for at in range(12))),
    }, ""


def boutique():
    """A US shop whose brands number their sizes in several ways."""
    ranges = {
        "home": ("Home", "dress", "", (0, 2, 4, 6, 8, 10)),
        "gap": ("Home", "dress", "", (2, 4, 10)),
        "letters": ("Home", "dress", "", ("XS", "S", "M", "L", "XL")),
        "jeans": ("Home", "pants", "", range(24, 33)),
        "named": ("Roma", "dress", "", ("IT 38", "IT 40", "IT 42", "IT 44")),
        "bare": ("Roma", "dress", "", (38, 40, 42, 44)),
        "mapped": ("Paris", "dress", "", (36, 38, 40, 42)),
        "unclear": ("Nowhere", "dress", "", (38, 40, 42, 44)),
        "codes": ("Atelier", "dress", "", (1, 2, 3, 4)),
        "unsized": ("Home", "dress", "", ()),
        "mens": ("Home", "dress", "men", ("S", "M", "L")),
    }
    garments = ((key, key, *row[:3]) for key, row in ranges.items())
    return {
        "garments": lines("garment,name,brand,category,audience", garments),
        "sizes": lines(
            "garment,size,sku",
            ((key, size, f"{key}-{size}") for key, row in ranges.items() for size in row[3]),
        ),
        "people": lines("person,height", [("unmeasured", 175)]),
        "wears": lines("person,garment,size", [("unmeasured", "home", 4), ("unmeasured", "codes", 1)]),
    }, "size_system = 'us'\n[sources.boutique.size_systems]\nParis = 'fr'"


def garment_charts():
    """Two skirts with the same measurements, one of which stretches, and labels that are in no system."""
    rows = [(key, f"T{at}", 66 + 6 * at, 93 + 6 * at) for key in ("woven", "stretch") for at in range(5)]
    return {
        "garments": [
            "garment,category,name",
            "woven,skirt,Linen skirt",
            "stretch,skirt,Stretch jersey skirt",
        ],
        "sizes": lines("garment,size,waist,hips", rows),
    }, ""


def customers(with_verdicts):
    """A shop whose own code is five times the UK size. `tight` runs a size small, and `roomy` one large."""
    random, name = np.random.default_rng(1), "reviewed" if with_verdicts else "kept"
    runs = {"tight": -2, "roomy": 2} | {f"g{at}": 0 for at in range(4)}
    rows = []
    for at in range(300):
        position = 8 if at < 2 else random.uniform(6, 20)
        habit = 4 if at == 0 else random.normal(0, 0.6)  # the first customer wears everything two sizes up
        for garment in list(runs) if at == 0 else random.choice(list(runs), 3, replace=False):
            code = 10 * round((position + habit - runs[garment] + random.normal(0, 0.4)) / 2)
            verdict = {-2: "small", 2: "large"}.get(runs[garment]) if random.random() < 0.5 else None
            verdict = "large" if garment == "g1" and position < 11 else verdict
            fit = (verdict or "fit") if with_verdicts and at else ""
            rows.append((f"{name}{at}", garment, "dress", code, fit, "", *body(position)))
    rows.append((f"{name}_returner", "g0", "dress", 60, "", "too_small", *body(12)))
    header = "person,garment,category,size,fit,return_reason,height,bust,waist,hips"
    return name, ({"purchases": lines(header, rows)}, "size_system = 'own'")


SHOPS = dict([*map(relabelled, SYSTEMS), customers(True), customers(False)])
SHOPS |= {"charts": random_charts(), "boutique": boutique(), "measured": garment_charts()}
