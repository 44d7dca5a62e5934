import { LIMITS } from '../../core/protocol/limits.ts';

const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = Array.from('"\\,[{', (mark) => mark.charCodeAt(0));

/** Parsing costs by the value, not by the byte: a frame of nothing but brackets would hold the thread for seconds. */
export function parseFrame(text: string): unknown {
  if (text.length > LIMITS.frameValues && hasTooManyValues(text))
    throw new Error(`it has more than ${LIMITS.frameValues} values`);
  return JSON.parse(text);
}

function hasTooManyValues(text: string): boolean {
  let values = 0;
  let inText = false;
  for (let at = 0; at < text.length && values <= LIMITS.frameValues; at++) {
    const mark = text.charCodeAt(at);
    if (mark === QUOTE) inText = !inText;
    else if (mark === BACKSLASH) at++;
    else if (!inText && (mark === COMMA || mark === BRACKET || mark === BRACE)) values++;
  }
  return values > LIMITS.frameValues;
}
