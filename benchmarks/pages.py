"""How often each field of a real clothing shop's page is read correctly.

Run `python -m benchmarks.pages`, with DRESSFORM_TEST_DATA naming a folder that has `clothing-pages/`.
"""

import gzip
import json
import math
import os
from pathlib import Path
from typing import Any

from crawlers.parsing.pages.document import Document
from crawlers.parsing.pages.product import Product, Rules, any_in_stock, price_of, stock_by_size
from crawlers.parsing.pages.reader import read_page

TOLERANCE_CM = 0.5  # the answers round inches to centimetres


def score(folder: Path) -> dict[str, dict[str, bool]]:
    """For each field, whether each page that has an answer for it was read correctly."""
    scores: dict[str, dict[str, bool]] = {}
    for name, answers in json.loads((folder / "expected.json").read_text()).items():
        product = read_page(Document(gzip.decompress((folder / name).read_bytes()), ""), Rules())
        for field, is_right in _compared(product, answers).items():
            if answers[field] is not None:
                scores.setdefault(field, {})[name] = is_right
    return scores


def _compared(product: Product, answers: dict[str, Any]) -> dict[str, bool]:
    chart, model = answers["size_chart"] or {}, answers["model"] or {}
    rows = [(product.chart_rows.get(cell.size, cell.size), cell) for cell in product.chart]
    charted = {cell.dimension: cell.min_cm for row, cell in rows if row == chart.get("size")}
    return {
        "price": price_of(product.variants)[0] == answers["price"],
        "currency": price_of(product.variants)[1] == answers["currency"],
        "category": product.category == answers["category"],
        "audience": product.audience == answers["audience"],
        "in_stock": any_in_stock(product.variants) == answers["in_stock"],
        "sizes": set(stock_by_size(product.variants)) == set(answers["sizes"] or ()),
        "size_chart": _has(charted, chart.get("cm", {})) and chart.get("must_not_have") not in dict(rows),
        # Models of menswear are dropped on purpose, so there the right answer is none.
        "model": any(_has(each.stated(), model) for each in product.models) != (answers["audience"] == "men"),
    }


def _has(found: dict[Any, Any], expected: dict[str, float]) -> bool:
    return all(math.isclose(found.get(key) or 0, cm, abs_tol=TOLERANCE_CM) for key, cm in expected.items())


def main() -> None:
    print("| Field | Right | Pages that state it | Wrong on |\n| --- | --- | --- | --- |")
    for field, pages in score(Path(os.environ["DRESSFORM_TEST_DATA"]) / "clothing-pages").items():
        wrong = ", ".join(name.removesuffix(".html.gz") for name, is_right in pages.items() if not is_right)
        print(f"| {field} | {sum(pages.values())} | {len(pages)} | {wrong} |")


if __name__ == "__main__":
    main()
