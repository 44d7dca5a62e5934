/** The server plugin is plain JavaScript, because the game runs it as it is. */
declare module '*/stronghold-agent/server.js' {
  export const DATA_NAMES: string[];
  export const DATA_SHIM: string;
  export function findInstall(start: string): string | undefined;
  export function readInstall(root: string): {
    app: { name?: string; version?: string };
    fingerprint: string;
    sources: Map<string, string>;
    data: Map<string, string>;
  };
}
