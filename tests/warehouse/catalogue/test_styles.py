import pytest

WRAP = "A wrap dress in washed linen with a tie at the waist"
STORY = " ".join(f"word{at}" for at in range(30))


@pytest.mark.parametrize(
    ("listings", "styles"),
    [
        ([("Ada Dress", "", WRAP), ("Ada Dress", "", f"Back in stock! {WRAP}")], 1),
        ([("Ada Dress in Navy", "", f"{WRAP} navy"), ("Ada Dress - Off White", "", f"{WRAP} white")], 1),
        ([("Navy Ada Dress", "Navy", ""), ("Red Ada Dress", "Red", "")], 1),
        ([("Ada Dress", "", STORY), ("Bea Dress", "", STORY)], 1),
        ([("Ada Dress", "", WRAP), ("Ada Dress", "", "Sequinned mini with puff sleeves")], 2),
        ([("Ada Dress", "", WRAP), ("Bea Dress", "", WRAP)], 2),
        ([("Dress", "Red", ""), ("Dress", "Navy", "")], 2),
        ([(f"{name} Dress", "", STORY) for name in ("Ada", "Bea", "Cleo", "Dora")], 4),
    ],
)
def test_a_design_that_is_listed_again_is_one_style_and_a_namesake_is_not(runner, listings, styles):
    rows = (f"g{at},dress,{','.join(listing)}" for at, listing in enumerate(listings))
    runner.refresh(garments="\n".join(["garment,category,name,colour,description", *rows]))
    counts = "SELECT count(DISTINCT style_id), count(DISTINCT product_id) FROM garments"
    assert runner.sql(counts) == [(styles, len(listings))]
