extends Node2D

var _bullet: VisibleOnScreenNotifier2D
var _began := Time.get_ticks_msec()
@onready var _player: CharacterBody2D = $Player


func _ready() -> void:
	for cell in [Vector2i(0, 0), Vector2i(0, 2), Vector2i(6, 1)]:
		($Walls as TileMapLayer).set_cell(cell, 0, Vector2i.ZERO)
	($Chest as Area2D).input_event.connect(_on_chest)
	var second := PackedByteArray()
	second.resize(44100)
	var ring := AudioStreamWAV.new()
	ring.data = second
	var bell: AudioStreamPlayer = $Bell
	bell.stream = ring
	bell.play()
	await bell.finished
	await RenderingServer.frame_post_draw
	Run.notes.rang_after = Time.get_ticks_msec() - _began


func _physics_process(_delta: float) -> void:
	_player.velocity.x = 60 * Input.get_action_strength("walk_right")
	_player.move_and_slide()
	if _bullet:
		_bullet.position.x += 10


func _process(_delta: float) -> void:
	Run.notes.mouse = get_global_mouse_position()
	if Input.is_action_just_pressed("shoot"):
		_bullet = VisibleOnScreenNotifier2D.new()
		_bullet.screen_exited.connect(func() -> void: Run.notes.bullets_gone = Run.notes.get("bullets_gone", 0) + 1)
		add_child(_bullet)
	if Input.is_key_pressed(KEY_T):
		get_tree().change_scene_to_file("res://tower.tscn")


func _on_chest(_viewport: Node, event: InputEvent, _shape: int) -> void:
	if event.is_pressed():
		Run.notes.chest = "open"
