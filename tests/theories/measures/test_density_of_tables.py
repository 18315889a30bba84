import itertools

from hypothesis import given, settings, strategies as st
from scale import cases

import workbench as wb

TABLES = st.integers(1, 4).flatmap(lambda n: st.lists(st.text("01", min_size=n, max_size=n), min_size=1))


def growth(rows, n):
    lists = itertools.product(range(len(rows[0])), repeat=n)
    return max(len({tuple(row[x] for x in points) for row in rows}) for points in lists)


@settings(max_examples=cases(8))
@given(TABLES)
def test_the_density_is_0_where_the_growth_function_levels_off(rows):
    assert growth(rows, len(rows[0])) == growth(rows, len(rows[0]) + 1) == len(set(rows))
    listed = ", ".join(f'"{row}"' for row in rows)
    assert wb.ask(f"vc_density(table({listed}))", timeout=120).value == 0
