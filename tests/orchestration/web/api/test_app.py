import json
import logging
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from orchestration.cli.serve import without_exception_message
from orchestration.execute import execute
from tests.homes import error_of, invoke
from tests.serving import serving
from warehouse.asking import ask
from warehouse.publish import publish, remove_old_releases

SHOPPER = {"height": 168, "weight": 66, "bra": "34C", "category": "dress"}
ARGUMENTS = "168, NULL, NULL, NULL, 'dress', weight := 66, bra := '34C'"


def by_garment(rows):
    return {row["garment_id"]: row for row in rows}


def test_the_answers_are_the_macros_rows(service, demo_home):
    with demo_home.connect() as connection:
        best = ask(connection, f"FROM recommend({ARGUMENTS}, top := 5)")
        sizes = by_garment(ask(connection, f"FROM size_advice({ARGUMENTS})"))
    assert len(best) == 5 < len(sizes)
    assert service.post("/recommend", json=SHOPPER | {"top": 5}).json() == best
    assert by_garment(service.post("/size", json=SHOPPER).json()) == sizes
    garment = best[0]["garment_id"]
    assert service.post("/size", json=SHOPPER | {"garment_id": garment}).json() == [sizes[garment]]


def test_values_may_be_text_as_a_shopper_typed_it(service):
    metric = service.post("/recommend", json=SHOPPER | {"height": 167.64, "weight": 63.5})
    typed = {"height": "5'6\"", "weight": "10st", "bust": "", "category": " Dress", "top": "20"}
    imperial = service.post("/recommend", json=SHOPPER | typed)
    assert (imperial.status_code, imperial.json()) == (200, metric.json())


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("height", None),
        ("height", 66),
        ("height", True),
        ("height", "tall"),
        ("bust", float("nan")),
        ("hips", 10**400),
        ("weight", -1),
        ("waist", [70]),
        ("bra", "large"),
        ("bra", "\ud800"),
        ("usual_size", "'); DROP TABLE garments; --"),
        ("usual_size", "8" * 500),
        ("shape", "\0"),
        ("girth_sd", [1, 2]),
        ("category", "hat"),
        ("source", "weight"),
        ("bra", "top"),
        ("top", 0),
        ("top", 10**30),
        ("betas", [1, 2]),
        ("hieght", 168),
    ],
    ids=lambda value: ascii(value)[:12],
)
def test_bad_input_gets_a_422_that_names_the_field(service, field, value):
    body = json.dumps(SHOPPER | {field: value})
    response = service.post("/recommend", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == 422
    assert [fault["loc"] for fault in response.json()["detail"]] == [["body", field]]


@pytest.mark.parametrize("path", ["/recommend", "/size"])
def test_height_alone_is_refused_with_what_to_add(service, path):
    one_garment = {"garment_id": "none"} if path == "/size" else {}
    response = service.post(path, json={"height": 168, "category": "dress"} | one_garment)
    assert response.status_code == 422
    assert "weight" in response.json()["detail"][0]["msg"]


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff\xfe\0", b"[" * 9000, b'{"\\ud800": 1}'], ids=len)
def test_what_is_not_a_json_object_gets_a_4xx(service, body):
    response = service.post("/size", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code in (400, 422)


@pytest.mark.parametrize("path", ["/recommend", "/"])
@pytest.mark.parametrize("declared", [True, False])
def test_an_oversized_request_is_refused_whether_or_not_it_declares_its_length(service, path, declared):
    body = b"height=" + b"1" * 20_000
    kind = "application/x-www-form-urlencoded" if path == "/" else "application/json"
    response = service.post(path, content=body if declared else iter([body]), headers={"Content-Type": kind})
    assert response.status_code == 413


def test_json_that_is_sent_as_a_form_is_told_its_content_type(service):
    assert "Content-Type" in service.post("/size", data=SHOPPER).json()["detail"][0]["msg"]


def test_measurements_are_not_taken_from_an_address(service):
    assert service.get("/recommend", params=SHOPPER).status_code == 405


def test_no_request_fails_while_runs_publish_and_the_last_release_answers(little_home):
    garments, done = little_home.root / "garments.csv", Event()

    def names(client):
        return [row["name"] for row in client.post("/recommend", json=SHOPPER).raise_for_status().json()]

    def keep_asking(client):
        answers = [names(client)]
        while not done.is_set():
            answers.append(names(client))
        return answers

    with serving(little_home) as running, ThreadPoolExecutor(4) as pool:
        assert names(running.client) == ["Wrap dress"]
        garments.write_text(garments.read_text().replace("Wrap dress", "Tea dress"))
        assert execute(little_home).errors == []
        clients = [pool.submit(keep_asking, running.client) for _ in range(4)]
        try:
            for _ in range(3):  # as `forget` does, which also deletes the release that is being read
                publish(little_home, lambda *_: None)
                remove_old_releases(little_home)
        finally:
            done.set()
        assert {name for client in clients for (name,) in client.result()} == {"Tea dress"}


def test_nothing_that_is_sent_is_logged_or_stored(little_home):
    def files():
        return {path: path.stat().st_mtime_ns for path in little_home.root.rglob("*")}

    before = files()
    with serving(little_home) as running:
        client = running.client
        statuses = [
            client.post("/recommend", json=SHOPPER).status_code,
            client.post("/size", json=SHOPPER | {"bust": 9}).status_code,
            client.post("/size", json=SHOPPER | {"category": "hat"}).status_code,
            client.post("/", data=SHOPPER).status_code,
            client.get("/", params=SHOPPER).status_code,
        ]
    assert statuses == [200, 422, 422, 200, 200]
    assert (running.log, running.code, files()) == ("", 0, before)


def test_a_fault_is_logged_without_its_message():
    bust = 96.5
    try:
        raise ValueError(f"a bust of {bust}")
    except ValueError:
        record = logging.makeLogRecord({"msg": "Exception in ASGI application", "exc_info": sys.exc_info()})
    assert without_exception_message(record)
    text = logging.Formatter().format(record)
    assert ("ValueError" in text, __file__ in text, str(bust) in text) == (True, True, False)


def test_serve_says_in_one_line_why_it_cannot_start(make_home, little_home):
    assert "Run `dressform run` first" in error_of(invoke(make_home(), "serve"))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in error_of(invoke(little_home, "serve", "--port", str(taken.getsockname()[1])))
