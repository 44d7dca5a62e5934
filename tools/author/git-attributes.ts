export const GIT_ATTRIBUTES = '.gitattributes';

const RULE = '# The lock covers files byte for byte, so git must not convert line endings.\n* -text\n';

/** A pack's .gitattributes, with the rule that lets a checkout on Windows match its lock. */
export function keepingLineEndings(present: Buffer | undefined): Buffer {
  if (!present) return Buffer.from(RULE);
  const text = present.toString();
  if (/^\*\s+(-text|binary)(\s|$)/m.test(text)) return present;
  return Buffer.concat([present, Buffer.from(text.endsWith('\n') ? RULE : `\n${RULE}`)]);
}
