export { applyImport, type ImportChoices, type ImportItem, planImport } from './import-servers.ts'
export { install, type Installed, type InstallRequest, uninstall } from './install.ts'
export { blockSource, clientSources, fileSource, type Source } from './sources.ts'
