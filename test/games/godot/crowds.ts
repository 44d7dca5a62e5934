/** A project whose scene has as many nodes as `crowd.txt` says, such as `10000 sprites`. */
export const CROWD_PROJECT = {
  'project.godot': 'config_version=5\n[application]\nrun/main_scene="res://crowd.tscn"\n',
  'crowd.tscn': `[gd_scene format=3]
[ext_resource type="Script" path="res://crowd.gd" id="1"]
[node name="Crowd" type="Node2D"]
script = ExtResource("1")
`,
  'crowd.gd': `extends Node2D

func _ready() -> void:
	var words := FileAccess.get_file_as_string("res://crowd.txt").split(" ", true, 1)
	var kind: Variant = {"sprites": Sprite2D, "labels": Label, "covered buttons": Button}[words[1]]
	for at in int(words[0]):
		var node: CanvasItem = kind.new()
		node.position = Vector2(at * 7919 % 1100, at * 104729 % 613)
		node.set("text", str(at % 97))
		add_child(node)
	if kind == Button:
		var cover := ColorRect.new()
		cover.size = get_viewport_rect().size * 2
		add_child(cover)
`,
  'crowd.txt': '1 sprites',
};
