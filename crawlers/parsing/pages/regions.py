"""Finding the parts of a page by the names that shops give them, for what has no markup or selector."""

import re
from collections import defaultdict
from functools import lru_cache

from lxml import etree

from crawlers.parsing.pages.document import Element

# An element takes the first role that its tag, class, id or label suggests.
_ROLES = {
    "crumbs": r"bread-?crumb",
    "elsewhere": r"^(?:nav|footer) |related|recommend|up-?sell|cross-?sell|recently|also-?(?:like|bought)|"
    r"you-?may|(?:complete|shop)-?the-?look|(?<!p)review|testimonial|comments|newsletter|cookie|"
    r"mini-?cart|mega-?menu",
    "ignored": r"^(?:del|s|strike) |(?:old|was|compare|original|rrp)[\w-]{0,30}price|"
    r"price[\w-]{0,30}(?:old|was|compare|instal|saving|per-?unit)|klarna|afterpay|clearpay|shipping-price|unit-price",
    "model": r"^figure |model",
    "gallery": r"gallery|product-*(?:image|photo|media|picture|slide)|main-*(?:image|photo)|"
    r"\b(?:photos|images)\b",
    "description": r"description",
    "price": r"price|\b(?:preis|prix|precio|prezzo|prijs|preco)\b",
    "basket": r"add-*to-*(?:cart|bag|basket)|cart/add",
}
_PATTERNS = {role: re.compile(pattern) for role, pattern in _ROLES.items()}
# Names that mention a role without having it: "has-reviews", "size-recommendation".
_STATE = re.compile(r"(?<![a-z])(?:has|with|no|without|show|hide)-[\w-]+|size-*recommend\w*")
_MAX_NAME_CHARACTERS = 300
_NAMED = etree.XPath("body/descendant::*[@*]")
_TAGS_WITH_A_ROLE = ("nav", "footer", "figure", "del", "s", "strike")

Regions = dict[str, list[Element]]


def find_regions(root: Element) -> Regions:
    """The page's elements by role. Navigation, reviews and other products are cut out of the tree."""
    regions: Regions = defaultdict(list)
    title = root.find(".//h1")
    holds_title = set() if title is None else {title, *title.iterancestors()}
    for element in dict.fromkeys([*root.iter(*_TAGS_WITH_A_ROLE), *_NAMED(root)]):
        get = element.get
        role = _role(element.tag, get("class"), get("id"), get("name") or get("aria-label") or get("action"))
        if role and element not in holds_title:
            regions[role].append(element)
    cut = set(regions["elsewhere"])
    for role in regions.keys() - {"crumbs", "elsewhere"}:
        barred = cut.union(regions["ignored"]) if role == "price" else cut
        regions[role] = [element for element in regions[role] if barred.isdisjoint(element.iterancestors())]
    crumbs = set(regions["crumbs"])
    outer_crumbs = [each for each in regions["crumbs"] if crumbs.isdisjoint(each.iterancestors())]
    # A size guide's dialog is often put in the footer, so that it covers the page.
    regions["footer"] = [each for each in regions["elsewhere"] if each.tag == "footer"]
    for element in [*regions["elsewhere"], *outer_crumbs]:
        _detach(element)
    return regions


def _detach(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        gap = etree.Element("br")
        gap.tail, element.tail = element.tail, None
        parent.replace(element, gap)


@lru_cache(maxsize=8192)
def _role(*names: str | None) -> str | None:
    text = " ".join(name or "" for name in names).lower().replace("_", "-")[:_MAX_NAME_CHARACTERS]
    text = _STATE.sub("", text)
    return next((role for role, pattern in _PATTERNS.items() if pattern.search(text)), None)
