/** Reads a project's GDScript, and points the copy's at the bridge's stand-ins for chance, the clock and the mouse. */

const WORLD = 'GamehostWorld';
/** Comments and strings. Splitting by it leaves code at the even places. */
const NOT_CODE = /(#.*|"""[^]*?"""|'''[^]*?'''|"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*')/;
/** A script that is saved inside a scene or a resource, as a quoted string. */
const BUILT_IN = /^(script\/source = ")((?:[^"\\]|\\[^])*)/gm;
/** A receiver that is simple enough to be moved, such as `$Gun`, `camera` or `get_parent().sprite`. */
const RECEIVER = String.raw`(?:[$%][\w/]+|[A-Za-z_]\w*(?:\(\))?)(?:\.\w+(?:\(\))?)*`;
const BEGINS = String.raw`(?<![\p{L}\w.$%]|func +)`;
const code = (pattern: string) => new RegExp(BEGINS + pattern, 'gu');

/** None adds or removes a line, so stacks fit the user's files. */
const CHANGES: [RegExp, string][] = [
  [code(String.raw`randomize\(\)`), `${WORLD}.reseed()`],
  [code(String.raw`RandomNumberGenerator\.new\(\)`), `${WORLD}.generator()`],
  [code(String.raw`Time\.(get_ticks_[mu]sec|get_unix_time_from_system)\b`), `${WORLD}.$1`],
  [code(String.raw`Input\.((?:[gs]et_)?mouse_mode|warp_mouse)\b`), `${WORLD}.$1`],
  [code(String.raw`Engine\.(get_frames_per_second|get_frames_drawn)\b`), `${WORLD}.$1`],
  [code(String.raw`RenderingServer\.(frame_pre_draw|frame_post_draw)\b`), `${WORLD}.$1`],
  [code(String.raw`OS\.(shell_open|shell_show_in_file_manager|alert)\b`), `${WORLD}.$1`],
  [code(String.raw`ResourceLoader\.(load_threaded_get_status)\b`), `${WORLD}.$1`],
  [code(String.raw`(${RECEIVER})\.(get_(?:global|local)_mouse_position)\(\)`), `${WORLD}.$2($1)`],
  [code(String.raw`(get_(?:global|local)_mouse_position)\(\)`), `${WORLD}.$1(self)`],
  [
    code(String.raw`((?:${RECEIVER}\.)?(?:get_viewport\(\)|get_window\(\)|root|_?viewport))\.(get_mouse_position)\(\)`),
    `${WORLD}.$2($1)`,
  ],
  [code(String.raw`(?:${RECEIVER}\.)?(?:get_tree\(\)|get_main_loop\(\)|_?tree)\.quit\b`), `${WORLD}.quit`],
  [/\bis_on_screen\(\)/g, 'has_meta(&"gamehost_on_screen")'],
  [/\.randomize\(\)/g, `.set_seed(${WORLD}.next_seed())`],
];

export function holdsScripts(path: string): boolean {
  return /\.(gd|tscn|tres)$/.test(path);
}

/** The GDScript in a file. */
export function scriptsIn(path: string, text: string): string {
  if (path.endsWith('.gd')) return text;
  return [...text.matchAll(BUILT_IN)].map(([, , quoted = '']) => unquote(quoted)).join('\n');
}

/** Gives the function that changes one file. A name that the project defines itself is left alone. */
export function steadier(allScripts: string): (path: string, text: string) => string {
  const defined = new Set(allScripts.match(/(?<=\bfunc +)(randomize|is_on_screen|get_\w*mouse_position)\b/g));
  const isOwn = (found: string) => [...defined].some((name) => found.endsWith(`${name}()`));
  const change = (part: string) =>
    CHANGES.reduce(
      (changed, [pattern, replacement]) =>
        changed.replace(pattern, (found) => (isOwn(found) ? found : found.replace(pattern, replacement))),
      part,
    );
  const steady = (script: string) =>
    script
      .split(NOT_CODE)
      .map((part, at) => (at % 2 === 0 ? change(part) : part))
      .join('');
  return (path, text) =>
    path.endsWith('.gd')
      ? steady(text)
      : text.replace(BUILT_IN, (_, opening: string, quoted: string) => opening + quote(steady(unquote(quoted))));
}

export interface InputsUsed {
  actions: string[];
  keys: string[];
  readsLetters: boolean;
}

/** What the scripts read besides the project's own input actions. */
export function inputsUsed(allScripts: string): InputsUsed {
  const found = (pattern: RegExp) => [...new Set(allScripts.match(pattern))].sort();
  return {
    actions: found(
      /(?<=["'])ui_(accept|select|cancel|left|right|up|down|home|end|page_up|page_down|focus_next)(?=["'])/g,
    ),
    keys: found(
      /(?<=\bKEY_)([A-Z\d]|F\d\d?|SPACE|ENTER|ESCAPE|TAB|BACKSPACE|DELETE|LEFT|RIGHT|UP|DOWN|SHIFT|CTRL|ALT)\b/g,
    ).map((key) => key.charAt(0) + key.slice(1).toLowerCase()),
    readsLetters: /\.unicode\b|\.as_text|get_keycode_string/.test(allScripts),
  };
}

function unquote(quoted: string): string {
  return quoted.replace(/\\(["\\])/g, '$1');
}

function quote(text: string): string {
  return text.replace(/["\\]/g, '\\$&');
}
