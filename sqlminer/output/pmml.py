"""Writes the rules as a PMML 4.4 AssociationModel."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TextIO
from xml.sax.saxutils import quoteattr

from sqlminer.errors import InputError
from sqlminer.results.stored import Stored
from sqlminer.steps.relations import Table
from sqlminer.version import __version__

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class _Xml:
    """Writes elements as they come, so that no tree of a million rules is held."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._indent = ""
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n')

    def leaf(self, tag: str, /, **attributes: object) -> None:
        self._start(tag, attributes, "/>")

    @contextmanager
    def element(self, tag: str, /, **attributes: object) -> Iterator[None]:
        self._start(tag, attributes, ">")
        self._indent += " "
        yield
        self._indent = self._indent[1:]
        self._file.write(f"{self._indent}</{tag}>\n")

    def _start(self, tag: str, attributes: dict[str, object], end: str) -> None:
        pairs = "".join(f" {name}={_quoted(value)}" for name, value in attributes.items())
        self._file.write(f"{self._indent}<{tag}{pairs}{end}\n")


def _quoted(value: object) -> str:
    if not isinstance(value, str):
        return f'"{value}"'
    if _NOT_IN_XML.search(value):
        raise InputError(
            f"{value!r} holds a control character, which XML cannot carry. "
            "Correct it in the source, or export .json or .parquet."
        )
    return quoteattr(value)


def write_pmml(stored: Stored, segment: Table | None, path: Path) -> None:
    session = stored.session
    tables = {name: stored.table(name, segment) for name in ("rules", "itemsets", "items")}
    (totals,) = session.read(stored.totals(segment))
    members = session.rows("commands/export:pmml_itemsets", **tables)
    rules = session.fetch(session.query("commands/export:pmml_rules", **tables))
    labels = {member["item_key"]: member["label"] for member in members}
    item_ids = {key: number for number, key in enumerate(labels, 1)}
    model = {
        "modelName": f"{stored.schema} {totals['segment']}" if segment else stored.schema,
        "functionName": "associationRules",
        "algorithmName": "Apriori",
        "numberOfTransactions": totals["baskets"],
        "minimumSupport": min(1, totals["min_count"] / max(totals["baskets"], 1)),
        "minimumConfidence": stored.run["min_confidence"],
        "numberOfItems": len(labels),
        "numberOfItemsets": len({member["itemset_id"] for member in members}),
        "numberOfRules": len(rules.rows),
    }
    with path.open("w", encoding="utf-8") as file:
        xml = _Xml(file)
        with xml.element("PMML", xmlns="http://www.dmg.org/PMML-4_4", version="4.4"):
            with xml.element("Header", description=" ".join(["Association rules.", *stored.warnings])):
                xml.leaf("Application", name="sqlminer", version=__version__)
            with xml.element("DataDictionary", numberOfFields=2):
                for field in ("transaction", "item"):
                    xml.leaf("DataField", name=field, optype="categorical", dataType="string")
            with xml.element("AssociationModel", **model):
                with xml.element("MiningSchema"):
                    xml.leaf("MiningField", name="transaction", usageType="group")
                    xml.leaf("MiningField", name="item", usageType="active")
                # arules reads the file only if all items have the same attributes.
                has_labels = any(label != key for key, label in labels.items())
                for key, label in labels.items():
                    shown = {"mappedValue": label} if has_labels else {}
                    xml.leaf("Item", id=item_ids[key], value=key, **shown)
                for (itemset_id, support), group in groupby(members, key=itemgetter("itemset_id", "support")):
                    keys = [member["item_key"] for member in group]
                    with xml.element("Itemset", id=itemset_id, support=support, numberOfItems=len(keys)):
                        for key in keys:
                            xml.leaf("ItemRef", itemRef=item_ids[key])
                for rule in rules.rows:
                    xml.leaf("AssociationRule", **dict(zip(rules.columns, rule, strict=True)))
