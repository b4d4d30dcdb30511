export { clientOfPath, fileToInstallIn, projectFilesOf, userFilesOf } from './client-files.ts'
