"""Finding a page's models, and their photos. A card is an element that holds one model's note."""

from crawlers.parsing.model_notes import ModelNote, all_model_notes, merge_notes
from crawlers.parsing.pages.document import Document, Element, text_of
from crawlers.parsing.pages.pictures import pictures_in
from crawlers.parsing.pages.product import Picture
from crawlers.parsing.vocabulary import Vocabulary

_MAX_CARD_CHARACTERS = 400  # a longer block holds more than one model's note
_CARD_DEPTH = 3  # levels from a photo up to its card


def find_wearers(
    document: Document, cards: list[Element], texts: list[str], vocabulary: Vocabulary, *, certain: bool
) -> tuple[list[ModelNote], list[Picture]]:
    """The models in `cards`, in `texts` and in the rest of the page. The cards that are read are emptied.

    With `certain`, a selector has said that each card is a model's, so its text need not.
    """
    notes: list[ModelNote] = []
    pictures: list[Picture] = []

    def take(card: Element, text: str, *, is_model_card: bool) -> bool:
        found = merge_notes(all_model_notes(f"Model: {text}", vocabulary)) if is_model_card else []
        found = found or merge_notes(all_model_notes(text, vocabulary))
        if len(found) != 1:
            return False
        notes.extend(found)
        for picture in pictures_in(document, [card]):
            picture.worn, picture.model = True, found[0]
            pictures.append(picture)
        card.clear(keep_tail=True)
        return True

    for card in cards:  # in document order, so one that holds several models gives way to those within it
        if (text := text_of(card)) and (certain or len(text) <= _MAX_CARD_CHARACTERS):
            classes = card.get("class", "").lower()
            take(card, text, is_model_card=certain or ("model" in classes and "height" in text.lower()))
    for image in [] if certain else list(document.root.iter("img")):
        if (card := _card_around(image)) is not None:
            take(card, text_of(card), is_model_card=False)
    rest = (note for text in [*texts, text_of(document.root)] for note in all_model_notes(text, vocabulary))
    models = merge_notes([*notes, *rest])
    for picture in pictures:
        picture.model = next((m for m in models if picture.model and picture.model.is_part_of(m)), None)
    return models, pictures


def _card_around(image: Element) -> Element | None:
    """The nearest block that has some text and no other photo, if it is small."""
    for _, block in zip(range(_CARD_DEPTH), image.iterancestors(), strict=False):
        others = block.iter("img", "h1")
        if next(others) is not image or next(others, None) is not None:
            return None
        if text := text_of(block):
            return block if len(text) <= _MAX_CARD_CHARACTERS else None
    return None
