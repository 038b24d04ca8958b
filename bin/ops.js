#!/usr/bin/env node
// Committed, so that a package manager can link the command before anything is built.
// CommonJS, which starts faster.
require('../dist/compile-cache.cjs').startProgram('ops-cli')
