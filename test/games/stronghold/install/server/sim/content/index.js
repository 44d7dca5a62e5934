// As in the real simulator, kits are imported by computed name, and a missing one is only logged.
export const kits = {};

for (const profession of ['SNIPER']) {
  const path = `./ops/${profession.toLowerCase()}.js`;
  try {
    kits[profession] = (await import(path)).default;
  } catch (error) {
    console.error(`[content] failed to load ${path}`, error.code);
  }
}
