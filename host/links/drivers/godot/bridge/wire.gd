extends RefCounted
## Lines of JSON to and from the host, which listens on the loopback address.

const NEWLINE := 10
## Requests come in quick runs, so the socket is watched closely at first.
const EAGER_USEC := 50_000

var _peer := StreamPeerTCP.new()
var _writing := Mutex.new()


func dial() -> void:
	var door := OS.get_environment("GAMEHOST_BRIDGE").split(" ")
	OS.unset_environment("GAMEHOST_BRIDGE")
	_peer.connect_to_host("127.0.0.1", int(door[0]))
	while _peer.poll() == OK and _peer.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		OS.delay_usec(200)
	_peer.set_no_delay(true)
	_peer.put_data((door[1] + "\n").to_utf8_buffer())


## Any thread may call it.
func write(message: Dictionary) -> void:
	var line := (JSON.stringify(message, "", false) + "\n").to_utf8_buffer()
	_writing.lock()
	if _peer.get_status() == StreamPeerTCP.STATUS_CONNECTED:
		_peer.put_data(line)
	_writing.unlock()


## Blocks. The host sends nothing more until it has the reply.
func read() -> Dictionary:
	if DisplayServer.get_name() != "headless":
		_keep_window_alive()
	var line := PackedByteArray()
	while line.is_empty() or line[-1] != NEWLINE:
		var got := _peer.get_data(maxi(1, _peer.get_available_bytes()))
		if got[0] != OK:
			# The host has gone. Quitting would let the game run on to the end of the frame.
			OS.kill(OS.get_process_id())
		line.append_array(got[1])
	return JSON.parse_string(line.get_string_from_utf8())


# A desktop calls a window that takes no events frozen. Dropping them also keeps a person's input out of the game.
func _keep_window_alive() -> void:
	var began := Time.get_ticks_usec()
	while _peer.poll() == OK and _peer.get_status() == StreamPeerTCP.STATUS_CONNECTED and _peer.get_available_bytes() == 0:
		if Time.get_ticks_usec() - began < EAGER_USEC:
			OS.delay_usec(250)
		else:
			DisplayServer.force_process_and_drop_events()
			OS.delay_msec(10)
