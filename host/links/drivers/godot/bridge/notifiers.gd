extends RefCounted
## Godot tells a node that it is on screen only while drawing, and frames pass here undrawn. This does it instead.

## `is_on_screen()` in the copy's scripts reads it.
const ON_SCREEN := &"gamehost_on_screen"
const ENABLED_MODES := [Node.PROCESS_MODE_INHERIT, Node.PROCESS_MODE_ALWAYS, Node.PROCESS_MODE_WHEN_PAUSED]

var _nodes := {}


func adopt(node: Node) -> void:
	if node is VisibleOnScreenNotifier2D or node is VisibleOnScreenNotifier3D:
		node.remove_meta(ON_SCREEN)
		_nodes[node.get_instance_id()] = false


func update() -> void:
	for id: int in _nodes.keys():
		var node := instance_from_id(id) as Node
		if not node or not node.is_inside_tree():
			_nodes.erase(id)
			continue
		if not _nodes[id]:
			_nodes[id] = true
			_silence(node)
		var is_seen := _is_seen(node)
		if is_seen == node.has_meta(ON_SCREEN):
			continue
		node.set_meta(ON_SCREEN, true if is_seen else null)
		node.emit_signal(&"screen_entered" if is_seen else &"screen_exited")
		if node is VisibleOnScreenEnabler2D or node is VisibleOnScreenEnabler3D:
			var enabled := node.get_node_or_null(node.enable_node_path)
			if enabled:
				enabled.process_mode = ENABLED_MODES[node.enable_mode] if is_seen else Node.PROCESS_MODE_DISABLED


# Or a screenshot would send the signals again.
func _silence(node: Node) -> void:
	if node is Node2D:
		RenderingServer.canvas_item_set_visibility_notifier(node.get_canvas_item(), false, Rect2(), Callable(), Callable())
	else:
		RenderingServer.visibility_notifier_set_callbacks(node.get_base(), Callable(), Callable())


func _is_seen(node: Node) -> bool:
	if not node.is_visible_in_tree():
		return false
	var viewport := node.get_viewport()
	if node is Node2D:
		return viewport.get_visible_rect().intersects(node.get_global_transform_with_canvas() * node.rect, true)
	var camera := viewport.get_camera_3d()
	if not camera:
		return false
	var box: AABB = node.global_transform * node.aabb
	for plane in camera.get_frustum():
		if plane.is_point_over(box.get_support(-plane.normal)):
			return false
	return true
