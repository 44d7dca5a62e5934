extends SceneTree
## Runs the project in lockstep. Between requests the whole engine waits, at the very end of a frame.

const GamehostErrors := preload("errors.gd")
const GamehostHands := preload("hands.gd")
const GamehostHooks := preload("hooks.gd")
const GamehostNames := preload("names.gd")
const GamehostNotifiers := preload("notifiers.gd")
const GamehostSight := preload("sight.gd")
const GamehostSounds := preload("sounds.gd")
const GamehostWire := preload("wire.gd")

## A game lays itself out, and often changes its scene, in its first frames.
const OPENING_FRAMES := 3
const BEAT_MS := 250

signal _drawing
signal _drawn
signal _rested

var _wire := GamehostWire.new()
var _errors := GamehostErrors.new(_wire)
var _names := GamehostNames.new()
var _hooks := GamehostHooks.new()
var _notifiers := GamehostNotifiers.new()
var _sounds := GamehostSounds.new()
var _hands := GamehostHands.new(self)
var _sight: GamehostSight
var _scene := ""
var _beat_at := 0
var _has_window := DisplayServer.get_name() != "headless"


# This runs before any autoload is made, so their first random numbers are seeded too.
func _init() -> void:
	_wire.dial()
	OS.add_logger(_errors)
	var start := _wire.read()
	GamehostWorld.begin(int(start.seed))
	GamehostWorld.frame_pre_draw = _drawing
	GamehostWorld.frame_post_draw = _drawn
	_scene = start.get("scene", ProjectSettings.get_setting("application/run/main_scene"))
	node_added.connect(_adopt)


func _initialize() -> void:
	if not _has_window:
		root.tree_entered.connect(_size_screen)
	var packed := load(_scene) as PackedScene if _scene else null
	var scene := packed.instantiate() if packed else null
	if scene:
		root.add_child(scene)
		current_scene = scene
		_serve()
	else:
		_wire.write({"refused": "Its scene %s cannot be loaded." % _scene if _scene else "It has no main scene."})


# Headless, the window is 64 pixels square.
func _size_screen() -> void:
	for side in 2:
		var setting: String = ["width", "height"][side]
		var overridden: int = ProjectSettings.get_setting("display/window/size/window_%s_override" % setting)
		root.size[side] = overridden if overridden else ProjectSettings.get_setting("display/window/size/viewport_" + setting)


func _finalize() -> void:
	OS.remove_logger(_errors)


func _process(delta: float) -> bool:
	GamehostWorld.frame += 1
	_sight = null
	_drawing.emit()
	_notifiers.update()
	_drawn.emit()
	_sounds.update(delta / maxf(Engine.time_scale, 0.0001))
	if Time.get_ticks_msec() - _beat_at > BEAT_MS:
		_beat_at = Time.get_ticks_msec()
		_wire.write({"beat": true})
	return false


func _adopt(node: Node) -> void:
	_notifiers.adopt(node)
	_sounds.adopt(node)
	_hooks.adopt(node)
	# These would open the user's browser, or a dialog of the system's.
	if node is LinkButton:
		node.uri = ""
	elif node is FileDialog:
		node.use_native_dialog = false


## Lets frames pass, and returns when the last one's timers, deletions and deferred calls are done.
func pass_frames(count: int) -> void:
	for _each in count:
		await process_frame
	create_timer(0, true, false, true).timeout.connect(_rest.bind(4), CONNECT_DEFERRED)
	await _rested


# Containers place their children in chains of deferred calls, which go first.
func _rest(turns: int) -> void:
	if turns > 0:
		_rest.call_deferred(turns - 1)
	elif not GamehostWorld.is_quitting:
		_rested.emit()


func _serve() -> void:
	await pass_frames(1)
	_hands.enter()
	await pass_frames(OPENING_FRAMES - 1)
	var reply := {"pictures": _has_window, "title": ProjectSettings.get_setting("application/config/name")}
	while true:
		_wire.write(reply)
		_errors.forget()
		reply = await _answer(_wire.read())


func _answer(request: Dictionary) -> Dictionary:
	match request.op:
		"look":
			return _seen().take().merged(_hooks.declared())
		"screenshot":
			return _picture()
		"advance":
			await pass_frames(request.get("frames", 1))
			return {}
		"call":
			_sight = null
			var refusal := _hooks.act(request.name, request.get("args", {}))
			if not refusal:
				await pass_frames(request.get("frames", 1))
			return {"refused": refusal} if refusal else {}
	var target := {}
	if request.has("target"):
		target = _seen().find(request.target)
		if target.is_empty():
			return {"refused": "Nothing in view is called %s." % request.target}
	var refusal: String = await _hands.call(request.op, request, target)
	return {"refused": refusal} if refusal else {}


# One look serves until the next frame.
func _seen() -> GamehostSight:
	if not _sight:
		_sight = GamehostSight.new(self, _names)
	return _sight


func _picture() -> Dictionary:
	if not _has_window:
		return {"refused": "Godot runs headless, where it draws nothing."}
	# The first drawing may only set up cameras, particles and shadows.
	for _each in 2:
		RenderingServer.force_draw(true)
	var image := root.get_texture().get_image()
	var size := Vector2i(root.get_visible_rect().size)
	# So that a place in the picture is the place to click.
	if image.get_size() != size:
		image.resize(size.x, size.y, Image.INTERPOLATE_LANCZOS)
	return {"png": Marshalls.raw_to_base64(image.save_png_to_buffer())}
