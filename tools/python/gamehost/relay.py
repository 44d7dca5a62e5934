"""Talks to `gamehost mcp --json`, which starts the host and reaches it the same way on every system."""

from __future__ import annotations

import contextlib
import itertools
import json
import re
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from typing import Any

from .replies import GamehostError, Reply, fault

Progress = Callable[[str], None]

# Ctrl+C is for the script, which then cancels its call.
_OWN_GROUP: dict[str, Any] = (
    {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP} if sys.platform == "win32" else {"start_new_session": True}
)


class Relay:
    def __init__(self, command: list[str], env: Mapping[str, str]):
        try:
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env, **_OWN_GROUP)
        except OSError as error:
            raise fault("HOST_UNAVAILABLE", f"{command[0]} could not be started: {error}") from error
        self._ids = itertools.count(1)
        self._turn = threading.Lock()
        self._closed = False
        try:
            client = {"name": "a Python script", "version": "1"}
            self._request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
            self._send({"method": "notifications/initialized"})
        except BaseException:
            self.close()
            raise

    def call(self, op: str, args: dict[str, Any], progress: Progress | None = None) -> Reply:
        text, *images = self._request("tools/call", {"name": op, "arguments": args}, progress)["content"]
        reply = Reply(json.loads(text["text"]))
        if images:
            reply["image"] = {"mimeType": images[0]["mimeType"], "base64": images[0]["data"]}
        return reply

    def close(self) -> None:
        """The relay ends with its input."""
        if not self._closed:
            self._closed = True
            self._process.communicate()

    def _request(self, method: str, params: dict[str, Any], progress: Progress | None = None) -> Any:
        with self._turn:
            if self._closed:
                raise fault("USAGE", "This client is closed.")
            request = next(self._ids)
            asks_for_progress = {"_meta": {"progressToken": request}} if progress else {}
            self._send({"id": request, "method": method, "params": {**params, **asks_for_progress}})
            try:
                response = self._response_to(request, progress)
            except BaseException:
                self._send({"method": "notifications/cancelled", "params": {"requestId": request}})
                raise
        if "error" in response:
            message = response["error"]["message"]
            coded = re.fullmatch(r"error ([A-Z_]+): (.*)", message, re.DOTALL)
            raise fault(*coded.groups()) if coded else fault("HOST_UNAVAILABLE", message)
        return response["result"]

    def _response_to(self, request: int, progress: Progress | None) -> dict[str, Any]:
        for line in self._process.stdout:
            message = json.loads(line)
            if "jsonrpc" not in message:
                # The command refused its own arguments.
                raise GamehostError(Reply(message))
            if message.get("id") == request and "method" not in message:
                return message
            if progress and message.get("params", {}).get("progressToken") == request:
                progress(message["params"].get("message", ""))
        raise fault("HOST_UNAVAILABLE", "The gamehost command has ended. Connect again; review shows each action's outcome.")

    def _send(self, message: dict[str, Any]) -> None:
        line = json.dumps({"jsonrpc": "2.0", **message}, allow_nan=False)
        # If the relay has ended, reading says why.
        with contextlib.suppress(OSError, ValueError):
            self._process.stdin.write(f"{line}\n".encode())
            self._process.stdin.flush()
