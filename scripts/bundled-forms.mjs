/** jsonc-parser's main file is UMD, and hides its own imports from a bundler. */
export const BUNDLED_FORMS = { "jsonc-parser": "./node_modules/jsonc-parser/lib/esm/main.js" };
