extends RefCounted
## One look at what a player would see now.

const GamehostActors := preload("actors.gd")
const GamehostControls := preload("controls.gd")
const GamehostTerrain := preload("terrain.gd")

const FAINTEST := 0.02
const MOST_NODES := 50_000

var _tree: SceneTree
var _controls: GamehostControls
var _actors: GamehostActors
var _terrain := GamehostTerrain.new()
var _visits := 0


func _init(tree: SceneTree, names: RefCounted) -> void:
	_tree = tree
	names.sweep()
	_controls = GamehostControls.new(names, tree.root)
	_actors = GamehostActors.new(names)
	var top := {"to_root": Transform2D.IDENTITY, "clip": tree.root.get_visible_rect(), "layer": 0, "in_actor": false}
	for child in tree.root.get_children(true):
		_visit(child, top)
	_controls.finish()
	_actors.finish()


func take() -> Dictionary:
	var size := _tree.root.get_visible_rect().size
	var scene := _tree.current_scene
	return {
		"frame": GamehostWorld.frame,
		"scene": scene.scene_file_path if scene else "",
		"paused": _tree.paused,
		"screen": [int(size.x), int(size.y)],
		"camera": _actors.camera(_tree.root),
		"inputs": Array(InputMap.get_actions()).filter(func(action: String) -> bool: return not action.begins_with("ui_")),
		"texts": _controls.texts + _actors.texts,
		"controls": _controls.controls,
		"actors": _actors.actors,
		"unlisted": _actors.unlisted + _controls.unlisted,
		"cutAfter": MOST_NODES if _visits > MOST_NODES else 0,
		"terrain": _terrain.maps(_actors.bodies_3d),
		"solids": _actors.solids,
	}


## Where a control or an actor is. Empty if none has that id.
func find(id: String) -> Dictionary:
	return _controls.targets.get(id, _actors.targets.get(id, {}))


# `within` is what the nodes above decide: how their viewport lies in the root's, the clipping, and the order of drawing.
func _visit(node: Node, within: Dictionary) -> void:
	_visits += 1
	if _visits > MOST_NODES or node.is_queued_for_deletion():
		return
	if node is CanvasItem:
		if not node.visible or node.modulate.a < FAINTEST:
			return _visit_unhidden(node, within)
		if node is Control:
			within = _controls.add(node, within)
		elif not _terrain.add(node, within):
			within = _actors.add_2d(node, within)
	elif node is Node3D:
		if not node.visible:
			return _visit_unhidden(node, within)
		within = _actors.add_3d(node, within)
	elif node is CanvasLayer:
		if not node.visible:
			return
		within = _entering(node.get_viewport(), within).merged({"layer": node.layer}, true)
	elif node is Window:
		if not node.visible:
			return
		within = _controls.add_window(node)
	elif node is SubViewport:
		within = _inside(node, within)
	for child in node.get_children(_controls.has_inner_parts(node)):
		_visit(child, within)
	if node is OptionButton or node is MenuButton:
		_visit(node.get_popup(), within)


# A layer or a window shows although a node above it is hidden.
func _visit_unhidden(node: Node, within: Dictionary) -> void:
	for child in node.get_children():
		if child is CanvasItem or child is Node3D:
			if child is CanvasItem == node is CanvasItem:
				_visit_unhidden(child, within)
				continue
		_visit(child, within)


func _entering(viewport: Viewport, within: Dictionary) -> Dictionary:
	return within.merged({"clip": within.to_root * viewport.get_visible_rect(), "in_actor": false}, true)


# A viewport that no container shows is taken to fill the screen, as when a game draws its world at a low resolution.
func _inside(viewport: SubViewport, within: Dictionary) -> Dictionary:
	var own := viewport.get_visible_rect().size
	var holder := viewport.get_parent() as SubViewportContainer
	var shown := _tree.root.get_visible_rect()
	if holder:
		shown = within.to_root * holder.get_global_transform_with_canvas() * Rect2(Vector2.ZERO, holder.size if holder.stretch else own)
	var to_root := Transform2D(0, shown.size / own.max(Vector2.ONE), 0, shown.position)
	return within.merged({"to_root": to_root, "clip": shown, "is_unreachable": holder == null}, true)
