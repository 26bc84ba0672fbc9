"""A product's photos: which they are, what they show, and who wears it in them."""

import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import unquote

from crawlers.parsing.model_notes import ModelNote, read_model_notes
from crawlers.parsing.pages.addresses import photo_key
from crawlers.parsing.pages.document import Document, Element
from crawlers.parsing.pages.product import Picture, Product
from warehouse.records import View

MAX_PICTURES = 100  # of one product; past this, a selector has caught the whole page
_MIN_WIDTH = 60  # in pixels; an image that states less is an icon or a swatch
_SOURCES = ("data-zoom-image", "data-zoom", "data-large_image", "data-src", "data-original", "data-lazy-src")
# "logo.png", "size-chart.jpg", "arrow.svg"
_NOT_A_PHOTO = re.compile(
    r"\.(?:svg|gif)(?:\?|$)|\b(?:logo|icons?|sprite|placeholder|swatch|size-?(?:chart|guide))\b", re.I
)
# These three match the words of a caption or a file name: " model2 ", " worn by ", " flat lay ".
_WORN = re.compile(r" (?:model\d*|modell?ed|worn|wears?|wearing|on (?:figure|body)) ")
_ON_SOMEONE = re.compile(r" (?:wears|wearing|worn by|on (?:the |our )?model)\b")
_UNWORN = re.compile(
    r" (?:flat ?lay|flat|ghost|pack ?shot|still life|cut ?out|product only|hanger|mannequin|detail) "
)
_VIEWS: dict[str, View] = {"front": "front", "back": "back", "rear": "back", "side": "side"}
# "a.jpg 800w"
_SRCSET = re.compile(r"([^\s,]\S{0,2000})\s+(\d{1,5})[wx.]")
_WORD = re.compile(r"[^\W_]+")


def pictures_in(document: Document, blocks: Iterable[Element | str]) -> list[Picture]:
    """The photos in some elements, each at the largest size offered, or at some addresses."""
    pictures = []
    for block in blocks:
        if isinstance(block, str):
            found = [(block, "")]
        else:
            found = [(_source(img), img.get("alt") or img.get("title") or "") for img in block.iter("img")]
        for reference, caption in found:
            if (url := document.link(reference)) and not _NOT_A_PHOTO.search(url.rpartition("/")[2]):
                pictures.append(Picture(url, caption))
    return pictures


def pictures_outside_gallery(document: Document, known: list[Picture]) -> list[Picture]:
    """Images anywhere on the page that say they are worn, or that give a known photo its caption."""
    bare = {photo_key(picture.url) for picture in known if not picture.caption}
    captioned = (image for image in document.root.iter("img") if image.get("alt"))
    found = pictures_in(
        document, (image for image in captioned if bare or _ON_SOMEONE.search(image.get("alt")))
    )
    return [each for each in found if photo_key(each.url) in bare or _ON_SOMEONE.search(each.caption)]


def merge_pictures(pictures: Iterable[Picture]) -> list[Picture]:
    """One picture for each photo, at the address given first, with every copy's caption and model."""
    merged: dict[str, Picture] = {}
    for picture in pictures:
        first = merged.setdefault(photo_key(picture.url), picture)
        if first is not picture:
            first.caption = first.caption or picture.caption
            first.worn, first.model = first.worn or picture.worn, first.model or picture.model
    return list(merged.values())[:MAX_PICTURES]


def describe_pictures(product: Product) -> None:
    """Fill in each picture's colour, view and model from its caption and its file's name."""
    title = _words(product.name or "")
    colours = sorted(filter(None, product.colourways()), key=len, reverse=True)
    for picture in product.pictures:
        file = unquote(picture.url.partition("?")[0].rpartition("/")[2].rpartition(".")[0])
        whole = _words(f"{picture.caption} {file}")
        if picture.colour is None:
            picture.colour = next((colour for colour in colours if _words(colour) in whole), None)
        # The Ava Open Back Dress is neither worn by Ava nor seen from behind.
        said = whole.replace(title, " ").replace(title, " ") if title.strip() else whole
        picture.view = next((_VIEWS[word] for word in reversed(said.split()) if word in _VIEWS), None)
        if _UNWORN.search(said) and not _WORN.search(said):
            picture.worn, picture.model = False, None
        elif not picture.model:
            picture.model = _named_model(picture.caption, said, title, product.models)
            picture.worn = picture.worn or bool(picture.model or _WORN.search(said))
            if picture.worn and not picture.model and len(product.models) == 1:
                picture.model = product.models[0]


def _named_model(caption: str, said: str, title: str, models: list[ModelNote]) -> ModelNote | None:
    names = [(model, _words(model.name)) for model in models if model.name]
    named = [model for model, name in names if name in said and (name not in title or _WORN.search(said))]
    named = named or [model for model, name in names if f" {name.split()[0]} " in said and _WORN.search(said)]
    if not named and any(map(str.isdigit, caption)):
        named = [model for note in read_model_notes(caption) for model in models if note.is_part_of(model)]
    return named[0] if len(named) == 1 else None


def _source(image: Element) -> str:
    attributes = dict(image.items())
    if attributes.get("width", "").isdecimal() and int(attributes["width"][:9]) < _MIN_WIDTH:
        return ""
    if widths := _SRCSET.findall(attributes.get("data-srcset") or attributes.get("srcset") or ""):
        return max(widths, key=lambda option: int(option[1]))[0]
    for name in _SOURCES:
        if "/" in attributes.get(name, ""):
            return attributes[name].replace("{width}", "1080")
    return attributes.get("src", "")


@lru_cache(maxsize=1024)
def _words(text: str) -> str:
    """Lower-case words with a space at each end, so that `in` finds only whole ones."""
    return f" {' '.join(_WORD.findall(text.casefold()))} "
