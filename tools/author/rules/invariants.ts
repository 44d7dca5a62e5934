import { compileCondition } from '../../../core/observation/conditions.ts';
import { MANIFEST_FILE } from '../../../core/packaging/lock.ts';
import { messageOf } from '../../../core/protocol/errors.ts';
import type { Document, Finding } from '../../../core/schema/documents.ts';
import type { Manifest } from '../../../schemas/types/manifest.js';

export function invariantFindings({ invariants }: Manifest, lineOf: Document<Manifest>['lineOf']): Finding[] {
  return (Array.isArray(invariants) ? invariants : []).flatMap((invariant, index) => {
    try {
      if (typeof invariant === 'string') compileCondition(invariant);
      return [];
    } catch (error) {
      const path = ['invariants', String(index)];
      const message = `${path.join('.')} is not a condition: ${messageOf(error)}`;
      return [{ file: MANIFEST_FILE, line: lineOf(path), message, fix: 'Write CEL, such as "table.pile >= 0".' }];
    }
  });
}
