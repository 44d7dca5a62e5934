extends RefCounted
## Short ids, such as Coin and Coin_2, which last as long as their node is in the tree.

var _ids := {}
var _holders := {}
var _first_places := {}
var _unfit := RegEx.create_from_string("[^\\p{L}\\p{N}_]+")


func id_of(node: Node, text := "") -> String:
	var instance := node.get_instance_id()
	if _ids.has(instance):
		return _ids[instance]
	var base := word(_name_of(node, text))
	var id := base
	var copy := 1
	while _holders.has(id):
		copy += 1
		id = "%s_%d" % [base, copy]
	_holders[id] = instance
	_ids[instance] = id
	return id


## Frees the ids of nodes that have gone, so that a scene that is loaded again has the same ones.
func sweep() -> void:
	for instance: int in _ids.keys():
		var node := instance_from_id(instance) as Node
		if not node or not node.is_inside_tree():
			_holders.erase(_ids[instance])
			_ids.erase(instance)
	for instance: int in _first_places.keys():
		if not is_instance_id_valid(instance):
			_first_places.erase(instance)


## Since it was first asked.
func has_moved(node: Node) -> bool:
	return _first_places.get_or_add(node.get_instance_id(), node.position) != node.position


func word(text: String) -> String:
	var fit := _unfit.sub(text, "_", true).left(32).lstrip("_").rstrip("_")
	return fit if fit else "item"


# Godot calls a spawned node something like @RigidBody2D@5.
func _name_of(node: Node, text: String) -> String:
	if not node.name.begins_with("@"):
		return node.name
	if text:
		return text
	var script := node.get_script() as Script
	var file := node.scene_file_path if node.scene_file_path or not script else script.resource_path
	return file.get_file().get_basename().to_pascal_case() if file else node.get_class()
