import gzip

import pytest

from crawlers.context import PassingError
from crawlers.source import Limits
from tests.crawlers.spiders.sites import markup, photo, product, redirect
from warehouse.errors import UserError


def keys(snapshot):
    return sorted(garment.key for garment in snapshot.garments)


def links(*paths, more=""):
    return "".join(f'<a href="{path}">see</a>' for path in paths) + more


def test_nested_and_gzipped_sitemaps_lead_to_every_product(site, crawl):
    site.stock("a", "b", "c")
    site.routes |= {
        "/robots.txt": f"Sitemap: {site.url}/index.xml",
        "/index.xml": site.sitemap("/inner.xml", "/index.xml", "/plain.txt", kind="sitemapindex"),
        "/inner.xml": site.sitemap("/leaf.xml.gz", kind="sitemapindex"),
        "/leaf.xml.gz": gzip.compress(site.sitemap("/p/a", "/p/b?x=1&y=2", "/about", "/p/hat").encode()),
        "/plain.txt": f"{site.url}/p/c\n",
        "/about": "<h1>About our dresses</h1>",
        "/p/hat": product("hat", category="Hats"),
    }
    snapshot = crawl()
    assert (keys(snapshot), snapshot.complete) == (["/p/a", "/p/b?x=1&y=2", "/p/c"], True)
    assert [(reject.origin, reject.field) for reject in snapshot.rejects] == [
        (f"{site.url}/p/hat", "category")
    ]
    assert not site.asked("/i/hat")


def test_sitemaps_past_the_nesting_limit_are_refused_and_leave_the_listing_incomplete(site, crawl):
    site.stock("a")
    site.routes["/leaf.xml"] = site.routes["/sitemap.xml"]
    site.routes["/sitemap.xml"] = site.sitemap("/leaf.xml", "/deep?1", kind="sitemapindex")
    site.routes["/deep"] = lambda handler: handler.serve(
        site.sitemap(f"{handler.path}1", kind="sitemapindex")
    )
    snapshot = crawl(Limits(sitemap_depth=3))
    assert (keys(snapshot), snapshot.complete) == (["/p/a"], False)
    assert site.asked("/deep") == ["/deep?1", "/deep?11"]
    assert "deeper than the limit of 3" in snapshot.rejects[0].reason


def test_a_truncated_sitemap_hides_no_known_product(site, crawl):
    site.stock("a", "b", "c", "d")
    crawl()
    site.routes["/sitemap.xml"] = site.routes["/sitemap.xml"].partition("/p/c")[0]
    site.routes["/p/d"] = 410
    snapshot = crawl()
    assert (keys(snapshot), snapshot.complete) == (["/p/a", "/p/b", "/p/c"], False)
    assert snapshot.gone == {f"{site.url}/p/d"}


def test_a_sitemap_that_is_down_is_not_replaced_by_a_poorer_way(site, crawl):
    site.stock("a", "b")
    site.routes["/"] = links("/p/a")
    crawl()
    site.routes["/sitemap.xml"] = 500
    with pytest.raises(PassingError, match=r"sitemap\.xml: the server answered 500"):
        crawl()
    site.routes["/sitemap.xml"] = "<h1>Back soon</h1>"
    snapshot = crawl()
    assert (keys(snapshot), snapshot.complete) == (["/p/a", "/p/b"], False)


def test_a_home_page_leads_through_paged_listings(site, crawl):
    site.stock("a", "b", "c", "d")
    site.routes |= {
        "/sitemap.xml": 404,
        "/": product(
            "featured", body=links("/dresses", "/cart", "mailto:a@example.com", "/p/a?utm_source=x")
        ),
        "/dresses": links("/p/a", "/dresses?sort=price", more='<a rel="next" href="?page=2">2</a>'),
        "/dresses?page=2": links("/p/b", "/dresses?page=1", "/dresses?page=3"),
        "/dresses?page=3": links("/p/c", more='<a href="/dresses/more">Next ›</a>'),
        "/dresses/more": links("/p/d"),
    }
    snapshot = crawl()
    assert (keys(snapshot), snapshot.complete, snapshot.rejects) == (
        ["/p/a", "/p/b", "/p/c", "/p/d"],
        True,
        [],
    )
    assert not site.asked("/cart") + site.asked("/dresses?sort")


def test_named_listings_stop_when_a_page_repeats_and_count_a_failed_page(site, crawl):
    site.stock("a", "b", "unlisted")
    site.routes |= {
        "/endless": lambda handler: handler.serve(
            links("/p/a", "/sale", more=f'<a rel=next href="{handler.path}1">')
        ),
        "/broken": links("/p/b", more='<a rel=next href="/broken2">'),
        "/broken2": 500,
        "/sale": links("/p/unlisted"),
    }
    snapshot = crawl(listings=[f"{site.url}/endless?", f"{site.url}/broken"])
    assert (keys(snapshot), snapshot.complete) == (["/p/a", "/p/b"], False)
    assert len(site.asked("/endless")) == 2


def test_shopify_json_gives_colourways_stock_photos_and_models(site, crawl):
    def variant(number, colour, size, available):
        return {"id": number, "option1": size, "option2": colour, "available": available, "price": "89.00"}

    dress = {
        "handle": "wrap",
        "title": "Wrap Midi",
        "vendor": "Toile",
        "product_type": "Dresses",
        "body_html": "<p>Linen.</p><p>Model is 5'9\" and wears size S.</p>"
        "<table><tr><td>Size<td>Bust<td>Length<tr><td>S<td>90<td>110<tr><td>M<td>95<td>111</table>",
        "options": [{"name": "Size"}, {"name": "Color"}],
        "variants": [
            variant(1, "Red", "S", True),
            variant(2, "Red", "M", False),
            variant(3, "Blue", "S", False),
        ],
        "images": [
            {"src": f"{site.url}/i/{number}.jpg", "variant_ids": ids}
            for number, ids in enumerate([[1, 2], [], [3]])
        ],
    }
    top = {"handle": "tee", "title": "Tee", "variants": [{"price": "30.00", "option1": "Default Title"}]}
    site.routes |= {f"/i/{number}.jpg": photo(number) for number in range(3)} | {
        "/products.json?limit=250&page=1": {"products": [dress, {"handle": "odd"}]},
        "/products.json?limit=250&page=2": {"products": [top]},
        "/products.json": {"products": []},
        "/meta.json": {"currency": "NZD"},
    }
    snapshot = crawl()
    assert [
        (g.key, g.category, g.price, g.currency, g.in_stock, g.description) for g in snapshot.garments
    ] == [
        ("/products/tee", "top", 30, "NZD", None, None),
        ("/products/wrap#Red", "dress", 89, "NZD", True, "Linen."),
        ("/products/wrap#Blue", "dress", 89, "NZD", False, "Linen."),
    ]
    red = [
        (s.size, s.min_cm, s.in_stock) for s in snapshot.sizes if "Red" in s.garment and s.dimension == "bust"
    ]
    assert red == [("S", 90, True), ("M", 95, False)]
    assert [each.garment.partition("#")[2] for each in snapshot.photos] == ["Red", "Red", "Blue"]
    assert [(person.name, person.height_cm) for person in snapshot.people] == [(None, 175.26)]
    assert (snapshot.complete, snapshot.failed) == (True, {f"{site.url}/products/odd"})


def test_one_product_at_several_addresses_is_one_garment(site, crawl):
    site.stock("a")
    own = '<link rel="canonical" href="/p/a">'
    wrong = '<link rel="canonical" href="/dresses">'
    site.routes |= {
        "/sitemap.xml": site.sitemap("/new/a", "/p/a", "/old", "/p/b", "/p/c"),
        "/new/a": product("a", body=own),
        "/old": redirect("/p/a"),
        "/p/b": product("b", body=wrong),
        "/p/c": product("c", body=wrong),
    }
    snapshot = crawl(images=False)
    assert [(g.key, g.page) for g in snapshot.garments] == [(f"/p/{n}", f"{site.url}/p/{n}") for n in "abc"]


def test_colourways_with_pages_of_their_own_share_a_style(site, crawl):
    variants = [
        {
            "@type": "Product",
            "color": colour,
            "image": f"/i/{colour}.jpg",
            "offers": {"price": 9, "url": f"/p/{colour}"},
        }
        for colour in ("red", "blue")
    ]
    site.stock("red", "blue")
    page = markup({"@type": "ProductGroup", "name": "Slip dress", "hasVariant": variants})
    site.routes |= {"/p/red": page, "/p/blue": page, "/sitemap.xml": site.sitemap("/p/red")}
    snapshot = crawl()
    assert keys(snapshot) == ["/p/blue#blue", "/p/red#red"]
    assert len({garment.style for garment in snapshot.garments}) == 1
    assert [(each.garment, each.origin.rpartition("/")[2]) for each in snapshot.photos] == [
        ("/p/blue#blue", "blue.jpg"),
        ("/p/red#red", "red.jpg"),
    ]


def test_the_birdsnest_preset_reads_pages_without_markup(site, crawl):
    site.routes |= {
        "/sitemap.xml": site.sitemap("/brands/boho", "/brands/boho/swing-dress"),
        "/brands/boho/swing-dress": """<div id="js-item_middle"><h1><a>Boho Bird</a></h1><h5>Swing Dress</h5></div>
            <div id="item_price"><h5>$129.95</h5></div><ul id="tab0"><li>V neck</li><li>Pockets</li></ul>
            <script>var measurements = {"10": [{"dimension_name": "Bust", "value": "96cm"}]};</script>""",
    }
    snapshot = crawl(preset="birdsnest")
    assert [(g.name, g.brand, g.price, g.currency, g.description) for g in snapshot.garments] == [
        ("Swing Dress", "Boho Bird", 129.95, "AUD", "V neck\nPockets")
    ]
    assert [(size.size, size.dimension, size.max_cm) for size in snapshot.sizes] == [("10", "bust", 96)]
    assert site.asked("/brands") == ["/brands/boho/swing-dress"]


def test_a_site_without_products_says_what_to_try(site, crawl):
    site.routes["/"] = "<h1>Hello</h1>"
    with pytest.raises(UserError, match=r"No products were found at .* `dressform probe`"):
        crawl()


def test_a_sitemap_may_be_larger_than_a_page(site, crawl):
    site.stock("a")
    other_pages = [f"/blog/{number}-{'x' * 400}" for number in range(28_000)]
    site.routes["/sitemap.xml"] = site.sitemap(*other_pages, "/p/a")
    assert len(site.routes["/sitemap.xml"]) > 12 * 10**6
    assert keys(crawl(images=False, product_pattern="/p/")) == ["/p/a"]


FEEDS = {
    "rss": '<rss version="2.0"><channel><link>/</link><item><link>/p/a</link></item></channel></rss>',
    "atom": '<!-- <urlset> --><feed xmlns="http://www.w3.org/2005/Atom"><link href="/"/><entry>'
    '<link rel="edit" href="/edit"/><link href="/p/a"/></entry></feed>',
}


@pytest.mark.parametrize("feed", FEEDS.values(), ids=FEEDS)
def test_a_news_feed_serves_as_a_sitemap_but_does_not_say_that_older_products_are_gone(site, crawl, feed):
    site.stock("older")
    crawl(images=False)
    site.stock("a")
    site.routes["/sitemap.xml"] = f'<?xml version="1.0"?>{feed}'
    snapshot = crawl(images=False)
    assert (keys(snapshot), snapshot.rejects) == (["/p/a", "/p/older"], [])


def test_shopify_s_cap_on_products_is_named_and_leaves_the_listing_incomplete(site, crawl):
    def feed(handler):
        number = int(handler.path.rpartition("=")[2])
        dress = {"handle": f"d{number}", "title": "Dress", "variants": [{"price": "9.00"}]}
        handler.serve({"products": [dress]} if number <= 100 else 400)

    site.routes["/products.json"] = feed
    snapshot = crawl()
    assert (len(snapshot.garments), snapshot.complete) == (100, False)
    assert ["25,000" in reject.reason for reject in snapshot.rejects] == [True]


def test_a_product_in_several_locales_is_one_garment_in_the_shop_s_own_currency(site, crawl):
    locales = {"de": ("/de", "EUR"), "en-gb": ("/en-gb", "GBP"), "en-us": ("", "USD")}
    for name in "abc":
        alternates = "".join(
            f'<link rel="alternate" hreflang="{tag}" href="{site.url}{folder}/p/{name}">'
            for tag, (folder, _) in locales.items()
        )
        for folder, currency in locales.values():
            head = f'<link rel="canonical" href="{folder}/p/{name}">{alternates}'
            site.routes[f"{folder}/p/{name}"] = product(name, body=head).replace("AUD", currency)
    site.routes["/sitemap.xml"] = site.sitemap(*sorted(site.routes))

    def garments(**settings):
        return [(each.key, each.currency) for each in crawl(images=False, **settings).garments]

    assert garments() == [(f"/p/{name}", "USD") for name in "abc"]
    outage, site.routes["/p/a"] = site.routes["/p/a"], 500
    assert garments() == [(f"/p/{name}", "USD") for name in "bc"]
    site.routes["/p/a"] = outage
    assert garments(currency="GBP") == [(f"/en-gb/p/{name}", "GBP") for name in "abc"]
    assert garments(url=f"{site.url}/de/", discover="sitemap") == [(f"/de/p/{name}", "EUR") for name in "abc"]
