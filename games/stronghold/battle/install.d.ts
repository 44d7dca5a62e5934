/** The server plugin is plain JavaScript, because the game runs it as it is. */
declare module '*/stronghold-agent/layout.js' {
  export const DATA_NAMES: string[];
  export const DATA_SHIM: string;
  export const TREES: Record<string, string>;
  export function isLeftOut(name: string): boolean;
  export function fingerprinted(sources: Map<string, string>, data: Map<string, string>): string;
}
