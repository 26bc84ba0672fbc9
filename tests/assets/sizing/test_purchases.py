import duckdb
import pytest

from tests.assets.sizing.shops import body


def advice_for(ask, person, source):
    sql = """SELECT source_key, advice.* FROM size_advice_for(
        (SELECT body_id FROM body_aliases WHERE source_key = ?), 'dress', source := ?
    ) AS advice JOIN garments USING (garment_id)"""
    return {row["source_key"]: row for row in ask(sql, person, source)}


@pytest.mark.parametrize("shop", ["reviewed", "kept"])
def test_purchases_teach_a_shop_s_own_codes_and_how_each_garment_runs(advice, shop):
    for size in (10, 16):
        found = advice(shop, "dress", *body(size))
        assert [int(found[key]["size"]) - 5 * size for key in ("tight", "g0", "roomy")] == [10, 0, -10]
        assert found["g0"]["basis"] == "purchases"


def test_a_returning_customer_s_own_purchases_count(ask, advice):
    stranger, returning = advice("kept", "dress", *body(8)), advice_for(ask, "kept0", "kept")
    assert (stranger["g2"]["size"], returning["g2"]["size"]) == ("40", "60")
    her = "(SELECT body_id FROM body_aliases WHERE source_key = 'kept0')"
    best = ask(f"FROM recommend_for({her}, 'dress', source := 'kept')")
    assert {row["garment_id"]: row["size"] for row in best} == {
        row["garment_id"]: row["size"] for row in returning.values()
    }


def test_the_size_that_she_returned_as_too_small_is_not_advised_again(ask, sizes):
    assert sizes("kept", "dress", *body(12))["g0"] == "60"
    assert advice_for(ask, "kept_returner", "kept")["g0"]["size"] == "70"


def test_a_size_that_she_found_small_and_disliked_is_not_taken_for_hers(ask, sizes):
    assert int(sizes("customers", "dress", 168, 96, 80, 104)["a"]) > 8
    assert int(advice_for(ask, "returner", "customers")["a"]["size"]) > 8


def test_garment_fit_says_how_a_garment_runs_and_whom_it_fits_worst(ask):
    found = ask("FROM garment_fit JOIN garments USING (garment_id) WHERE source = 'reviewed'")
    by_key = {row["source_key"]: row for row in found}
    assert by_key["tight"]["runs_sizes"] == pytest.approx(-1, abs=0.3)
    assert by_key["tight"]["high_cm"] < 0 < by_key["roomy"]["low_cm"]
    assert by_key["g2"]["low_cm"] < 0 < by_key["g2"]["high_cm"]
    assert (by_key["g1"]["fits_worst"], by_key["g2"]["fits_worst"]) == ("smaller", None)
    assert by_key["tight"]["purchases"] > 100


def test_demand_and_coverage_are_measured_on_customers(ask):
    demand = {row["size"]: row for row in ask("FROM size_demand WHERE category = 'pants'")}
    for share in ("customer_share", "stock_share"):
        assert sum(row[share] for row in demand.values()) == pytest.approx(1)
    assert sorted(("25", "27", "31"), key=lambda size: demand[size]["position"]) == ["25", "27", "31"]
    # The jeans come in waists from 24, and no customer is below a UK 6.
    assert demand["24"]["shortfall"] < 0 == demand["24"]["customer_share"]
    assert ask("SELECT count(body_id) = count(*) AS all_customers FROM body_coverage") == [
        {"all_customers": True}
    ]


def test_confidence_is_honest_for_customers_who_were_held_out(ask):
    found = ask("FROM evaluation WHERE scenario = 'size_new_customer' AND run IS NULL AND subset IS NULL")
    figures = {row["metric"]: row["value"] for row in found}
    assert figures["accuracy"] > 0.55
    assert figures["confidence"] == pytest.approx(figures["accuracy"], abs=0.1)


def test_somebody_who_is_not_stored_is_refused(ask):
    with pytest.raises(duckdb.InvalidInputException, match="Nobody has the id 'nobody'"):
        ask("FROM recommend_for('nobody', 'dress')")
