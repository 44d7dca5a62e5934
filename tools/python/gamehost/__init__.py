"""Play or test any game through gamehost.

    with gamehost.connect("GAME") as game:
        seen = game.observe()
        game.act(seen.legal[0])
"""

from .client import Client, connect
from .replies import GamehostError, Reply

__all__ = ["Client", "GamehostError", "Reply", "connect"]
