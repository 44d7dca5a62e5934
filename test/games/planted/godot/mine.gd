extends Node2D

const Bugs := preload("res://bugs.gd")
const LEVERS := ["Left", "Right", "Right", "Middle"]
const BUTTONS := {
	"Camp": ["Shaft", "Forge", "Lift", "Map"],
	"Shaft": ["Camp"],
	"Forge": ["Dig", "Smelt", "Rest", "Camp"],
	"Lift": ["Left", "Middle", "Right", "Camp"],
	"Map": ["Fold"],
}

var place := "Camp"
var x := 0.0
var ore := 0
var bars := 0
var strength := 3
var levers := 0
var result = null
var cart: Node2D


func _ready() -> void:
	enter("Camp")


func _gamehost_state() -> Dictionary:
	return {"place": place, "x": x, "ore": ore, "bars": bars, "strength": strength, "levers": levers, "result": result}


func has(bug: String) -> bool:
	return bug in Bugs.ON


func enter(next: String) -> void:
	place = next
	$Status.text = place
	for old in $Buttons.get_children():
		$Buttons.remove_child(old)
		old.queue_free()
	for label: String in BUTTONS[place]:
		var button := Button.new()
		button.name = label
		button.text = label
		button.focus_mode = Control.FOCUS_NONE
		button.pressed.connect(choose.bind(label), CONNECT_DEFERRED)
		$Buttons.add_child(button)


func choose(label: String) -> void:
	if label in BUTTONS:
		enter(label)
	elif label in LEVERS:
		pull(label)
	elif label == "Dig":
		dig()
	elif label == "Smelt":
		smelt()
	elif label == "Rest":
		rest()
	elif not has("map"):
		enter("Camp")


func dig() -> void:
	if strength > 0 or (has("tired") and strength == 0):
		strength -= 1
		ore = mini(ore + 1, 4)


func smelt() -> void:
	if ore < 2 or bars == 2:
		return
	ore -= 2
	bars += 1
	if has("smelt") and bars == 2:
		print([10, 20][bars])


func rest() -> void:
	strength = 3
	assert(not (has("rest") and ore == 3), "the bag is too heavy to rest with")


func pull(lever: String) -> void:
	levers = levers + 1 if lever == LEVERS[levers] else 0
	if levers < LEVERS.size():
		return
	if has("lift"):
		OS.crash("the lift fell")
	levers = 0
	result = "won"


func _physics_process(_delta: float) -> void:
	if place != "Shaft":
		return
	if Input.is_action_pressed("ui_right"):
		x = minf(x + 4.0, 300.0)
	if has("cart") and x == 300.0:
		x = 0.0
		cart.show()
	if Input.is_action_just_pressed("ui_up") and ore > 0:
		climb()


func climb() -> void:
	var rungs := 3
	while rungs > 0:
		rungs -= 0 if has("climb") else 1
