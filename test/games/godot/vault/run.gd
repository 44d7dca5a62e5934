extends Node
## Reports what the tests cannot see on screen, and goes wrong on request.

var notes := {"luck": randi()}


func _ready() -> void:
	randomize()
	var dice := RandomNumberGenerator.new()
	var first := dice.randi()
	dice.randomize()
	notes.dice = [randi(), first, dice.randi(), Time.get_unix_time_from_system()]
	notes.saves = ["user://save", "res://save"].filter(FileAccess.file_exists).size()


func _gamehost_state() -> Dictionary:
	return notes


func _gamehost_actions() -> Dictionary:
	return {
		"save": "Write a save.",
		"pid": "Note the process.",
		"win": {"description": "Win.", "kind": "cheat"},
		"fail": {
			"description": "Go wrong.",
			"kind": "destructive",
			"input": {"type": "object", "properties": {"how": {"type": "string"}}, "required": ["how"]},
		},
	}


func _gamehost_act(action: String, args: Dictionary) -> Variant:
	match args.get("how", action):
		"save":
			for path in ["user://save", "res://save"]:
				FileAccess.open(path, FileAccess.WRITE).store_string("saved")
		"pid":
			notes.pid = OS.get_process_id()
		"win":
			notes.merge({"result": "won", "score": 7}, true)
		"null":
			open_lock(null)
		"hang":
			spin()
		"crash":
			OS.kill(OS.get_process_id())
		"quit":
			push_error("The door is still open.")
			print("Goodbye.")
			get_tree().quit()
		_:
			return "There is no such way to fail."
	return null


func open_lock(lock: Node) -> void:
	lock.queue_free()


func spin() -> void:
	while true:
		notes.spins = 1
