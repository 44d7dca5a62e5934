from __future__ import annotations

import json
import os
import re
import time
from collections.abc import Mapping, Sequence
from typing import Any, Union

from .command import find_command
from .relay import Progress, Relay
from .replies import GamehostError, Reply

FilePath = Union[str, os.PathLike]
Call = Mapping[str, Any]

_DEFAULT_WAIT_SECONDS = 40
_SECRET_NAME = re.compile(r"(?:(\w+)\.)?(\w*(?:password|secret|token)\w*)")


def connect(
    game: str | None = None,
    *,
    home: FilePath | None = None,
    name: str | None = None,
    settings: Mapping[str, Any] | None = None,
    env: Mapping[str, str] | None = None,
    env_file: FilePath | None = None,
    record: FilePath | None = None,
    replay: FilePath | None = None,
    trace: FilePath | None = None,
    command: Sequence[str] | None = None,
) -> Client:
    """Connects to the home's host, and starts one if none is running.

    `env` replaces this process's variables. `command` replaces the search for gamehost.
    """
    variables = dict(os.environ if env is None else env)
    if home is not None:
        variables["GAMEHOST_HOME"] = os.fspath(home)
    flags = {"as": name, "env-file": env_file, "record": record, "replay": replay, "trace": trace}
    words = [f"--{flag}={os.fspath(value)}" for flag, value in flags.items() if value is not None]
    for key, value in (settings or {}).items():
        if value is None:
            continue
        text = os.fspath(value) if isinstance(value, (str, os.PathLike)) else json.dumps(value)
        secret = _SECRET_NAME.fullmatch(key)
        pack = secret and (secret[1] or (game or "").partition(":")[0])
        if pack:
            # Other users can read a command line.
            variables[f"GAMEHOST_{pack}_{secret[2]}".upper()] = text
        else:
            words.append(f"--set={key}={text}")
    program = list(command) if command else find_command(variables)
    games = ["--", game] if game else []
    return Client(Relay([*program, "mcp", "--json", "--tools=compact", *words, *games], variables), game)


class Client:
    """One client of the host. Every method but `attempt` and `call` raises GamehostError unless it succeeds.

    Further keywords are the operation's own, such as `rev`, `id` and `blind`, or `game` and `progress`.
    """

    def __init__(self, relay: Relay, game: str | None):
        self._relay = relay
        self._game = game

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Gives back the lease. A program that simply ends does the same."""
        self._relay.close()

    def games(self) -> Reply:
        return _succeeded(self.call("games"))

    def observe(self, **options: Any) -> Reply:
        return _succeeded(self.call("observe", **options))

    def act(self, action: str | Call, args: Call | None = None, **options: Any) -> Reply:
        """Takes one action: an entry of `legal`, or a name and its arguments."""
        return _succeeded(self.attempt(action, args, **options))

    def steps(self, steps: Sequence[Call], **options: Any) -> Reply:
        """Takes actions in order, and stops at the first that is not done or that reveals something."""
        return _succeeded(self.attempt(steps, **options))

    def attempt(self, action: str | Call | Sequence[Call], args: Call | None = None, **options: Any) -> Reply:
        """As `act` or `steps`, but a refusal is returned: look at `ok`."""
        if isinstance(action, str):
            return self.call("act", action=action, args=dict(args) if isinstance(args, Mapping) else args, **options)
        if isinstance(action, Mapping):
            return self.attempt(action["action"], {**(action.get("args") or {}), **(args or {})}, **options)
        return self.call("act", steps=list(action), **options)

    def wait(self, until: str | None = None, timeout: float | None = None, **options: Any) -> Reply:
        """Until a condition holds, by default until a decision is due. `timeout` is in seconds, and may be long."""
        return _succeeded(self.call("wait", until=until, timeout=timeout, **options))

    def guide(self, page: str | None = None, query: str | None = None, **options: Any) -> Reply:
        return _succeeded(self.call("guide", page=page, query=query, **options))

    def flows(self, **options: Any) -> Reply:
        return _succeeded(self.call("flow", op="list", **options))

    def run_flow(self, name: str, args: Call | None = None, **options: Any) -> Reply:
        return _succeeded(self.call("flow", op="run", name=name, args=args, **options))

    def save_flow(self, name: str, first: str | int | None = None, *, match: int | None = None, **options: Any) -> Reply:
        """Saves one match, by default the last, or else all from the action with the id or number `first`."""
        since = {} if first is None else {"from": str(first)}
        return _succeeded(self.call("flow", op="save", name=name, match=match, **since, **options))

    def review(
        self,
        id: str | None = None,
        *,
        match: int | str | None = None,
        first: int | None = None,
        step: int | None = None,
        **options: Any,
    ) -> Reply:
        """A match from the step `first` on, or the view before `step`. `match="all"` lists the matches."""
        asked = {"id": id, "match": None if match is None else str(match), "from": first, "step": step}
        return _succeeded(self.call("review", **{**asked, **options}))

    def control(self, op: str = "status", text: str | None = None, **options: Any) -> Reply:
        return _succeeded(self.call("control", op=op, text=text, **options))

    def call(self, operation: str, /, *, game: str | None = None, progress: Progress | None = None, **args: Any) -> Reply:
        """Any operation, followed to its end. A failure is returned, not raised."""
        game = None if operation == "games" else game or self._game
        started = time.monotonic()
        reply = self._send(operation, {**args, "game": game}, progress)
        if operation == "wait":
            timeout = _DEFAULT_WAIT_SECONDS if args.get("timeout") is None else args["timeout"]
            while reply.outcome == "running" and (left := started + timeout - time.monotonic()) > 0:
                reply = self._send("wait", {**args, "game": game, "timeout": left}, progress)
        elif reply.outcome == "running" and operation in ("act", "flow"):
            reply = self._collect(game, progress)
        return reply

    def _collect(self, game: str | None, progress: Progress | None) -> Reply:
        """Follows work that outlasted its call. Interrupting a `wait` would leave the work running."""
        try:
            while (reply := self._send("wait", {"game": game}, progress)).outcome == "running":
                pass
        except KeyboardInterrupt:
            self._send("control", {"game": game, "op": "stop"}, None)
            raise
        if reply.outcome is not None:
            return reply
        missed = {"code": "NO_VERDICT", "message": "Another call took the outcome; review has it."}
        return Reply({**missed, **reply, "ok": False, "outcome": "unknown"})

    def _send(self, operation: str, args: dict[str, Any], progress: Progress | None) -> Reply:
        try:
            return self._relay.call(operation, {key: value for key, value in args.items() if value is not None}, progress)
        except GamehostError as error:
            return error.reply


def _succeeded(reply: Reply) -> Reply:
    if not reply["ok"]:
        raise GamehostError(reply)
    return reply
