"""The demo shop's synthetic customers, and the hidden rules for what they buy, say and send back."""

import csv
import io
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import count
from math import log
from random import Random

from orchestration.demo.people import Person, draw_people
from orchestration.demo.shop import SIZES, Style, suitability

RUNS_CM = {3: -5, 8: 5}
"""The hidden rule for fit: of every ten styles, one is cut a size smaller than its chart, and one larger."""
TASTE_NOISE = 0.8  # scale of the Gumbel noise on a style's count of favoured features
_SPREAD_CM = 4  # of customers' girths around their build's; a little more than the models'
_MISJUDGED_CM = 2  # standard deviation of her own idea of her girths, when she picks a size
_TOLERATED_CM = 4.5  # she returns a size that is further than this from her girths
_NOTICES = 0.7  # the chance that she says so, when a style runs small or large
_STRAY_VERDICT = 0.05  # the chance of each of small and large, whatever the style
_FIRST_DAY = date(2025, 1, 6)


@dataclass(frozen=True)
class Order:
    customer: Person  # her name is her customer number
    style: Style
    colour: str
    size: str
    day: date
    fit: str | None  # None where she left no review
    rating: int | None
    return_reason: str | None


def runs_cm(styles: list[Style]) -> dict[str, int]:
    """By style name, how much larger than its chart each is cut."""
    return {style.name: RUNS_CM.get(index % 10, 0) for index, style in enumerate(styles)}


def draw_orders(customers: int, styles: list[Style], random: Random) -> list[Order]:
    """One to seven orders for each customer, of the styles that her build favours, with noise."""
    runs, orders = runs_cm(styles), []
    for customer in draw_people(customers, _SPREAD_CM, (f"synthetic-{n:04}" for n in count(1)), random):
        appeal = [
            suitability(customer.build, each.cut) - TASTE_NOISE * log(random.expovariate(1))
            for each in styles
        ]
        favourites = sorted(range(len(styles)), key=appeal.__getitem__, reverse=True)[: random.randint(1, 7)]
        orders += [_order(customer, styles[index], runs[styles[index].name], random) for index in favourites]
    return sorted(orders, key=lambda order: order.day)


def orders_csv(orders: list[Order]) -> str:
    """The orders as one flat export. Customers state their height, and each a different part of the rest."""
    rows = []
    for order in orders:
        her, number = order.customer, int(order.customer.name[-4:])
        girths = {"Bust (cm)": her.bust, "Waist (cm)": her.waist, "Hips (cm)": her.hips}
        rows.append(
            {
                "Customer ID": her.name,
                "SKU": order.style.sku(order.colour, order.size),
                "Size": order.size,
                "Order date": order.day,
                "Fit": order.fit,
                "Rating": order.rating,
                "Returned": "yes" if order.return_reason else "no",
                "Return reason": order.return_reason,
                "Height (cm)": her.height,
                "Weight (kg)": her.weight_kg,
                "Bra size": "{}{}".format(*her.bra) if number % 7 else None,
                **{heading: cm if number % 3 else None for heading, cm in girths.items()},
            }
        )
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]) if rows else ["Customer ID", "SKU"], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _order(customer: Person, style: Style, runs: int, random: Random) -> Order:
    # Half of the customers have read the reviews, and allow for how the style runs.
    expected = runs * (random.random() < 0.5) + random.gauss(0, _MISJUDGED_CM)
    size = min(SIZES, key=lambda size: abs(style.spare_cm(customer, size) + expected))
    spare = style.spare_cm(customer, size) + runs
    reason = None if abs(spare) <= _TOLERATED_CM else "Too big" if spare > 0 else "Too small"
    fit = random.choices(
        ("Runs small", "Runs large", "True to size"), (_STRAY_VERDICT, _STRAY_VERDICT, 1 - 2 * _STRAY_VERDICT)
    )[0]
    if runs and random.random() < _NOTICES:
        fit = "Runs large" if runs > 0 else "Runs small"
    stars = 2.5 + suitability(customer.build, style.cut) / 2 - bool(reason) + random.gauss(0, 0.5)
    reviewed = random.random() < 0.7
    return Order(
        customer,
        style,
        random.choice(style.colours),
        size,
        _FIRST_DAY + timedelta(days=random.randrange(365)),
        fit if reviewed else None,
        min(5, max(1, round(stars))) if reviewed else None,
        reason or ("Changed my mind" if random.random() < 0.04 else None),
    )
