packages:
  - apps/*
  - examples
  - packages/*
  - tooling/*

# Their binaries arrive as ordinary packages, so no install script has to run.
ignoredBuiltDependencies:
  - esbuild
  - sharp
