import { McpmoorError, messageOf, systemCode } from '@mcpmoor/diagnostics'

const REASONS: Record<string, string> = {
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EISDIR: 'it is a folder',
  ELOOP: 'its symbolic links form a loop',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'it would pass the limit on file size',
  EROFS: 'the file system is read-only',
}

/** A system error in plain words. */
export const reasonOf = (error: unknown): string => REASONS[systemCode(error) ?? ''] ?? messageOf(error)

export const isAbsent = (error: unknown): boolean => ['ENOENT', 'ENOTDIR'].includes(systemCode(error) ?? '')

export const isDiskFull = (error: unknown): boolean => ['ENOSPC', 'EDQUOT'].includes(systemCode(error) ?? '')

/** The error for a write to `file` that the system refused. */
export function notSaved(file: string, error: unknown): McpmoorError {
  const hint = isDiskFull(error) ? 'free some space, then try again' : undefined
  return new McpmoorError('not-saved', `${file} was not saved: ${reasonOf(error)}`, { cause: error, hint })
}
