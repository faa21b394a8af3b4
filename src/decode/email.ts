import { compileRegex } from "../base/regex.ts";

// RFC 5322's address as Go reads it: any character beyond ASCII passes, and a comment may only follow a name or an address.
const SPACE = String.raw`[ \t]*`;
const ATOM_CHARACTER = String.raw`[^\x00-\x20\x7f()<>\[\]:;@\\,".]`;
const DOTTED = String.raw`${ATOM_CHARACTER}+(?:\.${ATOM_CHARACTER}+)*`;
const QUOTED_CHARACTER = String.raw`(?:[^\x00-\x08\x0a-\x1f\x7f"\\]|\\[^\x00-\x08\x0a-\x1f\x7f])`;
const DOMAIN_LITERAL = String.raw`\[(?:\d+(?:\.\d+){3}|[\da-fA-F.]*:[\da-fA-F:.]+)\]`;
const ADDRESS = `${SPACE}(?:${DOTTED}|"${QUOTED_CHARACTER}+")@${SPACE}(?:${DOTTED}|${DOMAIN_LITERAL})`;
const COMMENT = String.raw`\(.*\)`;
const NAME = String.raw`(?:(?:${ATOM_CHARACTER}|\.|"${QUOTED_CHARACTER}*")${SPACE})+`;
const MAILBOX = `${SPACE}(?:${ADDRESS}|(?:${NAME}(?:${COMMENT}${SPACE}(?:${NAME})?)?)?<${ADDRESS}>)${SPACE}(?:${COMMENT}${SPACE})?`;
const GROUP_OF_ONE = `${SPACE}${NAME}:${MAILBOX};${SPACE}(?:${COMMENT}${SPACE})?`;

/** `ada@example.com`, or `Ada <ada@example.com>`. */
export function isEmail(text: string): boolean {
  const regex = compileRegex(`^(?:${MAILBOX}|${GROUP_OF_ONE})$`);
  return "test" in regex && regex.test(text);
}
