import json
from datetime import date
from urllib.parse import parse_qsl, urlsplit

import pytest

from crawlers.parsing.celebrities.lists import read_list
from crawlers.parsing.celebrities.profiles import read_profile, slug
from crawlers.parsing.pages.document import Document
from crawlers.spiders.archive import Page
from crawlers.spiders.crawl import crawl_celebrities
from crawlers.spiders.erasure import erase_pages
from crawlers.spiders.settings import CelebritySource
from tests.crawlers.spiders.sites import in_turn, markup, photo
from warehouse.errors import UserError
from warehouse.records import Person

TODAY = date(2026, 6, 15)


def profile(name, more=""):
    return f"""<h1>{name}</h1><p>Her private gossip.</p>{more}<table class="bodyMeasurements">
    <tr><td>Body Shape:</td><td>Hourglass (explanation)</td></tr><tr><td>Dress Size</td><td>6</td></tr>
    <tr><td>Breasts-Waist-Hips:</td><td>36-25-36 inches (91-64-91 cm)</td></tr><tr><td>Shoe/Feet:</td><td>8</td></tr>
    <tr><td>Bra Size</td><td>34C</td></tr><tr><td>Cup Size:</td><td>C</td></tr>
    <tr><td>Height:</td><td>5'8" (173 cm)</td></tr><tr><td>Weight:</td><td>126 lbs (57 kg)</td></tr></table>"""


def query(handler):
    return dict(parse_qsl(urlsplit(handler.path).query))


def commons(titles):
    """Answers a search for dresses two files at a time, in no order, as the API documents."""

    def serve(handler):
        asked = query(handler)
        start, found = int(asked.get("gsroffset", 0)), titles if "dress" in asked["gsrsearch"] else []
        credit = {"LicenseShortName": {"value": "CC BY 4.0"}, "Artist": {"value": '<a href="/u">P. Lens</a>'}}
        info = {"url": "/original", "mime": "image/jpeg", "extmetadata": credit}
        pages = [
            {"title": f"File:{title}.jpg", "index": at, "imageinfo": [info | {"thumburl": f"/photo?{at}"}]}
            for at, title in enumerate(found)
        ][start : start + 2]
        answer = {"batchcomplete": True} | ({"query": {"pages": pages[::-1]}} if pages else {})
        more = {"continue": {"gsroffset": start + 2, "continue": "gsroffset||"}}
        handler.serve(answer | (more if start + 2 < len(found) else {}))

    return serve


@pytest.fixture
def crawl(site, make_context):
    site.routes |= {
        "/robots.txt": "User-agent: *\nDisallow: /w/",
        "/list": "<ol><li>Zoë O'Quill</li></ol>",
        "/en/zoe-oquill/": profile("Zoë O'Quill"),
        "/w/api.php": commons(["gala"]),
        "/photo": lambda handler: handler.serve(photo(handler.path)),
    }

    def run(**settings):
        usual = {
            "lists": [f"{site.url}/list"],
            "profiles": f"{site.url}/en/",
            "search_url": f"{site.url}/w/api.php",
        }
        return crawl_celebrities(CelebritySource(kind="celebrities", **usual | settings), make_context())

    return run


def test_lists_are_merged_and_only_adults_names_and_measurements_are_kept(site, crawl, stored):
    site.routes |= {
        "/other": '<ol><li>ZOE OQUILL</li><li>Tess Young</li></ol><a rel="next" href="/other2">more</a>',
        "/other2": "<ol><li>Ann Absent</li><li>Bea Broken</li></ol>",
        "/en/tess-young/": profile("Tess Young", "<p>Age: 16</p>"),
        "/en/bea-broken/": 500,
    }
    snapshot = crawl(lists=[f"{site.url}/list", f"{site.url}/other"], retries=0)
    assert snapshot.people == [
        Person("zoe-oquill", "Zoë O'Quill", 173, 91, 64, None, 91, 57, 34, "C", "Hourglass")
    ]
    assert (snapshot.gone, snapshot.failed) == ({"tess-young", "ann-absent"}, {"bea-broken"})
    assert not any("tess" in text.lower() for text in [*site.asked("/w/"), *map(str, snapshot.rejects)])
    assert not stored("tess")
    assert not stored("gossip")


def test_commons_is_paged_up_to_the_limit_with_credit_and_without_swimwear(site, crawl):
    site.routes["/w/api.php"] = commons(
        ["gala", "in a bikini", "premiere", "Lingerie_show", "awards", *"abcdef"]
    )
    snapshot = crawl(photos_per_category=3)
    assert [(p.origin.rpartition("?")[2], p.category, p.licence, p.author) for p in snapshot.photos] == [
        (number, "dress", "CC BY 4.0", "P. Lens") for number in "024"
    ]
    assert len(site.asked("/photo")) == 3
    assert len(site.asked("/w/")) == 5 + 2
    site.hits.clear()
    assert crawl(photos_per_category=3).photos == snapshot.photos
    assert not site.asked("/photo")


def test_commons_is_asked_again_after_maxlag_and_its_errors_fail_the_crawl(site, crawl):
    def lagging(handler):
        headers = {"MediaWiki-API-Error": "maxlag", "Retry-After": 0}
        handler.reply(200, json.dumps({"error": {"code": "maxlag"}}).encode(), headers)

    site.routes["/w/api.php"] = in_turn(lagging, commons(["gala"]))
    assert len(crawl().photos) == 1
    site.routes["/w/api.php"] = {"error": {"code": "badvalue", "info": "Zoë"}}
    with pytest.raises(
        UserError, match=r"image search at \S+: the search answered with the error badvalue\."
    ):
        crawl()


def test_searxng_is_paged_until_it_repeats_itself(site, crawl):
    def serve(handler):
        asked = query(handler)
        assert (asked["format"], asked["categories"], asked["safesearch"]) == ("json", "images", "2")
        results = [
            {"img_src": f"{site.url}/photo?{min(int(asked['pageno']), 2)}", "title": "Gala"},
            {"title": "No picture"},
        ]
        handler.serve({"results": results if "skirt" in asked["q"] else []})

    site.routes["/search"] = serve
    snapshot = crawl(image_search="searxng", search_url=site.url)
    assert [(each.origin[-1], each.category) for each in snapshot.photos] == [("1", "skirt"), ("2", "skirt")]
    site.routes["/search"] = 403
    with pytest.raises(UserError, match=r"Add `json` to `search\.formats`"):
        crawl(image_search="searxng", search_url=site.url)


def test_a_suspended_searxng_engine_fails_a_search_only_if_no_other_engine_answers(site, crawl):
    def searching(down):
        def serve(handler):
            asked = query(handler)
            found = "skirt" in asked["q"] and asked["pageno"] == "1" and len(down) == 1
            results = [{"img_src": f"{site.url}/photo?1", "title": "Gala"}] if found else []
            handler.serve(
                {"results": results, "unresponsive_engines": [[each, "Suspended"] for each in down]}
            )

        return serve

    site.routes["/search"] = searching(["one"])
    snapshot = crawl(image_search="searxng", search_url=site.url)
    assert (len(snapshot.photos), snapshot.failed, snapshot.rejects) == (1, set(), [])
    site.routes["/search"] = searching(["one", "other"])
    with pytest.raises(UserError, match="no search engine answered"):
        crawl(image_search="searxng", search_url=site.url)


def test_a_forgotten_celebrity_is_erased_and_never_asked_for_again(site, crawl, make_context, stored):
    (person,) = crawl().people
    context = make_context()
    context.tombstones.add_person("web", person)
    context.tombstones.advance("done")
    assert stored("quill")
    erase_pages(context.folder, "web", context.tombstones)
    site.hits.clear()
    assert crawl().people == []
    assert site.asked("/") == ["/robots.txt", "/list"]
    assert not stored("quill")


RANKED = {"listItems": [{"node": {"name": "Ava Stone"}}, {"node": {"name": "Mia"}}]}


@pytest.mark.parametrize(
    "body",
    [
        f'<h2>Top Lists</h2><script id="__NEXT_DATA__" type="application/json">{json.dumps({"props": {"list": RANKED}})}</script>',
        json.dumps(RANKED),
        markup({"@type": "ItemList", "itemListElement": [{"item": {"name": "Ava Stone"}}, {"name": "Mia"}]}),
        "<nav><ol><li>Home</li></ol></nav><ol><li><b>Ava Stone</b> wears red.</li><li>Mia (singer)</li></ol>",
        "<h2>1. Ava Stone</h2><p>Text</p><h2>#2 Mia – the icon</h2><h2>Why we love them</h2>",
        "<header><ul><li>Home</li></ul></header><ul><li><a href='/a'>Ava Stone</a></li><li>Mia</li></ul>",
    ],
)
def test_names_are_read_from_the_usual_kinds_of_list(body):
    assert read_list(Page("http://x.test/", "http://x.test/", "", body.encode(), ""), None) == (
        ["Ava Stone", "Mia"],
        None,
    )


def test_ranker_s_json_is_paged_by_offset():
    url = "http://x.test/items?limit=2&offset=4"
    assert read_list(Page(url, url, "", json.dumps(RANKED).encode(), ""), None)[1].endswith(
        "?limit=2&offset=6"
    )


@pytest.mark.parametrize(
    ("text", "under_18"),
    [
        ("<table><tr><td>Age</td><td>17 years</td></tr></table>", True),
        ("<table><tr><th>Date of Birth:</th><td>June 16, 2008</td></tr></table>", True),
        ("<dl><dt>Birthday</dt><dd>2012-01-31</dd></dl>", True),
        ("<p>Born: 03/09/2008</p>", True),
        ("<p>She was born in Leeds on 4th March 2011.</p>", True),
        ("<p>Born in 2008</p>", True),
        ("<p>She is a 15-year-old actress.</p>", True),
        ("<p>March 2010 (age 16)</p>", True),
        ('<script type="application/ld+json">{"birthDate": "2010-02-03"}</script>', True),
        ("<p>Born: June 15, 2008</p>", False),
        ("<p>Age: 34</p><p>She began at the age of 12, when she was 12 years old.</p>", False),
        ("<p>Born 1 May 1990. Her daughter was born in 2020.</p>", False),
    ],
)
def test_anyone_shown_to_be_under_18_is_left_out(text, under_18):
    read = read_profile(Document(profile("A", text).encode(), ""), TODAY)
    assert (read.under_18, bool(read.facts)) == (under_18, not under_18)


def test_a_profile_s_impossible_value_is_reported_and_the_rest_kept():
    page = "<ul><li>Height: 17 cm</li><li>Weight: Unknown</li><li>Measurements: 34-24-35</li></ul>"
    read = read_profile(Document(page.encode(), ""), TODAY)
    assert read.facts == {"bust_cm": 86.36, "waist_cm": 60.96, "hips_cm": 88.9}
    assert [fault[:2] for fault in read.faults] == [("Height", "17 cm")]


def test_a_slug_is_spelt_as_profile_sites_do():
    assert slug("Chloë  J. O’Neil-Ray") == "chloe-j-oneil-ray"
