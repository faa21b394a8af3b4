import type { Json } from "../../src/base/json.ts";
import type { Files } from "./building.ts";

/** A system test holds each of these to the real kustomize. */
export interface Case {
  readonly name: string;
  readonly files: Files;
  /** What the first object holds at some top-level keys. */
  readonly gives?: Readonly<Record<string, Json>>;
  /** Each finding as `outcome rule place`, and then ` -> ` and its suggestion. */
  readonly says?: readonly string[];
}

const head = (kind: string, name = "a") => `apiVersion: v1\nkind: ${kind}\nmetadata:\n  name: ${name}\n`;
const X = head("X");
const listed = (text: string | Uint8Array, rest = ""): Files => ({
  "kustomization.yaml": `resources: [r.yaml]\n${rest}`,
  "r.yaml": text,
});
const patched = (text: string, patch: string, target = ""): Files => ({
  ...listed(text, `patches:\n- path: p.yaml\n${target && `  target: {${target}}\n`}`),
  "p.yaml": patch,
});
const ports = (...items: string[]) =>
  `${head("Service")}spec:\n  ports:\n${items.map((item) => `  - {${item}}\n`).join("")}`;
const env = (...items: string[]) =>
  `${head("Pod")}spec:\n  containers:\n  - name: c\n    env:\n${items.map((item) => `    - {${item}}\n`).join("")}`;
const withEnv = (...items: Json[]) => ({ spec: { containers: [{ name: "c", env: items }] } });
const step = (text: string, target = "kind: X") => patched(`${X}s: {list: [1, 2], a/b: 1}\n`, `- {${text}}\n`, target);
const fails = (place: string) => [`rejected invalid-kustomization ${place}`];
const ignores = (place: string) => [`dropped patch-ignored ${place}`];

export const READING: readonly Case[] = [
  {
    name: "yes and off are strings",
    files: listed(`${X}s: {on: yes, b: off, c: True}\n`),
    gives: { s: { on: "yes", b: "off", c: true } },
  },
  {
    name: "a date becomes a time, but a time in brackets stays",
    files: listed(`${X}s:\n- 2024-1-2\n- 2024-02-30\n- 2001-12-14t21:59:43.10-05:00\n- [2001-12-14 21:59:43]\n`),
    gives: { s: ["2024-01-02T00:00:00Z", "2024-02-30", "2001-12-14T21:59:43.1-05:00", ["2001-12-14 21:59:43"]] },
  },
  {
    name: "an annotation is the text that was written",
    files: listed(`${X}  annotations:\n    a: 1.10\n    b: ~\n    c:\n    d: 2024-01-01\n`),
    gives: { metadata: { name: "a", annotations: { a: "1.10", b: "~", c: "", d: "2024-01-01" } } },
  },
  {
    name: "an annotation that is a map is emptied",
    files: listed(`${X}  annotations:\n    a: {b: c}\n`),
    gives: { metadata: { name: "a", annotations: { a: "" } } },
    says: ["dropped silent-loss r.yaml:6"],
  },
  {
    name: "a key wins over a merge below it",
    files: listed(`${X}b: &b {k: 1, l: 1}\ns:\n  k: 2\n  <<: *b\n`),
    gives: { s: { k: 2, l: 1 } },
  },
  {
    name: "two merge keys",
    files: listed(`${X}s:\n  <<: {k: 1}\n  <<: {l: 1}\n`),
    says: ["rejected invalid-yaml r.yaml:7"],
  },
  { name: "a repeated key", files: listed(`${X}s:\n  k: 1\n  k: 1\n`), says: ["rejected duplicate-key r.yaml:7"] },
  {
    name: "a repeated annotation",
    files: listed(`${X}  annotations:\n    k: a\n    k: b\n`),
    gives: { metadata: { name: "a", annotations: { k: "b" } } },
    says: ["dropped duplicate-key r.yaml:7"],
  },
  { name: "a number as a key", files: listed(`${X}s:\n  80: web\n`), says: ["rejected invalid-yaml r.yaml:6"] },
  { name: "a block scalar at an unended last line", files: listed(`${X}s: |\n  a`), gives: { s: "a" } },
  { name: "a tab between comments", files: listed(`${X}s:\n  # a\n\t# b\n  k: 1\n`), gives: { s: { k: 1 } } },
  { name: "empty documents", files: listed(`---\n[]\n---\n{}\n---\n${X}s: 1\n---\n`), gives: { s: 1 } },
  {
    name: "CRLF and a byte order mark",
    files: listed(`\uFEFF${X}s: |\n  a\n`.replaceAll("\n", "\r\n")),
    gives: { s: "a\n" },
  },
  {
    name: "the items of a List come last, and `items` alone makes no List",
    files: listed(
      `kind: XList\nitems:\n- {kind: List, items: [{kind: X, metadata: {name: b}}]}\n---\n${X}items: [1]\n`,
      "sortOptions: {order: fifo}\n",
    ),
    gives: { items: [1] },
  },
  {
    name: "a second JSON object",
    files: listed('{"kind": "X", "metadata": {"name": "a"}}\n{"kind": "X", "metadata": {"name": "b"}}\n'),
    says: ["dropped silent-loss r.yaml:2"],
  },
  {
    name: "a second document in UTF-16",
    files: listed(Buffer.from(`\uFEFF${X}---\n${head("X", "b")}`, "utf16le")),
    says: ["dropped silent-loss r.yaml:6"],
  },
  { name: "a values file", files: listed("replicas: 2\n"), says: ["rejected missing-field r.yaml:1"] },
  {
    name: "a misspelled kind",
    files: listed("apiVersion: v1\nKind: X\n"),
    says: ["rejected unknown-field r.yaml:2 -> kind"],
  },
  {
    name: "no name",
    files: listed("kind: X\nmetadata:\n  generateName: a-\n"),
    says: ["rejected generated-name r.yaml:3"],
  },
  { name: "a single value", files: listed(`${X}---\ntext\n`), says: ["rejected not-an-object r.yaml:6"] },
];

export const MERGING: readonly Case[] = [
  {
    name: "the patch's items come first",
    files: patched(env("name: A", "name: B, value: b"), env("name: C", "name: B, value: c")),
    gives: withEnv({ name: "C" }, { name: "B", value: "c" }, { name: "A" }),
  },
  {
    name: "a number over a quoted string stays a string",
    files: patched(`${X}s: {a: "x", b: x}\n`, `${X}s: {a: 1.10, b: 1.10}\n`),
    gives: { s: { a: "1.10", b: 1.1 } },
  },
  {
    name: "only a null that is written out stays",
    files: patched(`${X}s:\n  a:\n  b: null\n`, X),
    gives: { s: { b: null } },
  },
  {
    name: "a custom resource's list is replaced",
    files: patched(`${X}s: [{name: a}]\n`, `${X}s: [{name: b}]\n`),
    gives: { s: [{ name: "b" }] },
  },
  {
    name: "an embedded built-in object is merged",
    files: patched(
      `${X}s: {apiVersion: v1, kind: ServiceAccount, secrets: [{name: a}]}\n`,
      `${X}s: {secrets: [{name: b}]}\n`,
    ),
    gives: { s: { apiVersion: "v1", kind: "ServiceAccount", secrets: [{ name: "b" }, { name: "a" }] } },
  },
  {
    name: "an item is deleted",
    files: patched(env("name: A", "name: B"), env("name: A, $patch: delete")),
    gives: withEnv({ name: "B" }),
  },
  {
    name: "an item without its key",
    files: patched(env("name: A"), env("value: a")),
    gives: withEnv(),
    says: ignores("p.yaml:9"),
  },
  {
    name: "replace on an item",
    files: patched(env("name: A"), env("name: A, value: a, $patch: replace")),
    says: ignores("p.yaml:9"),
  },
  {
    name: "replace on the object",
    files: patched(`${X}s: 1\n`, `${X}$patch: replace\ns: 2\n`),
    gives: { s: 1 },
    says: ignores("p.yaml:5"),
  },
  {
    name: "a protocol on one side",
    files: patched(ports("port: 80"), ports("port: 80, protocol: TCP, targetPort: 1")),
    says: ignores("p.yaml:7"),
  },
  {
    name: "an ignored item that says nothing new",
    files: patched(ports("port: 80"), ports("port: 80, protocol: TCP")),
  },
  {
    name: "any patch drops the twin of a port with no protocol",
    files: patched(ports("port: 53, protocol: UDP", "port: 53"), head("Service")),
    gives: { spec: { ports: [{ port: 53 }] } },
    says: ignores("p.yaml:1"),
  },
  {
    name: "beside a target, a null label is text",
    files: patched(`${X}  labels: {k: v}\n`, `${X}  labels: {k: null}\n`, "kind: X"),
    gives: { metadata: { name: "a", labels: { k: "null" } } },
    says: ignores("p.yaml:5"),
  },
  { name: "a list over a map", files: patched(`${X}s: {a: 1}\n`, `${X}s: [1]\n`), says: fails("p.yaml:5") },
  {
    name: "an unknown directive",
    files: patched(`${X}s: {a: 1}\n`, `${X}s: {$patch: delte}\n`),
    says: fails("p.yaml:5 -> delete"),
  },
  {
    name: "a misspelled name",
    files: patched(head("X", "storefront"), head("X", "storefornt")),
    says: fails("p.yaml:4 -> storefront"),
  },
  {
    name: "another namespace",
    files: patched(`${X}  namespace: shop\n`, `${X}  namespace: web\n`),
    says: fails("p.yaml:5 -> shop"),
  },
  {
    name: "a target that matches nothing",
    files: patched(X, X, "kind: Z, name: a"),
    says: ignores("kustomization.yaml:4 -> X"),
  },
  {
    name: "a selector",
    files: patched(`${X}  labels: {k: v}\n`, `${X}s: 1\n`, 'labelSelector: "k in (u, v),!l"'),
    gives: { s: 1 },
  },
  {
    name: "a selector with a colon",
    files: patched(X, X, 'labelSelector: "k: v"'),
    says: fails("kustomization.yaml:4"),
  },
  { name: "an empty patch", files: patched(X, "# none\n") },
];

export const STEPPING: readonly Case[] = [
  {
    name: "an index from the end",
    files: step("op: add, path: /s/list/-2, value: 3"),
    gives: { s: { list: [1, 3, 2], "a/b": 1 } },
  },
  { name: "replace adds a key, and yes is true", files: step("op: replace, path: /t, value: yes"), gives: { t: true } },
  {
    name: "an annotation needs no parent",
    files: step("op: add, path: /metadata/annotations/k, value: 1"),
    gives: { metadata: { name: "a", annotations: { k: "1" } } },
  },
  { name: "a label does", files: step("op: add, path: /metadata/labels/k, value: v"), says: fails("p.yaml:1") },
  { name: "an unescaped slash", files: step("op: remove, path: /s/a/b"), says: fails("p.yaml:1 -> /s/a~1b") },
  { name: "a misspelled key", files: step("op: remove, path: /s/lsit/0"), says: fails("p.yaml:1 -> /s/list/0") },
  { name: "an index past the end", files: step("op: replace, path: /s/list/2, value: 1"), says: fails("p.yaml:1") },
  { name: "a failed test", files: step("op: test, path: /s/list/0, value: 2"), says: fails("p.yaml:1") },
  { name: "no target", files: step("op: remove, path: /s", ""), says: fails("kustomization.yaml:3") },
  {
    name: "a fault within an inline patch",
    files: listed(X, "patches:\n- target: {kind: X}\n  patch: |\n\n    - op: add\n      path: /a\n    - op: ad\n"),
    says: fails("kustomization.yaml:4+4"),
  },
  {
    name: "brackets that are not JSON",
    files: patched(X, "[{op: add, path: /a, value: 1}]", "kind: X"),
    says: fails("p.yaml:1"),
  },
];
