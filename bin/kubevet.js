#!/usr/bin/env node
let launcher;
try {
  launcher = require("../dist/launcher.js");
} catch (error) {
  if (error.code !== "MODULE_NOT_FOUND") throw error;
  console.error("kubevet: it was not built: in a clone, run `npm ci`; from git, install with --ignore-scripts=false");
  process.exit(2);
}
launcher.load().run();
