"""Play a whole match by taking the first legal action each time, then review it."""

import gamehost

with gamehost.connect("showdown") as game:
    seen = game.observe()
    if any(entry["action"] == "start" for entry in seen.legal):
        seen = game.act("start", {"seed": 1})

    while not seen.over:
        seen = game.act(seen.legal[0]) if seen.status == "turn" else game.wait()

    for name, value in game.review().figures.items():
        print(f"{name}: {value}")
