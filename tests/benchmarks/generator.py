"""Seeded order lines of any size, made in SQL."""


def generated(
    baskets: int, items: int = 20_000, mean_length: float = 8, habits: int = 400, seed: int = 1
) -> str:
    """A query for `basket, item`, without repeats.

    Lengths are exponential and item popularity falls off like a power law. A third of the baskets also hold
    most of one habit, a fixed set of five items, which is where the rules come from.
    """

    def uniform(*keys: str) -> str:
        # Hashing twice, because one hash of several small numbers is far from independent.
        key = " + ".join(f"{key} * {1_000_003**power}" for power, key in enumerate(keys))
        return f"((hash(hash({key}), {seed}) >> 11) + 0.5) / 2 ** 53"

    def popular(draw: str) -> str:
        return f"floor(20 * (({items} / 20 + 1) ** ({draw}) - 1))::INTEGER"

    length = f"ceil(-{mean_length - 1.8} * ln({uniform('basket', '1001')}))::BIGINT"
    habit = f"floor({habits} * ({uniform('basket', '1000')}) ** 2)::BIGINT"
    return f"""
        SELECT DISTINCT basket, item FROM (
            SELECT basket, {popular(uniform("basket", "place"))} AS item
            FROM (
                SELECT basket, unnest(range({length})) AS place
                FROM range({baskets}) AS baskets (basket)
            )
            UNION ALL
            SELECT basket, {popular(uniform(habit, "(2000 + member)"))}
            FROM range(0, {baskets}, 3) AS baskets (basket), range(5) AS members (member)
            WHERE {uniform("basket", "(3000 + member)")} < 0.8
        )
        ORDER BY basket"""
