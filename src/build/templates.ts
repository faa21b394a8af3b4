const BLOCK_SCALAR = /(?:^|[:-]\s+)[|>][-+\d]*\s*(?:#.*)?$/;
const QUOTED = /"(?:[^"\\]|\\.)*"|'[^']*'/g;
/** Go, Jinja and ERB actions, and a variable that stands for whole lines. */
const ACTION = /\{\{|\{%|<%|%\{|^\s*\{#|^\s*\$[{(A-Z]|[[{,]\s*\$\{/;
/** Quotes inside an action end the YAML string around it. */
const QUOTES_IN_ACTION = /"[^"]*\{\{[^}"]*"|'[^']*\{\{[^}']*'/;
const LONGEST_LINE = 2000;

/** Whether text that is no valid YAML has template actions where YAML cannot: outside comments and strings. */
export function hasTemplateActions(text: string): boolean {
  let blockIndent = Infinity;
  for (const [whole] of text.matchAll(/[^\n]+/g)) {
    const line = whole.slice(0, LONGEST_LINE);
    const indent = line.search(/\S/);
    if (indent < 0 || indent > blockIndent) continue;
    blockIndent = BLOCK_SCALAR.test(line) ? indent : Infinity;
    if (line[indent] === "#") continue;
    if (ACTION.test(line.replace(QUOTED, "").replace(/\s#.*/, "")) || QUOTES_IN_ACTION.test(line)) return true;
  }
  return false;
}

/** ytt's directives are comments, so its templates parse, with nulls where the values go. */
export function isYttTemplate(text: string): boolean {
  return text.includes("#@") && /(?:^|\s)#@(?: (?:load|if|for|def|end)\b|data\/|overlay\/)|[:-] +#@ \S/m.test(text);
}
