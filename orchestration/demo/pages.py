"""The demo site's pages, in the markup that ordinary shops and fan sites use."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from orchestration.demo.people import slug
from orchestration.demo.server import ORIGIN
from orchestration.demo.shop import SIZES, Style
from orchestration.demo.truth import Site

SECTIONS = {"dress": "Dresses", "top": "Tops"}
LISTS = ("best-dressed", "style-icons", "red-carpet")
_NAMES_A_PAGE = 50
_SEARCH_WORDS = {"outerwear": "jacket"}


def pages(site: Site) -> Iterator[tuple[str, str]]:
    """Each page's path and text."""
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(origin=ORIGIN, sections=SECTIONS, lists=LISTS)

    def render(template: str, **values: Any) -> str:
        return templates.get_template(template).render(values)

    yield "/shop.css", render("shop.css")
    robots = f"# A synthetic site.\nUser-agent: *\nDisallow: /cart\nSitemap: {ORIGIN}/sitemap.xml\n"
    yield "/robots.txt", robots
    sitemaps = {category: f"/sitemap-{slug(section)}.xml" for category, section in SECTIONS.items()}
    yield "/sitemap.xml", render("sitemap.xml", root="sitemapindex", entry="sitemap", paths=sitemaps.values())
    yield "/", render("listing.html", title="New in", styles=[s for s in site.styles if s.photographed][::3])
    for category, section in SECTIONS.items():
        styles = [style for style in site.styles if style.cut.category == category]
        paths = [style.path for style in styles]
        yield sitemaps[category], render("sitemap.xml", root="urlset", entry="url", paths=paths)
        yield f"/{slug(section)}/", render("listing.html", title=section, styles=styles)
    for style in site.styles:
        yield f"{style.path}/", render("product.html", title=style.name, style=style, markup=_markup(style))

    for turn, name in enumerate(LISTS):
        # Each list leaves out a third, so everybody is on two of them.
        listed = [star for place, star in enumerate(site.celebrities) if place % len(LISTS) != turn]
        starts = range(0, len(listed), _NAMES_A_PAGE)
        paths = [f"/lists/{name}/" + (f"{page + 1}/" if page else "") for page in range(len(starts))]
        for start, path, following in zip(starts, paths, [*paths[1:], None], strict=True):
            shown = listed[start : start + _NAMES_A_PAGE]
            title = name.replace("-", " ").capitalize()
            yield path, render("list.html", title=title, celebrities=shown, start=start, following=following)
    for celebrity in site.celebrities:
        yield celebrity.path, render("profile.html", title=celebrity.person.name, celebrity=celebrity)


def search_index(site: Site) -> str:
    """The outfit photos, as the image search describes them."""
    credit = {"LicenseShortName": {"value": "CC0"}, "Artist": {"value": "Dressform demo (synthetic)"}}
    return json.dumps(
        [
            {
                "title": f"File:{celebrity.person.name} "
                f"{_SEARCH_WORDS.get(outfit.category, outfit.category)} {number} (synthetic).jpg",
                "imageinfo": [
                    dict.fromkeys(("url", "thumburl"), ORIGIN + path)
                    | {"mime": "image/jpeg", "extmetadata": credit}
                ],
            }
            for celebrity in site.celebrities
            for outfit in celebrity.outfits
            for number, path in enumerate(
                [outfit.path, outfit.copied_path] if outfit.copy else [outfit.path], 1
            )
        ]
    )


def _markup(style: Style) -> dict[str, Any]:
    """A schema.org ProductGroup with a variant for each colour and size."""
    return {
        "@context": "https://schema.org",
        "@type": "ProductGroup",
        "name": style.name,
        "productGroupID": slug(style.name),
        "brand": {"@type": "Brand", "name": style.brand},
        "category": SECTIONS[style.cut.category],
        "description": style.description,
        "hasVariant": [
            {
                "@type": "Product",
                "sku": style.sku(colour, size),
                "color": colour,
                "size": size,
                "image": [ORIGIN + style.picture(colour, view) for view in ("front", "back")],
                "offers": {
                    "@type": "Offer",
                    "price": style.price,
                    "priceCurrency": "AUD",
                    "availability": "https://schema.org/"
                    + ("OutOfStock" if (colour, size) in style.sold_out else "InStock"),
                },
            }
            for colour in style.colours
            for size in SIZES
        ],
    }
