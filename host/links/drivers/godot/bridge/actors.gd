extends RefCounted
## The things of the world that are in view: bodies, areas and sprites, and the solid shapes that stand still.

const LISTED := 40
const LISTED_TEXTS := 500
## So that what is about to come into view, or is half in it, is listed.
const MARGIN := 32.0
const NEAR_3D := 8.0
## The rank of a sprite or a mesh with no script and no body.
const BARE := 2
## The rank of what is likely to be the player, who is listed even out of view.
const PLAYER := -1
const BARE_LISTED := 12
const MOST_LOOKS := 4

var actors := []
var solids := []
var texts := []
var targets := {}
var unlisted := 0
## The bodies that move: the player first.
var bodies_3d: Array[Node3D] = []

var _names: RefCounted
var _found := []
var _solids := []


func _init(names: RefCounted) -> void:
	_names = names


func add_2d(node: Node2D, within: Dictionary) -> Dictionary:
	var is_solid := node is StaticBody2D and not node is AnimatableBody2D
	if is_solid:
		_add_solid(node, within)
	var is_drawn := node is Sprite2D or node is AnimatedSprite2D or node is Polygon2D or node is TouchScreenButton
	if not _is_actor(node, node is CollisionObject2D, is_solid, is_drawn, within):
		return within.merged({"in_actor": true}, true) if is_solid or node is Parallax2D or node is ParallaxLayer else within
	var at: Vector2 = within.to_root * node.get_global_transform_with_canvas().origin
	var found := {"node": node, "at": at, "distance": at.distance_to(within.clip.get_center()), "rank": _rank(node), "words": []}
	if not within.clip.grow(MARGIN).has_point(at) and found.rank != PLAYER:
		return within.merged({"in_actor": true}, true)
	_found.append(found)
	return within.merged({"in_actor": true, "words": found.words}, true)


func add_3d(node: Node3D, within: Dictionary) -> Dictionary:
	var eye := node.get_viewport().get_camera_3d()
	if node is Label3D:
		if eye and eye.is_position_in_frustum(node.global_position) and node.text.strip_edges():
			if texts.size() < LISTED_TEXTS:
				texts.append({"id": _names.id_of(node), "text": node.atr(node.text).strip_edges()})
			else:
				unlisted += 1
		return within
	var is_solid := node is StaticBody3D and not node is AnimatableBody3D
	var is_drawn := node is MeshInstance3D or node is SpriteBase3D or node is CSGShape3D
	# A mesh that carries its own solid body is ground, which the map shows.
	if is_drawn and not node.get_script() and (node.get("use_collision") or node.get_children().any(func(child: Node) -> bool: return child is StaticBody3D)):
		is_drawn = false
	if not _is_actor(node, node is CollisionObject3D, is_solid, is_drawn, within):
		return within.merged({"in_actor": true}, true) if is_solid else within
	var place := node.global_position
	var found := {"node": node, "distance": eye.global_position.distance_to(place) if eye else 0.0, "rank": _rank(node)}
	if eye and eye.is_position_in_frustum(place):
		found.at = within.to_root * eye.unproject_position(place)
	if found.has("at") or found.distance < NEAR_3D or found.rank == PLAYER:
		_found.append(found)
	return within.merged({"in_actor": true}, true)


func finish() -> void:
	_drop_scenery()
	var nearest := _nearest(_found)
	unlisted += _found.size() - nearest.size()
	for found: Dictionary in _found:
		if not found.has("is_listed"):
			continue
		var node: Node = found.node
		var actor := {"id": _names.id_of(node), "at": _numbers(node.global_position)}
		var velocity: Variant = node.get("linear_velocity" if "linear_velocity" in node else "velocity")
		if (velocity is Vector2 or velocity is Vector3) and _numbers(velocity).any(func(part: float) -> bool: return part != 0):
			actor.velocity = _numbers(velocity)
		var picture := _picture_of(node)
		if picture and not actor.id.to_snake_case().begins_with(picture.to_snake_case()):
			actor.picture = picture
		if found.get("words"):
			actor.words = found.words
		if found.has("at"):
			targets[actor.id] = found
			actor.screen = _numbers(found.at)
			if _takes_clicks(node):
				actor.clickable = true
		actors.append(actor)
	for found: Dictionary in nearest:
		if found.node is PhysicsBody3D and not found.node is StaticBody3D:
			bodies_3d.append(found.node)
	unlisted += maxi(0, _solids.size() - LISTED)
	for solid: Dictionary in _nearest(_solids):
		solids.append({"id": _names.id_of(solid.shape), "from": _numbers(solid.box.position), "to": _numbers(solid.box.end)})


func camera(root: Viewport) -> Dictionary:
	var eye := root.get_camera_3d()
	if eye:
		return {"at": _numbers(eye.global_position), "facing": _numbers(-eye.global_basis.z)}
	if root.canvas_transform == Transform2D.IDENTITY:
		return {}
	var seen := root.canvas_transform.affine_inverse() * root.get_visible_rect()
	return {"from": _numbers(seen.position), "to": _numbers(seen.end)}


# A few bare sprites may be the whole game. Of many, or beside 3D bodies, those that were placed in the editor and stay there are scenery.
func _drop_scenery() -> void:
	var bare := _found.filter(func(found: Dictionary) -> bool: return found.rank == BARE and found.node.owner != null)
	var has_3d_bodies := _found.any(func(found: Dictionary) -> bool: return found.node is PhysicsBody3D)
	for found: Dictionary in bare:
		found.is_scenery = (has_3d_bodies or bare.size() > BARE_LISTED) and not _names.has_moved(found.node)
	_found = _found.filter(func(found: Dictionary) -> bool: return not found.get("is_scenery"))


# What its sprite shows, which may be all that tells a cross from a nought.
func _picture_of(node: Node) -> String:
	for part: Node in [node] + node.get_children():
		if part is AnimatedSprite2D and part.visible:
			return "" if part.animation == &"default" else str(part.animation)
		if part is Sprite2D and part.visible and part.texture and not node is PhysicsBody2D:
			var file: String = "" if part.texture.is_built_in() else part.texture.resource_path.get_file().get_basename()
			var is_chosen: bool = part.hframes * part.vframes > 1 and not node.has_node(^"AnimationPlayer")
			return "%s:%d" % [file, part.frame] if is_chosen else file
	return ""


# The parts of an actor, such as its sprite and its hit box, are not listed beside it.
func _is_actor(node: Node, collides: bool, is_solid: bool, is_drawn: bool, within: Dictionary) -> bool:
	if node == node.get_tree().current_scene and not collides:
		return false
	var has_script := node.get_script() != null
	if is_solid:
		return has_script or _takes_clicks(node)
	if node is PhysicsBody2D or node is PhysicsBody3D:
		return true
	if within.in_actor:
		return collides and _takes_clicks(node)
	return collides or is_drawn or (has_script and _is_figure(node))


# A scripted node with a look of its own, unlike one that holds a level or a camera.
func _is_figure(node: Node) -> bool:
	if node is Camera2D or node is Camera3D or node is GridMap:
		return false
	var looks := _looks_in(node)
	return looks <= MOST_LOOKS and (looks > 0 or node.has_method(&"_draw"))


# It stops counting once there are too many for one figure.
func _looks_in(node: Node) -> int:
	var looks := 0
	for child in node.get_children():
		if not (child is CanvasItem or child is Node3D):
			continue
		var is_whole := child is PhysicsBody2D or child is PhysicsBody3D or child is TileMapLayer or child is TileMap or child is GridMap
		if is_whole or (child.get_script() and (child.scene_file_path or child.owner == null)):
			return MOST_LOOKS + 1
		if child is Sprite2D or child is AnimatedSprite2D or child is Polygon2D or child is ColorRect or child is MeshInstance3D or child is SpriteBase3D:
			looks += 1
		looks += _looks_in(child)
		if looks > MOST_LOOKS:
			break
	return looks


func _takes_clicks(node: Node) -> bool:
	if not (node.get("input_pickable") or node.get("input_ray_pickable")):
		return node is TouchScreenButton
	return node.has_method(&"_input_event") or node.has_connections(&"input_event")


func _rank(node: Node) -> int:
	if node is CollisionObject2D or node is CollisionObject3D:
		var eye := node.get_viewport().get_camera_3d()
		if node.name.to_lower() == "player" or (eye and node.is_ancestor_of(eye)):
			return PLAYER
	if node is CharacterBody2D or node is CharacterBody3D or node is VehicleBody3D:
		return 0
	return 1 if node.get_script() or node is CollisionObject2D or node is CollisionObject3D else BARE


func _add_solid(body: StaticBody2D, within: Dictionary) -> void:
	var to_root: Transform2D = within.to_root * body.get_canvas_transform()
	var shapes := body.get_children().filter(func(child: Node) -> bool: return child is CollisionShape2D or child is CollisionPolygon2D)
	for shape: Node2D in shapes:
		var box := _bounds(shape)
		if not shape.disabled and box.size != Vector2.ZERO and within.clip.intersects(to_root * box, true):
			var distance: float = (to_root * box.get_center()).distance_to(within.clip.get_center())
			_solids.append({"shape": body if shapes.size() == 1 else shape, "box": box, "distance": distance, "rank": 0})


func _bounds(shape: Node2D) -> Rect2:
	if shape is CollisionShape2D:
		return shape.global_transform * shape.shape.get_rect() if shape.shape else Rect2()
	var corners: PackedVector2Array = shape.global_transform * shape.polygon
	var box := Rect2(corners[0], Vector2.ZERO) if corners else Rect2()
	for corner in corners:
		box = box.expand(corner)
	return box


func _nearest(things: Array) -> Array:
	# The engine sorts vectors by each part in turn, and far faster than it calls a function to compare.
	var order := PackedVector3Array()
	for at in things.size():
		order.append(Vector3(things[at].rank, things[at].distance if is_finite(things[at].distance) else INF, at))
	order.sort()
	var nearest := []
	for each in order.slice(0, LISTED):
		nearest.append(things[int(each.z)])
		nearest[-1].is_listed = true
	return nearest


# Whole pixels in 2D, and tenths of a metre in 3D.
func _numbers(vector: Variant) -> Array:
	if not vector.is_finite():
		return []
	if vector is Vector2:
		return [roundi(vector.x), roundi(vector.y)]
	return [snappedf(vector.x, 0.1), snappedf(vector.y, 0.1), snappedf(vector.z, 0.1)]
