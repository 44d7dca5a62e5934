extends RefCounted
## The convention by which any node of a game adds its own state and actions.

const DEPTH := 8

var _nodes := {}


func adopt(node: Node) -> void:
	if node.has_method(&"_gamehost_state") or node.has_method(&"_gamehost_actions"):
		_nodes[node.get_instance_id()] = true


func declared() -> Dictionary:
	var state := {}
	var actions := {}
	for node in _present():
		state.merge(_ask(node, &"_gamehost_state"), true)
		actions.merge(_ask(node, &"_gamehost_actions"))
	return {"state": _plain(state, DEPTH), "actions": _plain(actions, DEPTH * 2)}


## Gives the reason if it is refused.
func act(action: String, args: Dictionary) -> String:
	for node in _present():
		if node.has_method(&"_gamehost_act") and _ask(node, &"_gamehost_actions").has(action):
			var refusal: Variant = Callable(node, &"_gamehost_act").callv([action, _with_integers(args)])
			return refusal if refusal is String else ""
	return "No node in the game has _gamehost_act for %s." % action


func _present() -> Array[Node]:
	var nodes: Array[Node] = []
	for id: int in _nodes.keys():
		var node := instance_from_id(id) as Node
		if node and node.is_inside_tree():
			nodes.append(node)
		else:
			_nodes.erase(id)
	return nodes


func _ask(node: Node, method: StringName) -> Dictionary:
	var given: Variant = node.call(method) if node.has_method(method) else {}
	if given is Dictionary:
		return given
	push_error("%s of %s must return a Dictionary." % [method, node.name])
	return {}


# Godot reads every number in JSON as a float, which is no key of a Dictionary and no case of a match.
func _with_integers(value: Variant) -> Variant:
	if value is Array:
		return value.map(_with_integers)
	if value is Dictionary:
		for key: String in value:
			value[key] = _with_integers(value[key])
	return int(value) if value is float and value == floorf(value) and absf(value) < 2.0 ** 53 else value


func _plain(value: Variant, depth: int) -> Variant:
	if depth == 0:
		return "..."
	match typeof(value):
		TYPE_NIL, TYPE_BOOL, TYPE_INT, TYPE_STRING:
			return value
		TYPE_FLOAT:
			return value if is_finite(value) else str(value)
		TYPE_VECTOR2, TYPE_VECTOR2I:
			return _plain({"x": value.x, "y": value.y}, 2)
		TYPE_VECTOR3, TYPE_VECTOR3I:
			return _plain({"x": value.x, "y": value.y, "z": value.z}, 2)
		TYPE_OBJECT:
			if not is_instance_valid(value):
				return null
			return str(value.name) if value is Node else value.get_class()
		TYPE_DICTIONARY:
			var table := {}
			for key: Variant in value:
				table[str(key)] = _plain(value[key], depth - 1)
			return table
	if typeof(value) < TYPE_ARRAY:
		return str(value)
	var list := []
	for item: Variant in value:
		list.append(_plain(item, depth - 1))
	return list
