"""Finds out before any work whether this role can publish."""

from collections.abc import Collection, Mapping

from sqlminer.engines.base import OWNER_MARK
from sqlminer.engines.postgres.script import UNFIT_POLICY
from sqlminer.engines.postgres.transaction import Transaction
from sqlminer.errors import InputError

_LONGEST_NAME = 63


def require_schema_rights(transaction: Transaction, schema: str) -> bool:
    """Returns whether the schema exists."""
    if len(schema.encode()) > _LONGEST_NAME or schema.startswith("pg_"):
        raise InputError("PostgreSQL takes at most 63 bytes, not starting with pg_, for --into. Change it.")
    ((exists, may_create),) = transaction.execute(
        """SELECT id IS NOT NULL, coalesce(has_schema_privilege(id, 'CREATE'),
                                           has_database_privilege(current_database(), 'CREATE'))
           FROM to_regnamespace(quote_ident(%s)) AS id""",
        [schema],
    )
    if not may_create:
        raise InputError(
            f"This role may not create {'tables in ' if exists else ''}the schema {schema}. Have it "
            "created with GRANT USAGE, CREATE ON SCHEMA for the role, or choose another with --into."
        )
    return bool(exists)


def require_replaceable(
    transaction: Transaction, schema: str, columns: Mapping[str, Collection[str]]
) -> None:
    """`columns` has those of each table to be written. A run also empties the other results."""
    results = transaction.execute(
        """SELECT relname, pg_get_userbyid(relowner), current_user, pg_has_role(relowner, 'USAGE'),
                  relforcerowsecurity AND row_security_active(oid)
           FROM pg_class
           WHERE relnamespace = to_regnamespace(quote_ident(%s))
             AND starts_with(obj_description(oid, 'pg_class'), %s)
           ORDER BY 1""",
        [schema, OWNER_MARK],
    )
    for name, owner, role, is_owner, is_hidden in results:
        if not is_owner and (name in columns or "run" in columns):
            raise InputError(
                f"{schema}.{name} belongs to the role {owner}, and only its owner can replace it. Connect as "
                f"{owner}, have {role} made a member of it, or choose another schema with --into."
            )
        if is_hidden:
            raise InputError(
                f"A policy hides rows of {schema}.{name} even from its owner, so they cannot be replaced. "
                f"Run ALTER TABLE {schema}.{name} NO FORCE ROW LEVEL SECURITY, or connect as a role with "
                "BYPASSRLS."
            )
    used = transaction.execute(
        """SELECT polname, relname, attname
           FROM pg_policy
           JOIN pg_depend ON classid = 'pg_policy'::regclass AND objid = pg_policy.oid
           JOIN pg_class ON refobjid = pg_class.oid
           JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
           WHERE relnamespace = to_regnamespace(quote_ident(%s))""",
        [schema],
    )
    for policy, name, column in used:
        if name in columns and column not in columns[name]:
            raise InputError(UNFIT_POLICY % (policy, f"{schema}.{name}"))
