import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { explicitSettings, settingSpecs } from '../../../core/packaging/settings.ts';
import { encodingsOf, isCommon, spellingsOf } from '../../../host/secrets/forms.ts';
import { namesIn, readIfPresent } from '../../../host/storage/files.ts';
import { LEDGER_FILE } from '../../../host/storage/ledger-file.ts';
import { REDACTED, Redactor } from '../../../host/storage/redactor.ts';
import { recordedLines, type Bench } from '../bench.ts';
import { failed, passed, skipped, type CheckResult } from '../report.ts';

/** Anything shorter turns up in a database by chance. */
const SHORTEST = 6;
const PASSWORD_KEY = /(password|passwd|passphrase)$/i;
const TOKEN_KEY = /(token|secret|api[-_]?key)$/i;
/** Games have tokens too, but those have names. */
const LOOKS_RANDOM = /^(?=.*\d.*\d.*\d)(?=.*[a-z])\S{12,}$/i;
/** Where secrets belong, and the pack's own files. */
const NOT_SEARCHED = ['secrets', 'store'].map((name) => join('home', name) + sep);

function credentialsIn(value: unknown, path = ''): [path: string, value: string][] {
  if (typeof value === 'object' && value !== null)
    return Object.entries(value).flatMap(([key, part]) => credentialsIn(part, `${path}/${key}`));
  if (typeof value !== 'string' || value.length < SHORTEST || value.includes(REDACTED)) return [];
  return PASSWORD_KEY.test(path) || (TOKEN_KEY.test(path) && LOOKS_RANDOM.test(value)) ? [[path, value]] : [];
}

function declaredSecrets({ draft: { manifest }, hello, home }: Bench): [name: string, value: string][] {
  const specs = settingSpecs(manifest);
  const settings = Object.entries(explicitSettings(manifest, hello, false)).filter(([name]) => specs[name]?.secret);
  const kept = namesIn(join(home, 'secrets')).flatMap((file) =>
    Object.entries(JSON.parse(readFileSync(join(home, 'secrets', file), 'utf8')) as Record<string, string>),
  );
  const all = [...settings, ...kept].map(([name, value]): [string, string] => [name, String(value)]);
  return all.filter(([, value]) => value.length >= SHORTEST);
}

/** The host edits neither `saved` nor legal actions, so only the pack can keep a secret out of them. */
function faultText(name: string, file: string, isLegal: boolean): string {
  const keepIt = 'Keep it in ctx.secrets only.';
  const isTrace = file.endsWith('trace.jsonl');
  if (isLegal && (isTrace || basename(file).startsWith(LEDGER_FILE) || file.endsWith('wire.jsonl')))
    return `The secret ${name} is in a legal action, which every client is shown as it is. Add it in prepare instead.`;
  if (basename(file).startsWith(LEDGER_FILE))
    return `The secret ${name} is in the ledger, which stores ctx.saved and a flow's memory as they are. ${keepIt}`;
  if (isTrace) return `The secret ${name} is in a reply to the agent. Leave it out of names and action schemas.`;
  const place = file.endsWith('wire.jsonl') ? 'the recording' : `${file.slice(file.indexOf(sep) + 1)} in the home`;
  return `The secret ${name} is in ${place}. ${keepIt}`;
}

/** Every legal action that a reply has listed, as text. */
function legalText({ traceDir }: Bench): string {
  const lines = readIfPresent(join(traceDir, 'trace.jsonl'))?.toString().split('\n').filter(Boolean) ?? [];
  const listed = lines.map((line) => {
    const { reply, text } = JSON.parse(line) as { reply: { legal?: unknown }; text?: string };
    return [JSON.stringify(reply.legal), /^\[legal\b.*(\n(?!\[).*)*/m.exec(text ?? '')?.[0]];
  });
  return listed.flat().join('\n');
}

/** Searches everything that a game has left behind: replies, the recording, the ledger, logs and the pack's cache. */
export class SecretsCheck {
  /** Knows what was found, so that a kept trace does not pass it on. */
  readonly redactor = new Redactor();
  readonly #faults = new Set<string>();
  #isInPlay = false;

  /** The bench must have stopped. */
  search(bench: Bench): void {
    const wire = recordedLines(bench.wireFile);
    this.#isInPlay ||= JSON.stringify(wire).includes(REDACTED);
    for (const [path, value] of wire.flatMap(({ frame }) => credentialsIn(frame))) {
      this.redactor.hide(value);
      const fix = `Mark its setting "secret", keep it in ctx.secrets, or list it in the link's "redact".`;
      this.#faults.add(`${path} in a frame looks like a secret, and would be recorded as it is. ${fix}`);
    }
    const secrets = declaredSecrets(bench);
    this.#isInPlay ||= secrets.length > 0;
    const files = readdirSync(bench.root, { recursive: true, encoding: 'utf8' }).filter(
      (file) => !NOT_SEARCHED.some((folder) => file.startsWith(folder)) && statSync(join(bench.root, file)).isFile(),
    );
    const legal = legalText(bench);
    for (const file of secrets.length > 0 ? files : []) {
      const bytes = readFileSync(join(bench.root, file));
      for (const [name, secret] of secrets) {
        const forms = [...spellingsOf(secret), ...encodingsOf(secret)];
        if (!forms.some((form) => bytes.includes(form))) continue;
        this.redactor.hide(secret);
        this.#faults.add(
          faultText(
            name,
            file,
            forms.some((form) => legal.includes(form)),
          ),
        );
        if (isCommon(secret)) this.#faults.add(`If the game has that word by itself, test with a longer ${name}.`);
      }
    }
  }

  result(): CheckResult {
    if (this.#faults.size > 0) return failed('secrets', [...this.#faults].slice(0, 5).join('\n'));
    if (!this.#isInPlay) return skipped('secrets', 'No secret was in play, and no frame held anything like one.');
    return passed('secrets', 'None is in a reply, the recording, the ledger, a log or the cache.');
  }
}
