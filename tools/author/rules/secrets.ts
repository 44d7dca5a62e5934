import { posix } from 'node:path';
import { MANIFEST_FILE, type PackFiles } from '../../../core/packaging/lock.ts';
import type { Document, Finding } from '../../../core/schema/documents.ts';
import { isObject } from '../../../core/util/json.ts';
import { BUNDLE_FOLDER } from '../../../host/packs/bundled.ts';
import type { Manifest } from '../../../schemas/types/manifest.js';

const SECRET_FILE =
  /^(\.env(\..+)?|[._]netrc|\.git-credentials|id_(rsa|dsa|ecdsa|ed25519)|.+\.(p12|pfx|jks|keystore))$/i;
const EXAMPLE_FILE = /\.(example|sample|template|dist)$/i;

/** Only forms that are unmistakable, since a finding stops `pack`. */
const SECRET_TEXT: Record<string, RegExp> = {
  'a private key':
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn]){1,20}(?:Proc-Type|[A-Za-z0-9+/]{40})/,
  'an AWS access key': /\bAKIA(?![A-Z0-9]{9}EXAMPLE)[A-Z0-9]{16}\b(?![+/=])/,
  'a GitHub token': /\b(?:gh[pousr]_[A-Za-z0-9]{36}\b|github_pat_\w{60})/,
  'an npm token': /\bnpm_[A-Za-z0-9]{36}\b|:_authToken *= *[\w-]{20}/,
  'a Slack token': /\bxox[abprs]-\d{8,}-[\w-]{10}/,
  'an API key': /\bsk-(?:(?:ant|proj)-[\w-]{40}|[A-Za-z0-9]{32})|\bAIza[\w-]{35}\b(?![+/=])/,
};

/** Everything in the folder is locked and shipped. A finding never repeats the secret. */
export function secretFindings(files: PackFiles): Finding[] {
  const fix =
    'Everything in the folder is shipped: move it out, and take the value from a setting with "secret": true.';
  return [...files].flatMap(([file, bytes]): Finding[] => {
    // A published package's sample keys are no leak, and the author could not take them out.
    if (file.startsWith(BUNDLE_FOLDER)) return [];
    const name = posix.basename(file);
    if (SECRET_FILE.test(name) && !EXAMPLE_FILE.test(name))
      return [{ file, line: 1, message: 'A file with this name usually holds secrets', fix }];
    const text = bytes.toString('latin1');
    return Object.entries(SECRET_TEXT).flatMap(([what, form]) => {
      const found = form.exec(text);
      if (!found) return [];
      return [
        { file, line: text.slice(0, found.index).split('\n').length, message: `It holds what looks like ${what}`, fix },
      ];
    });
  });
}

export function secretDefaults({ settings }: Manifest, lineOf: Document<Manifest>['lineOf']): Finding[] {
  return Object.entries(isObject(settings) ? settings : {})
    .filter(([, spec]) => isObject(spec) && spec.secret && spec.default)
    .map(([name]) => ({
      file: MANIFEST_FILE,
      line: lineOf(['settings', name, 'default']),
      message: `settings.${name} is secret, but its default ships with the pack`,
      fix: 'Take the default out.',
    }));
}
