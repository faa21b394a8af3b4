import { nearest } from "../base/spelling.ts";
import { listed, quoted } from "../base/text.ts";
import type { RuleInfo, Span } from "../model/finding.ts";
import type { Diagnostic } from "../model/report.ts";
import { type Comment, findComments } from "../yaml/comments.ts";
import { countUpTo, Lines, type Range, restOfLine, skipBlank } from "../yaml/lines.ts";
import { LONGEST_EXCERPT } from "./locate.ts";

export const UNUSED = "unused-suppression";
const DIRECTIVES = ["line", "next-line", "document", "file"].map((scope) => `kubevet-disable-${scope}`);
/** Wide on purpose: a near miss is reported rather than left to do nothing. */
const COMMENT = /#[ \t]*(kubevet(?:[-_][\w-]+|:? ?(?:disable|ignore)[\w-]*))([^#\r\n]*)/g;
const MOST_HINTED = 100;
const RULE_OR_REASON = /(?<!\S)--.*|[^\s,:]+/g;

/** One rule, named in one comment. */
interface Suppression {
  readonly rule: string;
  readonly at: Range;
  /** Equal for suppressions that cover the same lines. */
  readonly scope: string;
}

interface Mistake {
  readonly at: Range;
  readonly message: string;
  readonly help: string;
  readonly suggestion?: string;
}

/** Drops the findings in `file` that its comments suppress, and adds one for each comment that does nothing. */
export function applySuppressions(
  file: string,
  text: string,
  diagnostics: readonly Diagnostic[],
  rules: readonly RuleInfo[],
): Diagnostic[] {
  const comments = text.includes("kubevet") ? findComments(text, COMMENT) : [];
  if (comments.length === 0) return [...diagnostics];
  const lines = Lines.of(text);
  const mistakes: Mistake[] = [];
  const scopeOf = scopeReader(text, lines);
  const suppressions = comments.flatMap((comment) => readComment(comment, scopeOf, mistakes));
  const named = new Set(suppressions.map(({ scope, rule }) => `${scope} ${rule}`));
  const documents = [...new Set(comments.map(({ document }) => document))];
  const starts = documents.map(({ start }) => start);
  const used = new Set<string>();

  const isReported = (diagnostic: Diagnostic): boolean => {
    if (diagnostic.file !== file) return true;
    const offset = lines.offsetOf(diagnostic);
    const document = documents[countUpTo(starts, offset) - 1];
    const scopes = ["file", `line ${diagnostic.line}`];
    if (document && offset < document.end) scopes.push(`document ${document.start}`);
    const hits = scopes.map((scope) => `${scope} ${diagnostic.rule}`).filter((key) => named.has(key));
    for (const key of hits) used.add(key);
    return hits.length === 0;
  };

  const kept = diagnostics.filter(isReported);
  const ruleIds = rules.map(({ id }) => id);
  const mayIdle = new Set([UNUSED, ...rules.flatMap(({ id, isAboutChange }) => (isAboutChange ? id : []))]);
  const idle = suppressions.filter(({ scope, rule }) => !mayIdle.has(rule) && !used.has(`${scope} ${rule}`));
  const all = [...mistakes, ...idle.map((suppression, index) => whyIdle(suppression, ruleIds, index < MOST_HINTED))];
  return [...kept, ...all.map((mistake) => diagnosticOf(mistake, file, lines)).filter(isReported)];
}

function readComment({ match, document }: Comment, scopeOf: ScopeReader, mistakes: Mistake[]): Suppression[] {
  const [whole, directive = "", rest = ""] = match;
  const end = match.index + whole.length - rest.length;
  const at = { start: end - directive.length, end };
  if (!DIRECTIVES.includes(directive)) {
    const suggestion = nearest(directive, DIRECTIVES);
    if (!suggestion && !/disable|ignore/.test(directive)) return [];
    const help = `write ${listed((suggestion ? [suggestion] : DIRECTIVES).map(quoted))}`;
    mistakes.push({ at, message: `${quoted(directive)} is not a suppression comment`, help, suggestion });
    return [];
  }
  const rules = [...rest.matchAll(RULE_OR_REASON)].filter(([word]) => !word.startsWith("--"));
  if (rules.length === 0) {
    mistakes.push({ at, message: "the comment names no rule", help: `write ${quoted(`${directive} RULE`)}` });
  }
  const scope = scopeOf(directive, { match, document });
  return rules.map(({ 0: rule, index }) => ({
    rule,
    scope,
    at: { start: end + index, end: end + index + rule.length },
  }));
}

type ScopeReader = (directive: string, comment: Comment) => string;

/** For the comments of one text, in their order. */
function scopeReader(text: string, lines: Lines): ScopeReader {
  let content = 0;
  return (directive, { match: { index }, document }) => {
    if (directive.endsWith("file")) return "file";
    if (directive.endsWith("document")) return `document ${document.start}`;
    if (!directive.endsWith("next-line")) return `line ${lines.lineAt(index)}`;
    // The next line is the next with content, so that comments can be stacked.
    if (content <= index) content = skipBlank(text, restOfLine(text, index).end);
    return `line ${lines.lineAt(content)}`;
  };
}

function whyIdle({ rule, at, scope }: Suppression, ruleIds: readonly string[], wantsHint: boolean): Mistake {
  if (ruleIds.includes(rule)) {
    const where = scope.startsWith("line") ? `on ${scope}` : `in this ${scope.split(" ")[0]}`;
    return { at, message: `there is no ${quoted(rule)} finding ${where} to suppress`, help: "remove the suppression" };
  }
  const help = "`kubevet explain` lists the rules; a reason goes after ` -- `";
  return {
    at,
    message: `there is no rule ${quoted(rule)}`,
    help,
    suggestion: wantsHint ? nearest(rule, ruleIds) : undefined,
  };
}

function diagnosticOf({ at, ...words }: Mistake, file: string, lines: Lines): Diagnostic {
  const span = lines.spanOf(at);
  return {
    file,
    ...span,
    excerpt: commentAlone(lines, span),
    rule: UNUSED,
    severity: "warning",
    outcome: "policy",
    ...words,
  };
}

/** What stands before the comment may be a Secret's value. */
function commentAlone(lines: Lines, { line, column }: Span): string | undefined {
  const text = lines.textOf(line);
  if (text.length > LONGEST_EXCERPT) return undefined;
  const start = text.lastIndexOf("#", column - 1);
  return " ".repeat(start) + text.slice(start);
}
