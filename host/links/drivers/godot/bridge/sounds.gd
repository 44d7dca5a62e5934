extends RefCounted
## Games wait for sounds to finish. Sound is mixed in real time, so it is held still, and each is ended by the frame count.

## For each player: the playback that is timed, and the seconds of it that have passed.
var _players := {}


func _init() -> void:
	AudioServer.playback_speed_scale = 0.0001


func adopt(node: Node) -> void:
	if node is AudioStreamPlayer or node is AudioStreamPlayer2D or node is AudioStreamPlayer3D:
		_players[node.get_instance_id()] = {"playback": 0, "seconds": 0.0}


func update(seconds: float) -> void:
	for id: int in _players.keys():
		var player := instance_from_id(id) as Node
		if not player or not player.is_inside_tree():
			_players.erase(id)
		elif player.playing and player.can_process() and player.has_stream_playback() and _ends(player, _players[id], seconds):
			player.stop()
			player.finished.emit()


func _ends(player: Node, timed: Dictionary, seconds: float) -> bool:
	var playback: int = player.get_stream_playback().get_instance_id()
	if playback != timed.playback:
		timed.playback = playback
		timed.seconds = snappedf(player.get_playback_position(), 0.1)
	timed.seconds += seconds * player.pitch_scale
	var stream: AudioStream = player.stream
	var length := stream.get_length()
	return length > 0 and timed.seconds >= length and not stream.get("loop") and not stream.get("loop_mode")
