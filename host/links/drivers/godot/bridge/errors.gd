extends Logger
## Tells the host of each error at once, so that none is lost if the game then ends.

const KINDS_TOLD := 20
## What these parts of the engine complain of comes from running with no screen and no sound.
const DEVICES := ["servers/rendering/", "servers/display", "drivers/", "platform/"]

var _wire: RefCounted
var _told := {}
var _lock := Mutex.new()


func _init(wire: RefCounted) -> void:
	_wire = wire


## An error that comes in every frame is told once for each request.
func forget() -> void:
	_lock.lock()
	_told.clear()
	_lock.unlock()


func _log_error(
	function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	backtraces: Array[ScriptBacktrace]
) -> void:
	if error_type == ERROR_TYPE_WARNING:
		return
	if error_type == ERROR_TYPE_ERROR and DEVICES.any(func(part: String) -> bool: return file.trim_prefix("./").begins_with(part)):
		return
	var home: String = get_script().resource_path.get_base_dir()
	var stack := PackedStringArray()
	for trace in backtraces:
		for at in trace.get_frame_count():
			if not trace.get_frame_file(at).begins_with(home):
				stack.append(_place(trace.get_frame_function(at), trace.get_frame_file(at), trace.get_frame_line(at)))
	# A parse error has no frame of its own.
	if file.begins_with("res://") and (stack.is_empty() or not stack[0].contains(file)):
		stack.insert(0, _place(function, file, line))
	var message := rationale if rationale else code
	var kind := message + "".join(stack.slice(0, 1))
	_lock.lock()
	var is_new := not _told.has(kind) and _told.size() < KINDS_TOLD
	if is_new:
		_told[kind] = true
	_lock.unlock()
	if is_new:
		_wire.write({"fault": {"message": message, "stack": "\n".join(stack.slice(0, 20))}})


func _place(function: String, file: String, line: int) -> String:
	return "at %s (%s:%d)" % [function, file, line]
