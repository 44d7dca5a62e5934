"""Play one turn, and see a refusal in both of its forms."""

import gamehost

with gamehost.connect("showdown") as game:
    seen = game.observe()
    if any(entry["action"] == "start" for entry in seen.legal):
        seen = game.act("start", {"seed": 1})

    refused = game.attempt("move", {"move": "nosuchmove"})
    print("returned:", refused.code)
    try:
        game.act("move", {"move": "nosuchmove"})
    except gamehost.GamehostError as error:
        print("thrown:", error.code)

    played = game.act(seen.legal[0])
    print(f"outcome: {played.outcome}", *played.get("events", []), sep="\n")
