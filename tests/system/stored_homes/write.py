"""Writes a small synthetic home in the current format: python -m tests.system.stored_homes.write"""

import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.crawlers.spiders.sites import Site, product
from tests.homes import asked, dressform
from tests.little_shop import write_shop
from warehouse.home import Home
from warehouse.store.migrations import STORE_FORMAT

FORGOTTEN = ("Zelda Quill", "c2")
NOTE = "<p>Our model Ivy Marsh is 172 cm tall, bust 90 cm, waist 70 cm, hips 98 cm, and wears a size 10.</p>"
SOURCES = """
[sources.web]
kind = 'shop'
url = '{url}'
[sources.others]
kind = 'files'
people = 'others.csv'
[sources.orders]
kind = 'files'
purchases = 'orders.csv'
"""
ORDERS = """person,garment,size,date,fit,rating,returned,return_reason,height,weight,age
c1,g0,8,2026-03-01,fit,5,no,,171,60,34
c1,g1,10,2026-04-01,small,2,yes,too_small,171,60,34
c2,g1,14,2026-03-02,fit,4,no,,164,74,51
"""


def live_through(home, site):
    """Two runs with a new price, a withdrawn dress and a size sold out between, a merge and a `forget`."""
    write_shop(home)
    settings = home.settings_file.read_text().replace(
        "kind = 'files'", "kind = 'files'\njudgements = 'votes.csv'"
    )
    home.settings_file.write_text(f"contact = 'data@example.com'\n{settings}{SOURCES.format(url=site.url)}")
    (home.root / "votes.csv").write_text("person,better,worse,judge\nboat0,g0,g1,a\nscoop1,g1,g2,a\n")
    (home.root / "others.csv").write_text(f"person,height,bust\n{FORGOTTEN[0]},170,96\nIvy M,171,91\n")
    (home.root / "orders.csv").write_text(ORDERS)
    site.stock("wrap", "shift", "slip", "smock", "tea")
    site.routes["/p/wrap"] = product("wrap", description=NOTE)
    dressform(home, "run", check=True)

    site.stock("wrap", "shift", "slip", "smock")
    site.routes |= {"/p/wrap": product("wrap", 80, description=NOTE), "/p/tea": 410}
    sizes = home.root / "sizes.csv"
    sizes.write_text(sizes.read_text().replace("g0,8,84.0,yes", "g0,8,84.0,no"))
    (one,), (other,) = asked(home, "SELECT body_id FROM bodies WHERE name LIKE 'Ivy%'")
    (home.root / "aliases.csv").write_text(f"id,same_as\n{one},{other}\n")
    dressform(home, "run", check=True)
    dressform(home, "forget", *FORGOTTEN, check=True)


def without_run_logs(member):
    return None if member.name.startswith("home/store/dagster") else member


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        live_through(Home(Path(folder).resolve()), Site())
        with tarfile.open(Path(__file__).with_name(f"format-{STORE_FORMAT}.tar.xz"), "x:xz") as archive:
            archive.add(folder, "home", filter=without_run_logs)
