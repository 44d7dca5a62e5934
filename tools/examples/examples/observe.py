"""Look at a game, and list what may be done now."""

import json

import gamehost

with gamehost.connect("showdown") as game:
    seen = game.observe()
    print(f"status: {seen.status}; sections: {', '.join(seen.view)}")
    for entry in seen.legal:
        print("legal:", entry["action"], json.dumps(entry["args"]))
