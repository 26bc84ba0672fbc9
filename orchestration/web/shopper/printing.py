"""Advice in the terminal."""

import json

import click

from orchestration.cli.output import plain_text, print_table
from orchestration.web.shopper import wording
from orchestration.web.shopper.advice import Advice
from warehouse.asking import Row
from warehouse.categories import HEADINGS

_COLUMNS = ("name", "colour", "size", "confidence", "sku", "score", "url", "note")


def print_advice(advice: Advice) -> None:
    label = " (synthetic data)" if advice.synthetic else ""
    click.secho(f"{HEADINGS[advice.category]} for {wording.body_in_words(advice)}{label}", bold=True)
    for notice in wording.notices(advice):
        click.secho(plain_text(notice), fg="yellow")
    if note := wording.estimate_note(advice):
        click.echo(note)
    if rows := [_row(garment) for garment in advice.garments]:
        columns = [column for column in _COLUMNS if any(row[column] not in (None, "") for row in rows)]
        print_table(columns, ([row[column] for column in columns] for row in rows))
    for title, attributes in (("Suits", advice.suitable), ("Suits less", advice.unsuitable)):
        if attributes:
            click.echo(f"{title}: {plain_text(', '.join(attributes))}")


def print_advice_as_json(advice: Advice) -> None:
    answer = {
        "body": {name: value for name, value in advice.body.items() if name.endswith("_cm") and value},
        "most_useful": advice.body["most_useful"],
        "category": advice.category,
        "recommendations": advice.garments,
        "suitable": advice.suitable,
        "unsuitable": advice.unsuitable,
        "warning": advice.warning,
        "notices": wording.notices(advice),
        "synthetic": advice.synthetic,
    }
    click.echo(json.dumps(answer, indent=2))


def _row(garment: Row) -> Row:
    size, confidence, score = wording.size_choice(garment), garment["confidence"], garment["score"]
    return garment | {
        "name": garment["name"] or garment["source_key"],
        "size": size,
        "confidence": f"{confidence:.0%}" if size and confidence is not None else None,
        "sku": size and garment["sku"],
        "score": score and round(score, 3),
        "note": wording.why_no_size(garment),
    }
