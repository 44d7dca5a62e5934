/** Windows takes no notice of the letter case of a variable's name, so there every name is kept in capitals. */
export function variableName(name: string, platform = process.platform): string {
  return platform === 'win32' ? name.toUpperCase() : name;
}

/** Of names that the system takes for one, the last wins. */
export function withSystemNames<Value>(env: Record<string, Value>, platform = process.platform): Record<string, Value> {
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [variableName(name, platform), value]));
}
