export { runShell, type ShellJob, type ShellOutcome } from './stdio/run-shell.ts'
export { hurryTrees, treeOptions, watchTree } from './stdio/process-tree.ts'
