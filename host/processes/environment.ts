export type Environment = Record<string, string | undefined>;

const INHERITED =
  /^(PATH|PATHEXT|HOME|USER|USERNAME|USERPROFILE|LANG|LC_.*|TZ|TMP|TEMP|TMPDIR|XDG_.*|(LOCAL)?APPDATA|PROGRAMFILES.*|PROGRAMDATA|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC)$/i;
/** A pack may call an HTTPS service behind a company's own certificates. */
const CERTIFICATES = 'NODE_EXTRA_CA_CERTS';
/** A game's window opens on the caller's screen. */
const SCREEN = /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY)$/;

function pick(env: Environment, isWanted: (name: string) => boolean): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => value !== undefined && isWanted(name)));
}

/** What any program needs to run, without the variables that may hold the user's passwords. */
export function minimalEnv(): Environment {
  return pick(process.env, (name) => INHERITED.test(name));
}

/** The same for a seat's programs, taken from its caller. The host's own only make up for a caller with no PATH. */
export function seatEnv(caller: Environment = {}): Environment {
  const hasPath = Object.keys(caller).some((name) => /^PATH$/i.test(name));
  return pick(
    hasPath ? caller : { ...process.env, ...caller },
    (name) => INHERITED.test(name) || SCREEN.test(name) || name === CERTIFICATES,
  );
}
