"""Finds the gamehost command."""

from __future__ import annotations

import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from .replies import fault

_ENTRY = Path("dist", "cli.cjs")


def find_command(env: Mapping[str, str]) -> list[str]:
    """Node and the entry file. npm's own launcher is avoided: on Windows it would pass arguments through a shell."""
    node = shutil.which("node", path=env.get("PATH"))
    if not node:
        raise fault("HOST_UNAVAILABLE", "gamehost needs Node, which is not on the PATH.")
    named = env.get("GAMEHOST_CLI")
    for entry in [Path(named)] if named else _likely_entries(env):
        if entry.is_file():
            # Without the dashes, Node takes a later --env-file for its own.
            return [node, "--", str(entry)]
    missing = f"GAMEHOST_CLI names {named}, which is no file" if named else "gamehost was not found"
    raise fault("HOST_UNAVAILABLE", f"{missing}. Install it, or set GAMEHOST_CLI to its {_ENTRY}.")


def _likely_entries(env: Mapping[str, str]) -> Iterator[Path]:
    package = Path(__file__).resolve().parent
    origin = package / "origin.txt"
    root = Path(origin.read_text(encoding="utf-8")) if origin.exists() else package.parent.parent.parent
    yield root / _ENTRY
    launcher = shutil.which("gamehost", path=env.get("PATH"))
    if launcher:
        yield Path(launcher).parent / "node_modules" / "gamehost" / _ENTRY
        yield Path(launcher).resolve().with_name(_ENTRY.name)
