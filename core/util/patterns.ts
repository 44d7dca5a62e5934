/** The source of a regular expression that matches any of these texts as it is, and the longest where several do. */
export function anyOf(texts: Iterable<string>): string {
  const longestFirst = [...texts].toSorted((a, b) => b.length - a.length);
  return longestFirst.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|');
}
