extends VBoxContainer
## Stones, the tiny game that this pack plays until you point it at yours.

var pile := 13
var reply := 0
var winner := ""


func _ready() -> void:
	for count in [1, 2, 3]:
		get_node("Take%d" % count).pressed.connect(take.bind(count))
	show_pile()


func take(count: int) -> void:
	pile -= count
	reply = mini(pile, maxi(pile % 4, 1))
	pile -= reply
	if pile == 0:
		winner = "opponent" if reply > 0 else "player"
	show_pile()


func show_pile() -> void:
	$Pile.text = "The %s wins" % winner if winner else "%d stones" % pile
	for count in [1, 2, 3]:
		get_node("Take%d" % count).disabled = count > pile


## gamehost asks every node that has this method.
func _gamehost_state() -> Dictionary:
	return {"pile": pile, "reply": reply, "winner": winner if winner else null}
