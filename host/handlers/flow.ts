import { fault } from '../../core/errors.ts';
import type { Handler } from './request.ts';

export const flow: Handler<'flow'> = () => {
  throw fault('NOT_SUPPORTED', 'This build runs no flows.');
};
