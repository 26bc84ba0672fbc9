"""Placing size labels on the standard chart."""

from statistics import fmean

from crawlers.parsing.sizes import ONE_SIZE, SizeLabel, read_size
from models.sizing.standards import (
    OFFSETS,
    ONE_SIZE_SPAN,
    Span,
    letter_span,
    number_span,
    plus_span,
    standard_girths,
)


def label_span(label: SizeLabel, system: str | None) -> tuple[str, Span | None]:
    """The kind of a label, and the positions that it covers, if they are known.

    `system` is that of a label which names none. A number wins over a letter, as in `L/12`.
    """
    if label.name == ONE_SIZE:
        return "one size", ONE_SIZE_SPAN
    system = "waist" if label.is_waist else label.system or system
    if system == "own":
        return "own numbers" if label.numbers else "own letters", None
    if label.numbers and system and (span := number_span(label.numbers, system)):
        return "waist" if system == "waist" else "numbers", span
    if label.letters:
        return "letters", letter_span(label.letters, system)
    return ("letters", plus_span(label.plus)) if label.plus else ("unknown", None)


def usual_girths(text: str, system: str | None = None) -> tuple[float, ...] | None:
    """The bust, waist and hips in cm in the middle of a size such as `US 8`; None if it could be any size."""
    kind, span = label_span(read_size(text), system)
    return tuple(standard_girths(fmean(span)).tolist()) if span and kind != "one size" else None


def standard_spellings() -> list[str]:
    """The ways to write a usual size that the macros accept, in upper case and without spaces."""
    letters = [f"{'X' * extra}{letter}" for extra in range(7) for letter in "SL"] + ["M"]
    letters += [f"{extra}X{letter}" for extra in range(2, 7) for letter in "SL"]
    letters += [f"{extra}{word}" for extra in ("", "X", "XX", "EXTRA") for word in ("SMALL", "LARGE")]
    letters += ["MEDIUM", "XS/S", "S/M", "M/L", "L/XL", "XL/XXL", *(f"{extra}X" for extra in range(7))]
    numbers = ["000", "00", *map(str, range(73))]
    sizes = [*letters, *numbers, *(f"{low}/{low + 2}" for low in range(0, 70, 2))]
    with_system = [f"{system.upper()}{size}" for system in OFFSETS for size in sizes]
    with_system += [f"{number}{system.upper()}" for system in OFFSETS for number in numbers]
    return [
        *letters,
        *with_system,
        *(f"US{number}W" for number in numbers),
        *(f"W{size}" for size in numbers),
    ]
