from __future__ import annotations

from typing import Any

_SOMETIMES_ABSENT = {
    *("game", "rev", "outcome", "code", "message", "status", "over", "view", "legal", "data"),
    *("match", "result", "score", "seed", "next", "faults"),
}


class Reply(dict):
    """A reply's JSON. Its fields are attributes too, and a common one that is absent is None."""

    def __getattr__(self, name: str) -> Any:
        if name in self or name in _SOMETIMES_ABSENT:
            return self.get(name)
        raise AttributeError(f"The reply has no {name}; it has {', '.join(self)}.")


class GamehostError(Exception):
    """A call that did not succeed. `code` is the host's or the game's, or else the outcome in capitals."""

    def __init__(self, reply: Reply):
        super().__init__(reply)
        self.reply = reply
        self.outcome: str | None = reply.outcome
        self.code: str = reply.code or (reply.outcome or "failed").upper()

    def __str__(self) -> str:
        return f"{self.code}: {self.reply.message}" if self.reply.message else self.code


def fault(code: str, message: str) -> GamehostError:
    return GamehostError(Reply(ok=False, code=code, message=message))
