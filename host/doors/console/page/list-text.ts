export function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The host's check says what the field takes, which may well be plain text.
    return text;
  }
}

/** A list as a person types it: `0,1`, `0 1`, `red, dark blue`, `[0,1], [2,3]`, or as JSON. */
export function listOf(text: string, ofText = false): unknown {
  const typed = text.trim();
  if (/^[["]/.test(typed)) {
    const [whole, wrapped] = [jsonOrText(typed), jsonOrText(`[${typed}]`)];
    return Array.isArray(whole) ? whole : Array.isArray(wrapped) ? wrapped : text;
  }
  const items = typed.split(ofText || /[^\d\s,;.-]/.test(typed) ? /\s*,\s*/ : /[\s,;]+/).filter(Boolean);
  return ofText ? items : items.map(jsonOrText);
}
