/** XML 1.0 has no way at all to write these. */
const FORBIDDEN = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** A parser changes a bare carriage return, and in an attribute also tabs and line feeds. */
export function xmlText(text: string, marks = /[<>&"\r]/g): string {
  return text.replace(FORBIDDEN, '\ufffd').replace(marks, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** `content` is markup. */
export function xmlElement(
  tag: string,
  attributes: Record<string, string | number | undefined>,
  content?: string,
): string {
  const written = Object.entries(attributes).flatMap(([name, value]) =>
    value === undefined ? [] : [` ${name}="${xmlText(String(value), /[<>&"\t\r\n]/g)}"`],
  );
  return `<${tag}${written.join('')}${content === undefined ? '/>' : `>${content}</${tag}>`}`;
}
