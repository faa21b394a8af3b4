/** Returns what is wrong with the text, to follow it in a sentence ("must be ..."), or nothing when it is right. A few depend on the version. */
export type Format = (text: string, minor?: number) => string | undefined;

export function patternFormat(pattern: RegExp, longest: number, wanted: string): Format {
  return (text) => {
    if (text.length > longest) return `has ${text.length} characters, and may have at most ${longest}`;
    return pattern.test(text) ? undefined : `must ${wanted}`;
  };
}

/** The characters that a kind of name may hold. */
interface Alphabet {
  /** Matches a character that is not among them. */
  readonly stray: RegExp;
  readonly described: string;
}

/** Tells which part of a name's rule is broken. `shape` is what it asks beyond its alphabet. */
function nameFormat(pattern: RegExp, longest: number, alphabet: Alphabet, shape: string): Format {
  const whole = patternFormat(pattern, longest, shape);
  return (text) => {
    const problem = whole(text);
    if (!problem || text.length > longest) return problem;
    if (text === "") return "must not be empty";
    const [stray] = alphabet.stray.exec(text) ?? [];
    return stray ? `has ${describeCharacter(stray)}, and must hold only ${alphabet.described}` : problem;
  };
}

function describeCharacter(character: string): string {
  if (character === " ") return "a space";
  if (character === "\n") return "a line break";
  if (!/[\p{C}\p{Z}`]/u.test(character)) return `\`${character}\``;
  return `the character U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
}

const LABEL: Alphabet = { stray: /[^-a-z0-9]/u, described: "lower-case letters, digits and `-`" };
const DOMAIN: Alphabet = { stray: /[^-.a-z0-9]/u, described: "lower-case letters, digits, `-` and `.`" };
const KEY: Alphabet = { stray: /[^-.\w]/u, described: "letters, digits, `-`, `_` and `.`" };
const ENDS = "start and end with a letter or digit";
const PARTS = "have a letter or digit at both ends, and on both sides of each `.`";

export const dnsLabel: Format = nameFormat(/^[a-z0-9](?:[-a-z0-9]*[a-z0-9])?$/, 63, LABEL, ENDS);

export const dns1035Label: Format = nameFormat(
  /^[a-z](?:[-a-z0-9]*[a-z0-9])?$/,
  63,
  LABEL,
  "start with a letter and end with a letter or digit",
);

export const dnsSubdomain: Format = nameFormat(
  /^[a-z0-9](?:[-a-z0-9]*[a-z0-9])?(?:\.[a-z0-9](?:[-a-z0-9]*[a-z0-9])?)*$/,
  253,
  DOMAIN,
  PARTS,
);

const labelPart = nameFormat(/^[A-Za-z0-9](?:[-\w.]*[A-Za-z0-9])?$/, 63, KEY, ENDS);

export const labelValue: Format = (text) => (text === "" ? undefined : labelPart(text));

/** `name` or `example.com/name`: the form of label keys, finalizers and much else. */
export const qualifiedName: Format = (text) => {
  const slash = text.indexOf("/");
  if (slash < 0) return labelPart(text);
  if (text.includes("/", slash + 1)) return "may have only one `/`, between a domain and a name";
  const prefix = dnsSubdomain(text.slice(0, slash));
  if (prefix) return `has a prefix that ${prefix}`;
  const name = labelPart(text.slice(slash + 1));
  return name && `has a name after the \`/\` that ${name}`;
};

/** The loosest rule for an object's name: it only has to fit in a URL's path. */
export const pathSegment: Format = (text) => {
  if (text === "." || text === "..") return "must not be `.` or `..`";
  return /[/%]/.test(text) ? "must not hold `/` or `%`" : undefined;
};

const portLetters = nameFormat(
  /^[a-z0-9]+(?:-[a-z0-9]+)*$/,
  15,
  LABEL,
  "have a letter or digit on both sides of each `-`",
);

/** The name of a container's port, and of whatever refers to one. */
export const portName: Format = (text) =>
  portLetters(text) ?? (/[a-z]/.test(text) ? undefined : "must hold a letter, as it is a port's name");

const keyLetters = nameFormat(/^[-.\w]+$/, 253, KEY, "not be empty");

/** A key of a ConfigMap or Secret, which may become a file's name. */
export const dataKey: Format = (text) =>
  text === "." || text.startsWith("..") ? "must not be `.` or start with `..`" : keyLetters(text);

/** Unlike a label's key, an annotation's may have capitals in its prefix. */
export const annotationKey: Format = (text) => qualifiedName(text.toLowerCase());

export const csiDriverName: Format = nameFormat(
  /^[a-z0-9](?:[-a-z0-9]*[a-z0-9])?(?:\.[a-z0-9](?:[-a-z0-9]*[a-z0-9])?)*$/i,
  63,
  { stray: /[^-.a-zA-Z0-9]/u, described: "letters, digits, `-` and `.`" },
  PARTS,
);

/** A path that does not climb out of where it starts. */
export const pathWithoutParent: Format = (text) =>
  /(?:^|\/)\.\.(?:\/|$)/.test(text) ? "must not have `..` as a part" : undefined;

export const relativePath: Format = (text) =>
  text.startsWith("/") ? "must be a relative path" : pathWithoutParent(text);

/** The format of the start of a name, which may end in `-`. The server then overlooks the character before it too. */
export function prefixOf(format: Format): Format {
  return (text, minor) => format(text.length > 1 && text.endsWith("-") ? `${text.slice(0, -2)}a` : text, minor);
}

export function atMostBytes(most: number): Format {
  return (text) => (Buffer.byteLength(text) > most ? `may take at most ${most} bytes` : undefined);
}

/** Since 1.36 it may start with a digit. */
export const serviceName: Format = (text, minor = 0) => (minor >= 36 ? dnsLabel(text) : dns1035Label(text));
