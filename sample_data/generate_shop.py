"""Writes shop.csv and shop_catalog.csv: a year of orders of an invented grocer. Seeded."""

import csv
import random
import sys
from datetime import date, timedelta
from pathlib import Path

# Group, then each article's name and price.
RANGE = {
    "Pasta": [("Spaghetti", 1.9), ("Penne", 1.9), ("Tagliatelle", 2.8), ("Lasagne sheets", 2.4)],
    "Sauces": [("Pesto", 3.9), ("Passata", 1.6), ("Soy sauce", 2.9), ("Salsa", 2.7), ("Curry paste", 3.2)],
    "Cheese": [("Parmesan", 5.9), ("Mozzarella", 1.8), ("Brie", 3.9), ("Cheddar", 3.4), ("Mascarpone", 2.9)],
    "Red wine": [("Chianti", 9.9), ("Rioja", 11.5), ("Merlot", 7.9), ("Primitivo", 8.9), ("Barolo", 24.0)],
    "Drinks": [("Lager", 5.4), ("Tonic water", 1.9), ("Gin", 21.0), ("Orange juice", 2.9), ("Mineral water", 0.9)],
    "Bakery": [("Baguette", 1.7), ("Sourdough", 4.2), ("Croissants", 2.6), ("Burger buns", 2.1), ("Ladyfingers", 1.9)],
    "Dairy": [("Milk", 1.3), ("Butter", 2.7), ("Yogurt", 1.1), ("Eggs", 3.3), ("Cream", 1.4)],
    "Produce": [
        ("Tomatoes", 2.9), ("Basil", 1.8), ("Bananas", 1.7), ("Apples", 2.5), ("Limes", 1.2), ("Avocado", 1.6),
        ("Onions", 1.3), ("Grapes", 3.1),
    ],
    "Meat": [("Minced beef", 5.8), ("Chicken breast", 6.9), ("Sausages", 4.6), ("Bacon", 2.8)],
    "Pantry": [
        ("Olive oil", 8.5), ("Rice", 2.6), ("Coconut milk", 1.9), ("Espresso", 7.4), ("Muesli", 3.8), ("Jam", 2.9),
        ("Tortilla chips", 2.2), ("Cocoa", 2.6),
    ],
    "Household": [("Charcoal", 6.5), ("Firelighters", 2.4), ("Kitchen roll", 2.9), ("Washing-up liquid", 1.8)],
}  # fmt: skip

# Why people come: a weight, and the chance of each article or of any one of a group.
ERRANDS = {
    "pesto": (9, {"Spaghetti": 0.8, "Pesto": 0.75, "Parmesan": 0.6, "Basil": 0.2}),
    "guests": (4, {"Tagliatelle": 0.9, "Red wine": 0.8, "Cream": 0.4, "Bacon": 0.3}),
    "lasagne": (
        5,
        {"Lasagne sheets": 0.9, "Minced beef": 0.8, "Passata": 0.85, "Mozzarella": 0.5, "Onions": 0.4},
    ),
    "caprese": (6, {"Tomatoes": 0.9, "Mozzarella": 0.85, "Basil": 0.65, "Olive oil": 0.2}),
    "breakfast": (14, {"Milk": 0.7, "Muesli": 0.4, "Bananas": 0.45, "Yogurt": 0.4, "Eggs": 0.3}),
    "weekend": (7, {"Croissants": 0.8, "Jam": 0.55, "Butter": 0.6, "Orange juice": 0.45}),
    "curry": (5, {"Curry paste": 0.85, "Coconut milk": 0.85, "Rice": 0.6, "Chicken breast": 0.6}),
    "tiramisu": (2, {"Mascarpone": 0.95, "Ladyfingers": 0.9, "Espresso": 0.5, "Cocoa": 0.5, "Eggs": 0.5}),
    "party": (4, {"Tortilla chips": 0.9, "Salsa": 0.7, "Lager": 0.5, "Avocado": 0.4}),
    "gin": (3, {"Gin": 0.6, "Tonic water": 0.95, "Limes": 0.6}),
    "cheese": (4, {"Brie": 0.85, "Baguette": 0.75, "Grapes": 0.5, "Red wine": 0.5}),
    "barbecue": (
        1,
        {"Charcoal": 0.7, "Firelighters": 0.45, "Sausages": 0.85, "Burger buns": 0.5, "Lager": 0.6},
    ),
    "top-up": (20, {}),
}
STORES = {"Harbour": 3, "Old Town": 4, "Online": 3}
ORDERS, CUSTOMERS, WINE_LOVERS = 3500, 600, 25
GUACAMOLE_FROM = date(2026, 10, 1)


def generate(folder: Path) -> None:
    rng, habits = random.Random(1), random.Random(2)
    catalog = {
        name: (f"{group_no:02d}{number:03d}", group, price)
        for group_no, (group, articles) in enumerate(RANGE.items(), 1)
        for number, (name, price) in enumerate(articles, 1)
    }
    everyday = {
        name: 1 / catalog[name][2] + 2 * (catalog[name][1] in ("Dairy", "Produce")) for name in catalog
    }
    catalog["Delivery"] = ("99001", "Services", 4.9)

    lines = []
    awaited: list[tuple[date, str, int]] = []
    for number in range(ORDERS):
        day = date(2026, 1, 1) + timedelta(days=number * 365 // ORDERS)
        (store,) = rng.choices(list(STORES), list(STORES.values()))
        weights = {errand: weight for errand, (weight, _) in ERRANDS.items()}
        weights["barbecue"] *= 12 if 5 <= day.month <= 8 else 1
        weights["gin"] *= 4 if store == "Harbour" else 1
        names = rng.choices(list(everyday), list(everyday.values()), k=rng.randint(1, 3))
        for errand in rng.choices(list(weights), list(weights.values()), k=rng.choice([1, 1, 2])):
            for wish, chance in ERRANDS[errand][1].items():
                if rng.random() < chance:
                    names.append(rng.choice(RANGE[wish])[0] if wish in RANGE else wish)
        bought = [(name, rng.choice([1, 1, 1, 2, 3])) for name in dict.fromkeys(names)]
        bought += [(name, -quantity) for name, quantity in bought if rng.random() < 0.015]
        bought += [("Delivery", 1)] * (store == "Online")
        if day >= GUACAMOLE_FROM and "Avocado" in names and "Limes" not in names and habits.random() < 0.8:
            bought.append(("Limes", 1))
        customer = customer_of(names, day, awaited, habits)
        for name, quantity in bought:
            sku, _, price = catalog[name]
            lines.append(
                [100001 + number, day, store, sku, name, quantity, f"{price:.2f}", f"C{customer:03d}"]
            )

    write(
        folder / "shop.csv",
        ["order_id", "day", "store", "sku", "name", "quantity", "price", "customer_id"],
        lines,
    )
    articles = [[sku, name, group] for name, (sku, group, _) in catalog.items()]
    write(folder / "shop_catalog.csv", ["sku", "name", "category"], articles)


def customer_of(names: list[str], day: date, awaited: list[tuple[date, str, int]], rng: random.Random) -> int:
    """Wine lovers take Rioja or Merlot, washing-up follows lasagne, and espresso runs out after three weeks.

    `awaited` holds from when, for what and who will come back.
    """
    due = [wish for wish in awaited if wish[1] in names and 0 <= (day - wish[0]).days <= 5]
    if due:
        awaited.remove(due[0])
        customer = due[0][2]
    elif "Rioja" in names or "Merlot" in names:
        customer = rng.randint(1, WINE_LOVERS)
    else:
        customer = rng.randint(WINE_LOVERS + 1, CUSTOMERS)
    for bought, days, then in (("Lasagne sheets", 2, "Washing-up liquid"), ("Espresso", 19, "Espresso")):
        if bought in names:
            awaited.append((day + timedelta(days=days), then, customer))
    return customer


def write(path: Path, header: list[str], rows: list[list[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


if __name__ == "__main__":
    generate(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
