"""What --from names, with and without its password."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from sqlminer.errors import InputError

PASSWORD_VARIABLE = "SQLMINER_FROM_PASSWORD"
# For each scheme, ConnectorX's name and sqlglot's.
_SCHEMES = {
    **dict.fromkeys(("postgresql", "postgres"), ("postgresql", "postgres")),
    **dict.fromkeys(("mysql", "mariadb"), ("mysql", "mysql")),
    "mssql": ("mssql", "tsql"),
}
_SECRET = re.compile("password|pwd|token|secret", re.IGNORECASE)
_MALFORMED = (
    "--from needs a SQLite file that exists, or a URL such as mysql://user:password@host:3306/database. "
    "It may start with postgresql:// or mssql:// too. Percent-encode any @ / ? # % or blank in the password."
)


@dataclass(frozen=True)
class Address:
    dialect: str
    shown: str
    """Without any secret. A run stores this."""
    url: str = field(repr=False)
    secrets: tuple[str, ...] = field(default=(), repr=False)

    @classmethod
    def of(cls, given: str) -> "Address":
        path = Path(given.removeprefix("sqlite://")).expanduser().absolute()
        if os.path.isfile(path):  # noqa: PTH113
            return cls("sqlite", str(path), f"{path.as_uri()}?mode=ro")
        try:
            parts = urlsplit(given)
            (scheme, dialect), _ = _SCHEMES[parts.scheme], parts.port
        except (KeyError, ValueError):
            raise InputError(_MALFORMED) from None
        # A part of the password must not pass for the host or the database, which messages show.
        if not parts.hostname or parts.fragment or "@" in parts.path + parts.query:
            raise InputError(_MALFORMED)
        password = unquote(parts.password or "") or os.environ.get(PASSWORD_VARIABLE, "")
        settings = list(filter(None, parts.query.split("&")))
        hidden = [setting for setting in settings if _SECRET.search(setting.partition("=")[0])]
        user, host = parts.username or "", parts.netloc.rpartition("@")[2]

        def url(login: str, query: list[str]) -> str:
            return (
                f"{scheme}://{login}{'@' * bool(login)}{host}{parts.path}{'?' * bool(query)}{'&'.join(query)}"
            )

        encoded = quote(password, safe="")
        return cls(
            dialect,
            url(user, [setting for setting in settings if setting not in hidden]),
            url(f"{user}:{encoded}" if password else user, settings),
            tuple(filter(None, [password, encoded, *(setting.partition("=")[2] for setting in hidden)])),
        )

    def without_secrets(self, message: str) -> str:
        for secret in self.secrets:
            message = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", message)
        return message
