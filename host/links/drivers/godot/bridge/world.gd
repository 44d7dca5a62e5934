class_name GamehostWorld
extends RefCounted
## Stands in for what differs from run to run: chance, the clock and the mouse. The copy's scripts are pointed here.

const FRAMES_A_SECOND := 60
const EPOCH := 1_700_000_000

static var frame := 0
## In the root viewport's coordinates.
static var pointer := Vector2.ZERO
static var mouse_mode := Input.MOUSE_MODE_VISIBLE
static var _seed := 0
static var _chance := RandomNumberGenerator.new()
static var _readings := 0


static func begin(match_seed: int) -> void:
	_seed = match_seed
	_chance.seed = match_seed
	seed(next_seed())


static func next_seed() -> int:
	return _chance.randi()


static func generator() -> RandomNumberGenerator:
	var made := RandomNumberGenerator.new()
	made.seed = next_seed()
	return made


## Each reading takes a microsecond, so that a loop that waits for the clock ends.
static func get_ticks_usec() -> int:
	_readings += 1
	return frame * 1_000_000 / FRAMES_A_SECOND + _readings


static func get_ticks_msec() -> int:
	return get_ticks_usec() / 1000


## Games seed themselves from the date, so each seed has its own.
static func get_unix_time_from_system() -> float:
	return EPOCH + _seed % 10_000_000 + get_ticks_usec() / 1_000_000.0


static func get_mouse_mode() -> Input.MouseMode:
	return mouse_mode


static func set_mouse_mode(mode: Input.MouseMode) -> void:
	mouse_mode = mode


static func get_mouse_position(viewport: Viewport) -> Vector2:
	return pointer if viewport == viewport.get_tree().root else viewport.get_mouse_position()


static func get_global_mouse_position(item: CanvasItem) -> Vector2:
	return item.get_canvas_transform().affine_inverse() * get_mouse_position(item.get_viewport())


static func get_local_mouse_position(item: CanvasItem) -> Vector2:
	return item.get_global_transform().affine_inverse() * get_global_mouse_position(item)
