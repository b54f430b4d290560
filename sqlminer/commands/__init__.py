"""One module for each command. Its function is the Python API, and the command line is made from it."""

# Each command's module, with its functions. Of two, the second runs if its required argument is given.
COMMANDS = {
    "run": ("mine",),
    "load": ("load",),
    "profile": ("profile",),
    "findings": ("findings",),
    "rules": ("rules", "rule_baskets"),
    "bundles": ("bundles",),
    "recommend": ("recommend", "recommend_carts"),
    "substitutes": ("substitutes",),
    "next": ("next_purchases",),
    "compare": ("compare",),
    "evaluate": ("evaluate",),
    "export": ("export",),
    "report": ("report",),
}
