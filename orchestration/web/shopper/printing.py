"""Advice in the terminal."""

import json

import click

from orchestration.cli.output import plain_text, print_table
from orchestration.web.shopper.advice import Advice

_COLUMNS = ("name", "colour", "size", "score", "url", "note")


def print_advice(advice: Advice) -> None:
    label = " (synthetic data)" if advice.synthetic else ""
    click.secho(f"{advice.title} for {advice.shopper}{label}", bold=True)
    if advice.shopper.uncertainty:
        click.echo("Figures with ± are estimated from the photo, and it is one standard deviation.")
    rows = [row | {"score": round(row["score"], 3), "note": advice.note_on(row)} for row in advice.garments]
    columns = [column for column in _COLUMNS if any(row[column] not in (None, "") for row in rows)]
    if rows:
        print_table(columns, ([row[column] for column in columns] for row in rows))
    else:
        click.echo('Nothing is on offer: all are inactive, sold out, or from a source with role = "train".')
    for title, attributes in (("Suits", advice.suitable), ("Suits less", advice.unsuitable)):
        if attributes:
            click.echo(f"{title}: {plain_text(', '.join(attributes))}")
    if advice.warning:
        click.echo(f"{click.style('Warning:', fg='yellow')} {advice.warning}")


def print_advice_as_json(advice: Advice) -> None:
    body = {f"{name}_cm": cm for name, cm in advice.shopper.cm.items()}
    body |= {f"{name}_sd_cm": sd for name, sd in advice.shopper.uncertainty.items()}
    answer = {
        "body": body,
        "category": advice.category,
        "recommendations": advice.garments,
        "suitable": advice.suitable,
        "unsuitable": advice.unsuitable,
        "warning": advice.warning,
        "synthetic": advice.synthetic,
    }
    click.echo(json.dumps(answer, indent=2))
