extends RefCounted
## A player's keys and mouse, as events that the next frame delivers. Each request gives the reason if it is refused.

const BUTTONS := {
	"left": MOUSE_BUTTON_LEFT,
	"right": MOUSE_BUTTON_RIGHT,
	"middle": MOUSE_BUTTON_MIDDLE,
	"wheel_up": MOUSE_BUTTON_WHEEL_UP,
	"wheel_down": MOUSE_BUTTON_WHEEL_DOWN,
}
## What browsers and terminals call some keys.
const KEY_NAMES := {
	"arrowleft": "Left", "arrowright": "Right", "arrowup": "Up", "arrowdown": "Down",
	"esc": "Escape", "return": "Enter", "control": "Ctrl", " ": "Space",
}
const TYPED_KEYS := {"\n": KEY_ENTER, "\t": KEY_TAB}

var _loop: SceneTree
var _buttons_held := 0


func _init(loop: SceneTree) -> void:
	_loop = loop


## Without it, nothing is hovered and no body can be clicked.
func enter() -> void:
	GamehostWorld.pointer = (_loop.root.get_visible_rect().size / 2).floor()
	_loop.root.notification(Node.NOTIFICATION_WM_MOUSE_ENTER)


func press(request: Dictionary, _target: Dictionary) -> String:
	var events: Array[InputEvent] = []
	for action: String in request.get("actions", []):
		if not InputMap.has_action(action):
			return "The game has no input action %s." % action
		events.append(_event_for(action))
	for name: String in request.get("keys", []):
		var code := _code_of(name)
		if code == KEY_NONE:
			return "Godot has no key called %s. Keys are named like A, 1, Space, Enter, Escape, Left, F1 and Ctrl+Z." % name
		events.append(_key(code))
	await _hold(events, request.get("frames", 1))
	return ""


func click(request: Dictionary, target: Dictionary) -> String:
	var frames: int = request.get("frames", 1)
	if target.has("menu"):
		# A menu does not tell where its items are.
		target.menu.set_focused_item(target.index)
		await _hold([_event_for("ui_accept")], frames)
		return ""
	var from: Vector2 = target.get("at", _point(request, "x", "y", GamehostWorld.pointer))
	var to := _point(request, "to_x", "to_y", from)
	var screen := _loop.root.get_visible_rect()
	if not screen.has_point(from) or not screen.has_point(to):
		return "That is outside the screen, which is %d by %d." % [screen.size.x, screen.size.y]
	_move(from, from - GamehostWorld.pointer)
	await _loop.pass_frames(1)
	var button := InputEventMouseButton.new()
	button.button_index = BUTTONS[request.get("button", "left")]
	button.double_click = request.get("double", false)
	if to == from:
		await _hold([button], frames)
		return ""
	_send(button, true)
	var steps := maxi(frames, 4)
	for step in steps + 1:
		await _loop.pass_frames(1)
		if step < steps:
			_move(from.lerp(to, (step + 1.0) / steps), (to - from) / steps)
	_send(button, false)
	await _loop.pass_frames(1)
	return ""


func point(request: Dictionary, target: Dictionary) -> String:
	var by := _point(request, "dx", "dy", Vector2.ZERO)
	var to: Vector2 = target.get("at", _point(request, "x", "y", GamehostWorld.pointer + by))
	var is_captured := GamehostWorld.mouse_mode == Input.MOUSE_MODE_CAPTURED
	var kept := to.clamp(Vector2.ZERO, _loop.root.get_visible_rect().size - Vector2.ONE)
	_move(GamehostWorld.pointer if is_captured else kept, to - GamehostWorld.pointer)
	await _loop.pass_frames(request.get("frames", 1))
	return ""


func type(request: Dictionary, target: Dictionary) -> String:
	var field: Node = target.get("node")
	if field:
		if not (field is LineEdit or field is TextEdit):
			return "%s takes no text." % request.target
		field.grab_focus()
		if field is LineEdit:
			field.edit()
		field.select_all()
		if request.text.is_empty():
			await _hold([_key(KEY_BACKSPACE)], 1)
	for letter: String in request.text:
		var event := _key(TYPED_KEYS.get(letter, letter.to_upper().unicode_at(0) if letter.unicode_at(0) < 128 else KEY_UNKNOWN))
		if not TYPED_KEYS.has(letter):
			event.unicode = letter.unicode_at(0)
			event.shift_pressed = letter != letter.to_lower()
		_send(event, true)
		_send(event, false)
		await _loop.pass_frames(1)
	await _loop.pass_frames(request.get("frames", 1))
	return ""


func slide(request: Dictionary, target: Dictionary) -> String:
	var slider := target.get("range", target.get("node")) as Range
	if not slider:
		return "%s is no slider." % request.target
	if request.value < slider.min_value or request.value > slider.max_value:
		return "%s goes from %s to %s." % [request.target, slider.min_value, slider.max_value]
	if slider is Slider:
		slider.drag_started.emit()
	slider.value = request.value
	if slider is Slider:
		slider.drag_ended.emit(true)
	await _loop.pass_frames(request.get("frames", 1))
	return ""


# The release needs a frame of its own to be delivered.
func _hold(events: Array[InputEvent], frames: int) -> void:
	for event in events:
		_send(event, true)
	await _loop.pass_frames(frames)
	for event in events:
		_send(event, false)
	await _loop.pass_frames(1)


# What a player would press, because a game may look at the event as well as at its action.
func _event_for(action: String) -> InputEvent:
	for bound in InputMap.action_get_events(action):
		if bound is InputEventKey:
			var code: int = bound.keycode | bound.physical_keycode if bound.keycode == 0 else bound.keycode
			var key := _key((code if code else bound.key_label) | bound.get_modifiers_mask())
			key.location = bound.location
			key.device = maxi(bound.device, key.device)
			if key.is_action(action):
				return key
		elif bound is InputEventMouseButton:
			var button: InputEventMouseButton = bound.duplicate()
			button.device = maxi(bound.device, 0)
			return button
	var event := InputEventAction.new()
	event.action = action
	return event


func _code_of(name: String) -> int:
	var code: int = OS.find_keycode_from_string(KEY_NAMES.get(name.to_lower(), name))
	if code & KEY_CODE_MASK:
		return code
	return name.unicode_at(0) if name.length() == 1 else KEY_NONE


func _key(code: int) -> InputEventKey:
	var event := InputEventKey.new()
	event.keycode = code & KEY_CODE_MASK as Key
	event.physical_keycode = event.keycode
	event.key_label = event.keycode
	event.shift_pressed = code & KEY_MASK_SHIFT
	event.ctrl_pressed = code & KEY_MASK_CTRL
	event.alt_pressed = code & KEY_MASK_ALT
	event.meta_pressed = code & KEY_MASK_META
	if event.keycode < KEY_SPECIAL and not (event.ctrl_pressed or event.alt_pressed or event.meta_pressed):
		event.unicode = event.keycode if event.shift_pressed else char(event.keycode).to_lower().unicode_at(0)
	return event


func _send(model: InputEvent, is_down: bool) -> void:
	var event := model.duplicate()
	event.pressed = is_down
	if event is InputEventMouseButton:
		var bit: int = 1 << (event.button_index - 1)
		_buttons_held = _buttons_held | bit if is_down else _buttons_held & ~bit
		event.double_click = event.double_click and is_down
		_place(event)
	Input.parse_input_event(event)


func _move(to: Vector2, by: Vector2) -> void:
	GamehostWorld.pointer = to
	var event := InputEventMouseMotion.new()
	event.relative = _loop.root.get_final_transform().basis_xform(by)
	event.screen_relative = by
	_place(event)
	Input.parse_input_event(event)


func _place(event: InputEventMouse) -> void:
	event.position = _loop.root.get_final_transform() * GamehostWorld.pointer
	event.global_position = event.position
	event.button_mask = _buttons_held


func _point(request: Dictionary, x: String, y: String, otherwise: Vector2) -> Vector2:
	return Vector2(request.get(x, otherwise.x), request.get(y, otherwise.y))
