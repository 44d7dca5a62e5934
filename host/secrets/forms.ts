/** The ways in which a secret may be written. */

const SHORTEST_DISTINCTIVE = 6;
const LONGEST_WORD = 11;
/** Shorter runs of base64 or hex turn up by chance. */
const SHORTEST_ENCODED = 8;
const SHORTEST_LINE = 16;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

/** A word, a number or a few characters: what a game may well say without meaning the secret. */
export function isCommon(text: string): boolean {
  return text.length < SHORTEST_DISTINCTIVE || (text.length <= LONGEST_WORD && /^(\p{L}+|\d+)$/u.test(text));
}

/** As it is, and escaped for JSON, an address or HTML. Output comes by lines, so each line of a key counts too. */
export function spellingsOf(secret: string): string[] {
  const inJson = (text: string) => JSON.stringify(text).slice(1, -1);
  const inForm = new URLSearchParams({ s: secret }).toString().slice(2);
  const inUrl = [inForm, inForm.replaceAll('+', '%20')];
  const wellFormed = Buffer.from(secret).toString();
  inUrl.push(encodeURIComponent(wellFormed), encodeURI(wellFormed));
  return [
    secret,
    secret.trim(),
    ...secret.split(/\r?\n/).filter((line) => line.length >= SHORTEST_LINE),
    inJson(secret),
    inJson(inJson(secret)),
    inJson(secret).replaceAll('/', '\\/'),
    inJson(secret).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    ...inUrl,
    ...inUrl.map((form) => form.replace(/%../g, (byte) => byte.toLowerCase())),
    secret.replace(/[&<>"']/g, (mark) => ENTITIES[mark] ?? mark),
  ];
}

/** In hex, and in base64 wherever it starts within a longer text, as it does after `user:`. */
export function encodingsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const within = (['base64', 'base64url'] as const).flatMap((encoding) =>
    [0, 1, 2].map((before) =>
      Buffer.concat([Buffer.alloc(before), bytes])
        .toString(encoding)
        .slice(Math.ceil((before * 4) / 3), Math.floor(((before + bytes.length) * 4) / 3)),
    ),
  );
  const hex = bytes.toString('hex');
  return [bytes.toString('base64'), ...within, hex, hex.toUpperCase()].filter(
    (form) => form.replace(/=+$/, '').length >= SHORTEST_ENCODED,
  );
}
