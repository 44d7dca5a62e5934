// GSAdmin.Send escapes nothing, cuts long numbers, and drops long strings and large messages. So a reply is
// written out here, as JSON with ' for " and percent-encoded strings, and sent in pages of short pieces.

const PIECE_CHARS = 230;
const PAGE_PIECES = 5;
const REPLIES_KEPT = 8;

function EncodeString(text) {
  local hex = "0123456789abcdef";
  local out = "'";
  foreach (character in text) {
    local code = character & 255;
    local plain = code >= 32 && code < 127 && code != '"' && code != 39 && code != '%' && code != 92;
    out += plain ? code.tochar() : "%" + hex[code >> 4].tochar() + hex[code & 15].tochar();
  }
  return out + "'";
}

function Encode(value) {
  local out = "";
  switch (typeof value) {
    case "null":
      return "null";
    case "string":
      return EncodeString(value);
    case "array":
      foreach (item in value) out += "," + Encode(item);
      return "[" + (out == "" ? "" : out.slice(1)) + "]";
    case "table":
      foreach (key, item in value) out += ",'" + key + "':" + Encode(item);
      return "{" + (out == "" ? "" : out.slice(1)) + "}";
  }
  return value.tostring();
}

class Wire {
  kept = null;

  constructor() {
    this.kept = [];
  }

  // Sends the first page. The others are kept until they are asked for.
  function Reply(id, value) {
    local text = Encode(value);
    if (text.len() > PIECE_CHARS * PAGE_PIECES) this.kept.append({ id = id, text = text });
    if (this.kept.len() > REPLIES_KEPT) this.kept.remove(0);
    this.SendPage(id, id, text, 0);
  }

  function ReplyWithPage(id, of, page) {
    foreach (reply in this.kept) if (reply.id == of) return this.SendPage(id, of, reply.text, page);
    this.SendPage(id, of, "", 0);
  }

  function SendPage(id, of, text, page) {
    local size = PIECE_CHARS * PAGE_PIECES;
    local end = min(text.len(), (page + 1) * size);
    local pieces = [];
    for (local at = page * size; at < end; at += PIECE_CHARS) pieces.append(text.slice(at, min(end, at + PIECE_CHARS)));
    GSAdmin.Send({ id = id, of = of, pages = (text.len() + size - 1) / size, text = pieces });
  }
}
