"""The line to invaract-lint, shared with the JVM's half of the recorder."""

import json
from typing import Any, NoReturn


class Refused(Exception):
    """The job does something that a dry run cannot stand in for."""


class Host:
    def __init__(self, jvm: Any) -> None:
        self.jvm = jvm

    def ask(self, **message: Any) -> dict[str, Any]:
        answer: dict[str, Any] = json.loads(self.jvm.invaract.Host.exchange(json.dumps(message)))
        return answer

    def refuse(self, what: str) -> NoReturn:
        """Fails the recording, even if the job catches the exception."""
        raise Refused(self.ask(kind="refuse", text=what)["stop"])
