"""`dressform sql`."""

from collections import Counter

import click

from orchestration.cli.options import home_option
from orchestration.cli.output import plain_text, print_csv, print_json, print_table
from warehouse.errors import UserError
from warehouse.home import Home


@click.command()
@home_option
@click.argument("query")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list of objects.")
def command(home: Home, query: str, as_csv: bool, as_json: bool) -> None:
    """Run a read-only query on the warehouse."""
    import duckdb

    if as_csv and as_json:
        raise UserError("Choose one of --csv and --json.")
    with home.connect() as connection:
        try:
            connection.execute("SET TimeZone = 'UTC'")
            result = connection.sql(query)
            if result is None:
                raise UserError("That statement returns no rows. Give a query, such as `FROM garments`.")
            columns, rows = _unique_names(result.columns), result.fetchall()
        except duckdb.Error as error:
            raise UserError(plain_text(str(error).split("\n\nLINE")[0])) from error
    (print_csv if as_csv else print_json if as_json else print_table)(columns, rows)


def _unique_names(names: list[str]) -> list[str]:
    """Add a number to each repeated column name, as joins produce, so that JSON keeps every column."""
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        distinct.append(f"{name}_{seen[name]}" if seen[name] else name)
        seen[name] += 1
    return distinct
