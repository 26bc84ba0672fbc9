"""Reading sizes and their stock from the control with which a shopper picks one.

Shops build it from a select, radio buttons, buttons, links or plain blocks, under any class names. So it is
found by its contents: a group of neighbouring choices whose labels are sizes. Letter sizes speak for
themselves. Numbers may be quantities or pages, so they need a label or an attribute that says "size".
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice, takewhile

from crawlers.parsing.options import variant_in
from crawlers.parsing.pages.document import Element, text_of
from crawlers.parsing.pages.offers import read_availability
from crawlers.parsing.pages.product import Variant
from crawlers.parsing.vocabulary import Vocabulary

_CLICKABLE = {"option", "label", "button", "a", "li", "input"}
_LABEL_HOLDERS = (*_CLICKABLE, "span", "div", "p", "b", "strong")
_MAX_TEXT_CHARACTERS = 80  # of a choice or of a picker's heading
_MAX_CHOICES = 2000  # on a page
_CHOICE_DEPTH = 3  # levels from a label up to the element that is clicked
_GROUP_DEPTH = 4  # levels from there up to the picker, and again from the picker to its heading
# "(only 2 left)"
_REMARK = re.compile(r"\([^()\d]{4,}\)|\([^()]*\b(?:left|stock)\b[^()]*\)|\bonly \d.*", re.I)
# Attributes in which "size" is a matter of layout: "font-size", "size-4".
_STYLING = re.compile(r"(?:font|text|icon|btn|button)[-_]*size|\bsize-(?:[\d\[]|full|fit|auto)|\bsizes=")
_ANOTHER_CONTROL = re.compile(  # "quantity", "filter by size", "size guide"
    r"qty|quantity|pagina|pager|per.?page|rating|filter|facet|refine|compar|shoe|inseam|\bcup|convert"
    r"|size.?(?:guide|chart|table)|by size|navigation|\b(?:header|aside)\b"
)
# In a class name. Tailwind's "disabled:opacity-50" is on every choice, so names with a colon are skipped.
_SOLD_OUT_CLASS = re.compile(
    r"(?<!not-)(?:disabled|sold-*out|out-*of-*stock|no-*stock|\boos\b|un-*available|not-*available|unselectable"
    r"|crossed|line-through)"
)
# Some themes mark the sizes that are in stock instead, as Shopware's "is-combinable" does.
_IN_STOCK_CLASS = re.compile(r"(?<!\S)(?:is-)?(?:combinable|available|in-?stock)(?!\S)")
_STOCK_ATTRIBUTE = re.compile(r"data-.*(?:stock|availab|inventory|qty|quantity|selectable)")  # data-in-stock


def read_picker(blocks: list[Element], vocabulary: Vocabulary, *, certain: bool) -> list[Variant]:
    """The sizes in the first picker in `blocks`. With `certain`, a user's selector says they are pickers."""
    choices = dict(islice(_choices(blocks, vocabulary), _MAX_CHOICES))
    if certain:
        return _with_stock(choices, None, vocabulary)
    labels_under: dict[Element, set[str | None]] = defaultdict(set)
    for choice, variant in choices.items():
        for ancestor in islice(choice.iterancestors(), _GROUP_DEPTH):
            labels_under[ancestor].add(variant.size)
    groups: dict[Element, dict[Element, Variant]] = defaultdict(dict)
    for choice, variant in choices.items():
        ancestors = islice(choice.iterancestors(), _GROUP_DEPTH)
        groups[next((each for each in ancestors if len(labels_under[each]) > 1), choice)][choice] = variant
    # A lone label is usually the display of the selected size, and a list above the title is usually a menu.
    above_title = set(takewhile(lambda each: each.tag != "h1", blocks[0].iter())) if len(groups) > 1 else ()
    for group, members in sorted(
        groups.items(), key=lambda item: (len(item[1]) == 1, item[0] in above_title)
    ):
        first = next(iter(members))
        if _is_picker(group if len(members) > 1 else first, members, vocabulary):
            return _with_stock(members, group if len(members) > 1 else first.getparent(), vocabulary)
    return []


def _choices(blocks: list[Element], vocabulary: Vocabulary) -> Iterator[tuple[Element, Variant]]:
    """Each element that stands for one size, with its first label."""
    seen = set()
    for element in (each for block in blocks for each in block.iter(*_LABEL_HOLDERS)):
        text = (element.text or "").strip() or (len(element) and (element[-1].tail or "").strip())
        if element.tag == "input" and element.get("type") == "radio":
            text = None if _label_of(element) is not None else element.get("value")
        text = text or (not len(element) and element.get("data-size"))
        if text and len(text) <= _MAX_TEXT_CHARACTERS and (variant := _read_label(text, vocabulary)).size:
            near = [element, *islice(element.iterancestors(), _CHOICE_DEPTH)]
            labels = (each for each in near if each.tag == "label")
            choice = next(chain(labels, filter(_is_clickable, near)), element)
            in_a_chart = (
                choice is element and not _is_clickable(choice) and near[1:] and near[1].tag in ("td", "th")
            )
            # Only a select names a colour with the size. Elsewhere it is a text such as "Length: 76 cm".
            if choice not in seen and not in_a_chart and (choice.tag == "option" or not variant.colour):
                seen.add(choice)
                yield choice, variant


@lru_cache(maxsize=8192)
def _read_label(text: str, vocabulary: Vocabulary) -> Variant:
    """The size and colour in a text such as "M / Navy - Sold out"."""
    label = _REMARK.sub("", " ".join(text.split()))
    remark = next(vocabulary.find(label, "stock"), None)
    return variant_in(label[: remark.start if remark else None].strip(" -–—(|:,"), vocabulary)


def _is_clickable(element: Element) -> bool:
    named = {"data-value", "data-size", "onclick"}.intersection(element.keys())
    return element.tag in _CLICKABLE or element.get("role") in ("option", "radio", "button") or bool(named)


def _label_of(radio: Element) -> Element | None:
    near = (radio.getparent(), radio.getnext(), radio.getprevious())
    return next((each for each in near if each is not None and each.tag == "label" and text_of(each)), None)


def _is_picker(group: Element, members: dict[Element, Variant], vocabulary: Vocabulary) -> bool:
    """Whether the nearest attribute or heading that names a control names a size picker."""
    first = next(iter(members))
    clickable = _is_clickable(first)
    if len(members) == 1 and (not clickable or first.tag in ("a", "li")):
        return False
    wrappers = takewhile(
        lambda each: each.find(".//h1") is None, islice(group.iterancestors(), _GROUP_DEPTH - 1)
    )
    levels = list(dict.fromkeys([first, group, *wrappers]))
    for level in [*_radio_of(first), *levels]:
        short = (f"{name}={value}" for name, value in level.items() if len(value) < 200 and name != "href")
        names = _STYLING.sub("", f"{level.tag} {' '.join(short)}".lower())
        heading = _heading_of(level) if level is not first else ""
        for words in (names, heading.lower()):
            if _ANOTHER_CONTROL.search(
                words if words is names else re.sub(r"size.?(guide|chart)", "", words)
            ):
                return False
            found = vocabulary.find(words, "sizes", "measurements")
            named = {sense.meaning for phrase in found for sense in phrase.senses}
            if "size" in words or "size" in named or ("waist" in named and _are_waists(members.values())):
                return True
        if level.tag == "select" and level.get("name") == "id":  # the variants of a cart form: "8 / Green"
            return True
    lettered = sum(bool(re.search("[A-Za-z]", each.size or "")) for each in members.values())
    return clickable and lettered > 1 and 2 * lettered >= len(group)


def _are_waists(variants: Iterable[Variant]) -> bool:
    """Whether the sizes are those of jeans, in inches."""
    return all(re.fullmatch(r"[2-4]\d", each.size or "") for each in variants)


def _heading_of(element: Element) -> str:
    """A short text just before an element, or its own first child's, such as a legend or a placeholder."""
    near = (element.getprevious(), element[0] if len(element) else None)
    texts = (text_of(each) for each in near if each is not None and len(each) < 5)
    return " ".join(text for text in texts if len(text) <= _MAX_TEXT_CHARACTERS)


def _radio_of(choice: Element) -> list[Element]:
    """The input that a label stands for, if it is inside the label or beside it."""
    near = [*choice.iter("input"), choice.getprevious(), choice.getnext()] if choice.tag == "label" else []
    inputs = [each for each in near if each is not None and each.tag == "input"]
    return [each for each in inputs if choice.get("for") in (None, each.get("id"))][:1]


def _with_stock(
    members: dict[Element, Variant], group: Element | None, vocabulary: Vocabulary
) -> list[Variant]:
    # Some themes hide the words "sold out" in every choice, and reveal them with a class.
    said = {choice: read_availability(text_of(choice), vocabulary) is False for choice in members}
    is_boilerplate = all(said.values()) and len(members) > 1 and all(len(choice) for choice in members)
    offered = {choice for choice in members if _IN_STOCK_CLASS.search(choice.get("class", ""))}
    variants: dict[tuple[str | None, ...], Variant] = {}
    for choice, variant in members.items():
        wrappers = [] if group is None else list(islice(choice.iterancestors(), _GROUP_DEPTH))
        parts = [*choice.iter(), *_radio_of(choice), *wrappers[: wrappers.index(group) if wrappers else 0]]
        marked = any(_is_marked_sold_out(part, vocabulary) for part in parts if part.tag != "svg")
        marked = marked or (bool(offered) and choice not in offered)
        in_stock = not (marked or (said[choice] and not is_boilerplate))
        sku = next(filter(None, (part.get("data-sku") for part in parts)), None)
        key = variant.colour, variant.size, variant.length
        if key not in variants or not in_stock:
            variants[key] = replace(variant, in_stock=in_stock, sku=sku)
    return list(variants.values())


def _is_marked_sold_out(element: Element, vocabulary: Vocabulary) -> bool:
    classes = " ".join(name for name in element.get("class", "").lower().split() if ":" not in name)
    if _SOLD_OUT_CLASS.search(classes.replace("_", "-")) and "hidden" not in classes:
        return True
    for name, value in element.items():
        flag = value.strip().lower()
        if name in ("disabled", "aria-disabled", "data-disabled") or re.search("sold.?out|out.?of", name):
            sold_out = flag not in ("false", "0")
        elif _STOCK_ATTRIBUTE.match(name) and not re.search("low|limited|store|message|text", name):
            sold_out = flag in ("false", "0", "no") or read_availability(value, vocabulary) is False
        else:
            sold_out = name in ("aria-label", "title") and read_availability(value, vocabulary) is False
        if sold_out:
            return True
    return False
