"""Small tools that the tests on PostgreSQL share."""

import re
import time
from itertools import count

_numbers = count()


def role(database, *grants):
    """A new role with these rights alone, and its URL."""
    name = f"role_{next(_numbers)}"
    database.sql(f"CREATE ROLE {name} LOGIN PASSWORD 'pass-{name}'")
    database.sql(f"REVOKE TEMP ON DATABASE {database.connection.info.dbname} FROM PUBLIC")
    for grant in grants:
        database.sql(f"GRANT {grant} TO {name}")
    return name, re.sub("//.*@", f"//{name}:pass-{name}@", database.db)


def leftovers(database):
    return database.sql("SELECT relname FROM pg_class WHERE relname LIKE '%sqlminer%'")


def wait_for(condition):
    deadline = time.time() + 20
    while not condition():
        assert time.time() < deadline
        time.sleep(0.05)
