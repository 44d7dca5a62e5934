/** `layers` are folders of tools/assets/templates. `leavesOut` are files of the common one that go unused. */
export const TEMPLATES = {
  'in-process': { about: 'The game is code inside the pack', layers: ['in-process'] },
  'two-player': { about: 'The same, and two seats can play each other', layers: ['two-player'] },
  http: { about: 'The game serves HTTP', layers: ['http'] },
  websocket: { about: 'The game serves a WebSocket, and pushes its state', layers: ['websocket'] },
  tcp: { about: 'The game speaks lines of JSON over TCP', layers: ['lines', 'tcp'] },
  process: { about: 'The game is a child process, on stdin and stdout', layers: ['lines', 'process'] },
  godot: { about: 'The game is a Godot project, and has no mod', layers: ['godot'], leavesOut: ['game/rules.mjs'] },
  terminal: { about: 'The game runs in a terminal, and has no mod', layers: ['terminal'] },
  web: { about: "The game is a web page, played in the user's browser", layers: ['web'] },
} as const;

export type TemplateName = keyof typeof TEMPLATES;

export const DEFAULT_TEMPLATE: TemplateName = 'in-process';
