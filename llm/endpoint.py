"""Where requests go, and the secrets that go with them and nowhere else."""

import os
from base64 import b64encode
from urllib.parse import unquote, urlsplit

from elframe import ElframeError

KEY_VARIABLE = "OPENAI_API_KEY"
_OPENAI = "https://api.openai.com/v1"
_SHORTEST_SECRET = 6  # Local servers are given keys such as "EMPTY", which a reply may well say.


class Endpoint:
    def __init__(self, base_url: str | None) -> None:
        base_url = base_url or os.environ.get("OPENAI_BASE_URL") or _OPENAI
        try:
            parts = urlsplit(base_url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid or parts.query or parts.fragment or "@" in parts.path:
            raise ElframeError(
                "llm.base_url must be like http://localhost:8000/v1, with no query. In a "
                "password, write signs such as / and # with percent-encoding."
            )
        self.url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl().rstrip("/")
        """Without a user and a password, so that no library can log them."""
        self.is_openai = (parts.hostname or "").endswith((".openai.com", ".openai.azure.com"))
        self.key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self.key.isascii() and self.key.isprintable()):
            raise ElframeError(f"{KEY_VARIABLE} has a character that no key has.")
        if self.is_openai and not self.key:
            raise ElframeError(f"Set {KEY_VARIABLE}, or name another server with llm.base_url.")
        self.headers: dict[str, str] = {}
        secrets = [self.key]
        if parts.username or parts.password:
            user, password = unquote(parts.username or ""), unquote(parts.password or "")
            token = b64encode(f"{user}:{password}".encode()).decode()
            self.headers["Authorization"] = f"Basic {token}"
            secrets += [token, parts.password or "", password or user]
        self._secrets = [secret for secret in secrets if len(secret) >= _SHORTEST_SECRET]

    def scrub(self, text: str) -> str:
        """What a server said, without any secret that it echoed."""
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return text
