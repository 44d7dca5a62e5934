extends RefCounted
## The ground, as rows of text: the tiles in view in 2D, and the heights around the player in 3D.

const MOST_CELLS := Vector2i(64, 40)
const LAYERS_SHOWN := 3
const KINDS := "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
## In metres, each way from the player.
const REACH := 6
const HEADROOM := 3.0
const DEPTH := 9.4

var _layers := []


## False if the node holds no tiles.
func add(node: Node, within: Dictionary) -> bool:
	if node is TileMapLayer:
		_add_layer(node, within)
	elif node is TileMap:
		for layer in node.get_children(true):
			if layer is TileMapLayer and layer.get_index(true) < node.get_layers_count():
				_add_layer(layer, within, node.name)
	return node is TileMapLayer or node is TileMap


func maps(bodies_3d: Array[Node3D]) -> Array:
	var drawn := _layers.map(_tiles).filter(func(map: Dictionary) -> bool: return not map.is_empty())
	var solid := drawn.filter(func(map: Dictionary) -> bool: return map.kind == "solid")
	# Where some tiles are solid, the others are scenery.
	var shown := (solid if solid else drawn).slice(0, LAYERS_SHOWN)
	return shown + [_heights(bodies_3d)] if bodies_3d else shown


func _add_layer(layer: TileMapLayer, within: Dictionary, name := "") -> void:
	if not layer.enabled or not layer.tile_set:
		return
	var to_root: Transform2D = within.to_root * layer.get_global_transform_with_canvas()
	var seen: Rect2 = to_root.affine_inverse() * within.clip.grow(-0.5)
	var cells := Rect2i(layer.local_to_map(seen.position), Vector2i.ZERO)
	for corner in [seen.end, Vector2(seen.position.x, seen.end.y), Vector2(seen.end.x, seen.position.y)]:
		cells = cells.expand(layer.local_to_map(corner))
	cells.size += Vector2i.ONE
	cells = cells.intersection(layer.get_used_rect())
	cells = cells.intersection(Rect2i(cells.get_center() - MOST_CELLS / 2, MOST_CELLS))
	if cells.has_area():
		_layers.append({"layer": layer, "cells": cells, "name": name if name else str(layer.name)})


func _tiles(found: Dictionary) -> Dictionary:
	var layer: TileMapLayer = found.layer
	var cells: Rect2i = found.cells
	var letters := {}
	var rows := []
	for y in range(cells.position.y, cells.end.y):
		var row := ""
		for x in range(cells.position.x, cells.end.x):
			row += _letter(layer, Vector2i(x, y), letters)
		rows.append(row)
	var has_solid := rows.any(func(row: String) -> bool: return row.contains("#"))
	if letters.is_empty():
		return {}
	if has_solid:
		var scenery := RegEx.create_from_string("[^#]")
		rows = rows.map(func(row: String) -> String: return scenery.sub(row, ".", true))
	var first := layer.to_global(layer.map_to_local(cells.position))
	var size := Vector2(layer.tile_set.tile_size) * layer.global_scale
	return {
		"name": found.name,
		"kind": "solid" if has_solid else "tiles",
		"first": [cells.position.x, cells.position.y],
		"at": [roundi(first.x), roundi(first.y)],
		"cell": [roundi(size.x), roundi(size.y)],
		"rows": rows,
	}


# A letter follows from the tile's place in the tile set, so it means the same wherever the camera is.
func _letter(layer: TileMapLayer, cell: Vector2i, letters: Dictionary) -> String:
	var source_id := layer.get_cell_source_id(cell)
	if not layer.tile_set.has_source(source_id):
		return "."
	var atlas := layer.get_cell_atlas_coords(cell)
	var kind := Vector4i(source_id, atlas.x, atlas.y, layer.get_cell_alternative_tile(cell))
	if not letters.has(kind):
		var source := layer.tile_set.get_source(source_id)
		var is_solid := source is TileSetAtlasSource and source.has_tile(atlas) and _is_solid(layer, cell)
		letters[kind] = "#" if is_solid else KINDS[posmod(source_id + atlas.x + atlas.y * 11, KINDS.length())]
	return letters[kind]


func _is_solid(layer: TileMapLayer, cell: Vector2i) -> bool:
	var tile := layer.get_cell_tile_data(cell)
	if tile and layer.collision_enabled:
		for physics in layer.tile_set.get_physics_layers_count():
			if tile.get_collision_polygons_count(physics) > 0:
				return true
	return false


# Rays find any ground that a body can stand on, whether it is a grid, a mesh or a CSG shape.
func _heights(bodies: Array[Node3D]) -> Dictionary:
	var player := bodies[0]
	var space := player.get_world_3d().direct_space_state
	var centre := player.global_position.round() if player.global_position.is_finite() else Vector3.ZERO
	var ray := PhysicsRayQueryParameters3D.new()
	ray.collision_mask = player.collision_mask
	ray.exclude = Array(bodies.map(func(body: Node3D) -> RID: return body.get_rid()), TYPE_RID, "", null)
	ray.hit_from_inside = true
	var rows := []
	for z in range(-REACH, REACH + 1):
		var row := ""
		for x in range(-REACH, REACH + 1):
			ray.from = centre + Vector3(x, HEADROOM, z)
			ray.to = centre + Vector3(x, -DEPTH, z)
			var hit := space.intersect_ray(ray) if space else {}
			row += _height_letter(roundi(hit.position.y - centre.y)) if hit else "."
		rows.append(row)
	var first := [int(centre.x) - REACH, int(centre.z) - REACH]
	return {"name": "ground", "kind": "heights", "first": first, "level": int(centre.y), "rows": rows}


func _height_letter(height: int) -> String:
	if height >= HEADROOM:
		return "#"
	return str(height) if height >= 0 else KINDS[-height - 1]
