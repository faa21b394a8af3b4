const BLOCK_SCALAR = /(?:^|[:-]\s+)[|>][-+\d]*\s*(?:#.*)?$/;
const QUOTED = /"(?:[^"\\]|\\.)*"|'[^']*'/g;
/** Go, Jinja and ERB actions where a line, a key or a value starts, and a variable that stands for whole lines. */
const LEADING_ACTION = /(?:^[\s-]*|:\s+|[[{,]\s*)(?:\{\{|\{%|<%|%\{)|^\s*\{#|^\s*\$[{(A-Z]|[[{,]\s*\$\{/;
/** `{name}/app` in a value's place, which YAML takes for a map with text after it. */
const LEADING_NAME = /(?:^\s*-|:)\s+\{[A-Za-z_][\w-]*\}[\w/.:@-]/;
/** FreeMarker's and the Template Toolkit's directives, and a placeholder that stands for a whole line. */
const LINE_OF_TEMPLATE = /^\s*(?:<\/?[#@]\w|\[%|\[\[-? |<[A-Z][A-Z\d_]+>\s*$|(?:__|@@?|%%?)[A-Z][A-Z\d_]+[_@%]+\s*$)/;
/** Within a value, an action is plain text to YAML, unless it has YAML's own marks in it or stands in brackets. */
const MARKS_IN_ACTION = /^[^"'#]*(?:\{\{|<%)[^{}<>]*:(?:\s|$)/;
const DISRUPTIVE_ACTION = /(?:^[\s-]*|:\s+)[[{].*(?:\{\{|\{%|<%|\$\{)|\{%/;
/** Quotes inside an action end the YAML string around it. */
const QUOTES_IN_ACTION = /"[^"]*\{\{[^}"]*"|'[^']*\{\{[^}']*'|["'](?:\{\{|\{%|<%)[^"']*$/;
/** Prometheus fills these in, long after the manifest is applied. */
const ALERT_ACTION = /\{\{\s*\$(?:labels|value|externalLabels)\b[^}]*\}\}/g;
/** `#{name}#` and `##NAME##` in a value's place are comments to YAML, and leave a null. */
const COMMENT_TOKEN = /^[ -]*(?:[\w./-]+:|-) +(?:#\{[\w.-]+\}|##[A-Z][A-Z\d_]*##)/;
const YTT_DIRECTIVE = /(?:^|\s)#@(?: (?:load|if|for|def|end)\b|data\/|overlay\/)|[:-] +#@ \S/;
const LONGEST_LINE = 2000;

/** What a block string holds is some other program's text. */
function hasLine(text: string, test: (line: string) => boolean): boolean {
  let blockIndent = Infinity;
  for (const [whole] of text.matchAll(/[^\r\n]+/g)) {
    const line = whole.slice(0, LONGEST_LINE);
    const indent = line.search(/\S/);
    if (indent < 0 || indent > blockIndent) continue;
    blockIndent = BLOCK_SCALAR.test(line) ? indent : Infinity;
    if (test(line)) return true;
  }
  return false;
}

/** Whether text that is no valid YAML has template actions where YAML cannot, and which so explain why it is none. */
export function hasTemplateActions(text: string): boolean {
  return hasLine(text, (written) => {
    if (written.trimStart()[0] === "#") return false;
    const line = written.replace(ALERT_ACTION, "x");
    const bare = line.replace(QUOTED, "").replace(/\s#.*/, "");
    return (
      LEADING_ACTION.test(bare) ||
      LEADING_NAME.test(bare) ||
      LINE_OF_TEMPLATE.test(bare) ||
      DISRUPTIVE_ACTION.test(bare) ||
      MARKS_IN_ACTION.test(line) ||
      QUOTES_IN_ACTION.test(line)
    );
  });
}

/** A manual's example leaves lines out with `...`. At the start of a line, that is YAML's own end of a document. */
export function hasElision(text: string): boolean {
  return text.includes("...") && hasLine(text, (line) => /^(?: +(?:- +)?| *# ?)\.\.\.\s*$/.test(line));
}

export function hasCommentTokens(text: string): boolean {
  return (text.includes("#{") || text.includes("##")) && hasLine(text, (line) => COMMENT_TOKEN.test(line));
}

/** ytt's directives are comments, so its templates parse, with nulls where the values go. */
export function isYttTemplate(text: string): boolean {
  return text.includes("#@") && hasLine(text, (line) => YTT_DIRECTIVE.test(line));
}
