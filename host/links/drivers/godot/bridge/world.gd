@tool
class_name GamehostWorld
extends RefCounted
## Stands in for what differs from run to run: chance, the clock and the mouse, and for what would reach the user's
## desktop. The copy's scripts are pointed here.

const FRAMES_A_SECOND := 60
const EPOCH := 1_700_000_000

static var frame := 0
## In the root viewport's coordinates.
static var pointer := Vector2.ZERO
static var mouse_mode := Input.MOUSE_MODE_VISIBLE
## Nothing is drawn, but games wait for these.
static var frame_pre_draw: Signal
static var frame_post_draw: Signal
static var is_quitting := false
static var _seed := 0
static var _chance := RandomNumberGenerator.new()
static var _readings := 0


static func begin(match_seed: int) -> void:
	_seed = match_seed
	_chance.seed = match_seed
	reseed()


static func reseed() -> void:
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


## How many frames a load takes must not depend on the machine.
static func load_threaded_get_status(path: String, progress := []) -> ResourceLoader.ThreadLoadStatus:
	while ResourceLoader.load_threaded_get_status(path, progress) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		OS.delay_msec(1)
	return ResourceLoader.load_threaded_get_status(path, progress)


static func shell_open(_uri: String) -> Error:
	return OK


static func shell_show_in_file_manager(_path: String, _open_folder := true) -> Error:
	return OK


static func alert(text: String, _title := "") -> void:
	print(text)


static func warp_mouse(to: Vector2) -> void:
	pointer = Engine.get_main_loop().root.get_final_transform().affine_inverse() * to


## The engine does not say that this frame is its last.
static func quit(code := 0) -> void:
	is_quitting = true
	Engine.get_main_loop().quit(code)


static func get_frames_per_second() -> float:
	return FRAMES_A_SECOND


static func get_frames_drawn() -> int:
	return frame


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
