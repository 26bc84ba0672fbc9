"""The ground truth of a demo site, drawn from a seed. Tests compare the pipeline's results with it."""

from dataclasses import dataclass
from random import Random

from orchestration.demo.celebrities import Celebrity, draw_celebrities
from orchestration.demo.customers import Order, draw_orders
from orchestration.demo.people import Person, draw_people, unused_names
from orchestration.demo.shop import Style, stock_shop


@dataclass(frozen=True)
class Size:
    """How much of each thing a demo site has."""

    models: int
    styles: int  # the number of dresses, and also of tops; a quarter come in a second colour
    worn_photos: int  # for each model
    celebrities: int  # those with outfit photos, one in each of five categories
    profiles: int  # further celebrities, who have a profile and no photo
    customers: int = 0


SMALL = Size(models=10, styles=10, worn_photos=1, celebrities=5, profiles=10, customers=20)
DEFAULT = Size(models=45, styles=88, worn_photos=2, celebrities=30, profiles=110, customers=600)
TENFOLD = Size(
    models=100, styles=100, worn_photos=1, celebrities=50, profiles=100, customers=200
)  # ten times SMALL


@dataclass(frozen=True)
class Site:
    seed: int
    models: list[Person]
    styles: list[Style]
    celebrities: list[Celebrity]
    orders: list[Order]

    @property
    def adults(self) -> list[Celebrity]:
        return [celebrity for celebrity in self.celebrities if celebrity.age >= 18]


def plan_site(seed: int = 0, size: Size = DEFAULT) -> Site:
    random = Random(seed)
    names = unused_names(random)
    models = draw_people(size.models, 3, names, random)
    styles = stock_shop(size.styles, models, size.worn_photos, random)
    celebrities = draw_celebrities(size.celebrities, size.profiles, names, random)
    return Site(seed, models, styles, celebrities, draw_orders(size.customers, styles, random))
