/** A command given as one text is split at spaces, except inside quotes. */
export function wordsOf(command: string[]): string[] {
  if (command.length !== 1) return command;
  const words = command[0]?.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}
