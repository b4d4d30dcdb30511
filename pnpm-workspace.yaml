packages:
  - apps/*
  - examples
  - packages/*
  - tooling/*

# They work without their install scripts: binaries arrive as ordinary packages.
ignoredBuiltDependencies:
  - esbuild
  - protobufjs
  - sharp

# The example apps pin the first release of SDK 2. They run on the one that our other tests use.
overrides:
  '@modelcontextprotocol/client@2.0.0': ^2.6.0
  '@modelcontextprotocol/node@2.0.0': ^2.1.2
  '@modelcontextprotocol/server@2.0.0': ^2.6.0
