extends RefCounted
## The texts of the interface, and the controls that the mouse can reach.

const TEXT_LENGTH := 2000
const LISTED := 500
## Windows are drawn above every layer.
const WINDOW_LAYER := 1 << 32
## Covers are looked up by the square of the screen that they touch.
const SQUARE := 32.0
const LARGE_SQUARES := 64

var texts := []
var controls := []
var targets := {}
var unlisted := 0

var _names: RefCounted
var _windows: Array[Window]
var _found := []
## All that takes the mouse, with its place in the order of drawing.
var _covers := []
var _covers_by_square := {}
var _large_covers := []


func _init(names: RefCounted, root: Window) -> void:
	_names = names
	_windows = root.get_embedded_subwindows()


## Godot's own controls keep these parts out of their list of children.
func has_inner_parts(node: Node) -> bool:
	return node is TabContainer or node is AcceptDialog or node is SpinBox or node is ColorPickerButton


func add(control: Control, within: Dictionary) -> Dictionary:
	var to_root: Transform2D = within.to_root * control.get_global_transform_with_canvas()
	var whole := to_root * Rect2(Vector2.ZERO, control.size)
	var shown := whole.intersection(within.clip)
	if shown.has_area():
		var place := {"node": control, "box": shown, "to_root": to_root, "layer": within.layer, "order": _covers.size()}
		var takes_mouse: bool = control.get_mouse_filter_with_override() != Control.MOUSE_FILTER_IGNORE
		if takes_mouse and not within.get("is_unreachable"):
			_covers.append(place)
		if not (takes_mouse and _add_control(control, place)):
			_add_text(control, within)
	return within.merged({"clip": shown}, true) if control.clip_contents else within


func add_window(window: Window) -> Dictionary:
	var box := Rect2(window.position, window.size)
	var within := {
		"to_root": Transform2D(0, box.position) * window.get_final_transform(),
		"clip": box,
		"layer": WINDOW_LAYER * (_windows.find(window) + 2),
		"in_actor": false,
	}
	var place := {"node": window, "box": box, "layer": within.layer, "order": _covers.size()}
	_covers.append(place.merged({"box": box.grow(1e6)}, true) if window.exclusive or window.popup_window else place)
	if window is PopupMenu:
		for index in window.item_count:
			if not window.is_item_separator(index):
				var text: String = window.atr(window.get_item_text(index))
				var item := {"kind": "item", "text": text, "disabled": window.is_item_disabled(index)}
				if window.is_item_checkable(index):
					item.value = window.is_item_checked(index)
				_found.append(place.merged({"entry": item, "part": text, "menu": window, "index": index}))
	elif window.title:
		texts.append({"id": _names.id_of(window), "text": window.atr(window.title)})
	return within


func finish() -> void:
	# The last drawn are the likeliest to hide something.
	_covers.reverse()
	for cover: Dictionary in _covers:
		_file_cover(cover)
	for place: Dictionary in _found:
		if controls.size() == LISTED:
			unlisted += 1
			continue
		var at: Variant = _reachable_point(place)
		if at == null:
			continue
		var id: String = _names.id_of(place.node, "" if place.has("part") else place.entry.get("text", ""))
		if place.has("part"):
			id = _part_id(("Menu" if place.has("menu") else id) + "_" + _names.word(place.part))
		var box: Rect2 = place.box
		targets[id] = place.merged({"at": at})
		place.entry.merge({"id": id, "box": [roundi(box.position.x), roundi(box.position.y), roundi(box.size.x), roundi(box.size.y)]})
		place.entry.disabled = place.entry.get("disabled", false) or not place.node.can_process()
		controls.append(place.entry)


func _part_id(base: String) -> String:
	var copy := 1
	var id := base
	while targets.has(id):
		copy += 1
		id = "%s_%d" % [base, copy]
	return id


func _add_text(control: Control, within: Dictionary) -> void:
	var text := ""
	if control is RichTextLabel:
		text = control.get_parsed_text()
	elif control is Label or control is Button:
		text = control.atr(control.text)
	elif control is TextureRect and control.get_parent() is Container and _picture_of(control):
		text = "(%s)" % _picture_of(control)
	elif control is ProgressBar or control is TextureProgressBar:
		text = "%s of %s" % [String.num(control.value, 2).trim_suffix(".0"), String.num(control.max_value, 2).trim_suffix(".0")]
	if (control is Label or control is RichTextLabel) and control.visible_characters >= 0:
		text = text.left(control.visible_characters)
	text = text.strip_edges().left(TEXT_LENGTH)
	var holder := control.get_parent()
	var is_repeat: bool = holder is Label and holder.text == control.get("text") or holder is BaseButton and _caption(holder) == text
	if not text or control.self_modulate.a <= 0 or is_repeat:
		return
	if texts.size() >= LISTED:
		unlisted += 1
	else:
		texts.append({"id": _names.id_of(control), "text": text})
		if within.in_actor and within.has("words"):
			within.words.append(texts[-1].id)


# False if a player can do nothing with it.
func _add_control(control: Control, place: Dictionary) -> bool:
	var entry := {}
	if control is BaseButton:
		entry = {"kind": "button", "text": _caption(control), "disabled": control.disabled}
		var picture := "" if entry.text else _picture_of(control)
		if picture:
			entry.picture = picture
		if control is OptionButton or control is MenuButton:
			entry.kind = "menu"
		elif control is ColorPickerButton:
			entry.value = "#" + control.color.to_html(false)
		elif control.toggle_mode:
			entry.value = control.button_pressed
	elif control is LineEdit or control is TextEdit:
		var value: String = "*".repeat(control.text.length()) if control.get("secret") else control.text
		entry = {"kind": "field", "text": control.atr(control.placeholder_text), "value": value.left(TEXT_LENGTH), "disabled": not control.editable}
	elif control is Slider or control is SpinBox:
		entry = {"kind": "slider", "value": control.value, "min": control.min_value, "max": control.max_value, "disabled": not control.editable}
	elif control is TabBar or control is ItemList or control is Tree:
		_add_items(control, place)
		return true
	elif control is ScrollContainer:
		var bar: ScrollBar = control.get_v_scroll_bar()
		if not bar.visible:
			return false
		entry = {"kind": "scroll", "value": bar.value, "min": 0, "max": bar.max_value - bar.page}
		place = place.merged({"range": bar})
	elif control.has_method(&"_gui_input") or control.has_method(&"_get_drag_data") or control.has_method(&"_drop_data") or _is_watched(control):
		_found.append(place.merged({"entry": {"kind": "area", "picture": _picture_of(control)}}))
		return false
	else:
		return false
	_found.append(place.merged({"entry": entry}))
	return true


func _is_watched(control: Control) -> bool:
	return control.gui_input.get_connections().any(
		func(link: Dictionary) -> bool: return link.callable.get_object() != null and link.callable.get_object().get_script() != null
	)


# The name of its image, which may be all that tells a flag from a mine.
func _picture_of(control: Control) -> String:
	var images := [control.get("texture_normal"), control.get("icon"), control.get("texture")]
	if control is TextureButton and control.disabled and control.texture_disabled:
		images[0] = control.texture_disabled
	for child in control.get_children():
		if child is TextureRect and child.visible and child.texture:
			images.push_front(child.texture)
	for image: Variant in images:
		if image is AtlasTexture and image.is_built_in() and image.atlas:
			return "%s:%d,%d" % [image.atlas.resource_path.get_file().get_basename(), image.region.position.x, image.region.position.y]
		if image is Texture2D and not image.is_built_in():
			return image.resource_path.get_file().get_basename()
	return ""


func _caption(button: BaseButton) -> String:
	var text: Variant = button.get("text")
	if text:
		return button.atr(text).strip_edges()
	for label: Label in button.find_children("", "Label", true, false):
		if label.is_visible_in_tree():
			return label.atr(label.text).strip_edges()
	return button.atr(button.tooltip_text)


func _add_items(list: Control, place: Dictionary) -> void:
	if list is TabBar:
		for index: int in list.tab_count:
			if not list.is_tab_hidden(index):
				_add_item(place, list.get_tab_title(index), list.get_tab_rect(index), index == list.current_tab, list.is_tab_disabled(index))
	elif list is ItemList:
		list.force_update_list_size()
		for index: int in list.item_count:
			var box: Rect2 = list.get_item_rect(index)
			box.position.y -= list.get_v_scroll_bar().value
			_add_item(place, list.get_item_text(index), box, list.is_selected(index), list.is_item_disabled(index))
	else:
		var item: TreeItem = list.get_root()
		while item:
			if item != list.get_root() or not list.hide_root:
				_add_item(place, item.get_text(0), list.get_item_area_rect(item), item.is_selected(0), not item.is_selectable(0))
			item = item.get_next_visible()


func _add_item(place: Dictionary, title: String, box: Rect2, is_chosen: bool, is_disabled: bool) -> void:
	var shown: Rect2 = (place.to_root * box).intersection(place.box)
	if shown.has_area():
		var text: String = place.node.atr(title)
		var entry := {"kind": "item", "text": text, "value": is_chosen, "disabled": is_disabled}
		_found.append(place.merged({"box": shown, "part": text, "entry": entry}, true))


# Null if other controls take the mouse all over it.
func _reachable_point(place: Dictionary) -> Variant:
	for share: Vector2 in [Vector2(0.5, 0.5), Vector2(0.1, 0.5), Vector2(0.9, 0.5), Vector2(0.5, 0.1), Vector2(0.5, 0.9)]:
		var point: Vector2 = place.box.position + place.box.size * share
		if not _is_covered(point, place):
			return point
	return null


func _file_cover(cover: Dictionary) -> void:
	var first := Vector2i((cover.box.position / SQUARE).floor())
	var last := Vector2i((cover.box.end / SQUARE).floor())
	if (last.x - first.x + 1) * (last.y - first.y + 1) > LARGE_SQUARES:
		_large_covers.append(cover)
		return
	for y in range(first.y, last.y + 1):
		for x in range(first.x, last.x + 1):
			_covers_by_square.get_or_add(Vector2i(x, y), []).append(cover)


func _is_covered(point: Vector2, place: Dictionary) -> bool:
	for covers: Array in [_large_covers, _covers_by_square.get(Vector2i((point / SQUARE).floor()), [])]:
		for cover: Dictionary in covers:
			if cover.box.has_point(point) and _hides(cover, place):
				return true
	return false


func _hides(cover: Dictionary, place: Dictionary) -> bool:
	if cover.layer < place.layer or (cover.layer == place.layer and cover.order <= place.order):
		return false
	if not place.node.is_ancestor_of(cover.node) or cover.node is Window:
		return true
	return place.node is BaseButton and cover.node.mouse_filter == Control.MOUSE_FILTER_STOP
