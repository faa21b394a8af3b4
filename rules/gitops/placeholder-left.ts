import {
  asWritten,
  type BatchContext,
  defineBatchRule,
  defineCollector,
  describesOtherObjects,
  folderOf,
  idText,
  isWithin,
  type Json,
  type Member,
  type Path,
  quoted,
  stringAt,
} from "../../src/api/index.ts";
import { stringsIn } from "./strings-in.ts";

const VERB = "(?:replace|update|patch|set|change|override|overridden|overwrite|overwritten|fill|define)(?:d|ed)?";
/** It says itself that kustomize is to replace it. */
const FOR_AN_OVERLAY = new RegExp(
  `^[<_ ]*(?:(?:(?:to|will|must)[-_ ]be[-_ ])?${VERB}[-_ ](?:(?:me|this)[-_ ])?(?:in|by|per|via|with)[-_ ](?:(?:the|an?|each|your)[-_ ])?(?:overlay|kustomize|kustomization|patch)\\w*|patch[-_ ]?me)[>_ ]*$`,
  "i",
);
/** It may as well be a dummy that nothing reads, or be filled in by a script. */
const PLACEHOLDER =
  /^(?:<>|[<_]*(?:(?:replace|change|update)[-_ ]?(?:me|this)|to[-_ ]be[-_ ](?:replaced|patched|set)|placeholder|todo|tbd|fixme)[>_]*)$/i;
/** Both take longer to compile than a small file takes to check, and each match has one of these. */
const HINT = /<>|replace|change|update|patch|be[-_ ]set|placeh|todo|tbd|fixme|overlay|kustomiz/i;
const LONGEST = 48;

const placeholders = defineCollector<{ path: Path; text: string }[], Json>({
  id: "placeholders",
  kinds: "*",
  collect({ raw }, { header }) {
    if (header.kind === "Secret" || describesOtherObjects(header)) return undefined;
    const found = stringsIn(raw, (text) => text.length <= LONGEST && isPlaceholder(asWritten(text)));
    return found.length > 0 ? found.map(({ path, text }) => ({ path, text: asWritten(text) })) : undefined;
  },
});

function isPlaceholder(text: string): boolean {
  return HINT.test(text) && (PLACEHOLDER.test(text) || FOR_AN_OVERLAY.test(text));
}

export default defineBatchRule({
  id: "placeholder-left",
  outcome: "breaks",
  severity: "warning",
  summary: "An overlay sends a placeholder that it was meant to replace.",
  why: "A base holds a word such as `REPLACE_IN_OVERLAY` where each cluster needs its own value. Without the patch, the server stores the word.",
  cure: "Patch the field in this overlay, as its siblings do.",
  source: "https://kubectl.docs.kubernetes.io/references/kustomize/glossary/#overlay",
  scope: "batch",
  kinds: "*",
  collectors: [placeholders],
  check(objects, context) {
    const { batch, report } = context;
    if (!batch.isKustomized) return;
    const folder = folderOf(batch.anchor);
    const isApplied = batch.kind !== "kustomization";
    for (const { member, fact } of objects.facts(placeholders)) {
      const isOverlay = isApplied || (/\/overlays?\/[^/]+$/.test(folder) && !isWithin(folder, member.id.file));
      for (const { path, text } of member.implied ? [] : fact) {
        const other = replacer(member, path, isApplied, context);
        if (!other && !(isOverlay && FOR_AN_OVERLAY.test(text))) continue;
        const overlay = { object: { file: batch.anchor, document: 0 }, path: ["resources"] };
        report({
          at: member.at(...path),
          message: `${batch.label} sends the placeholder ${quoted(text)}`,
          effect: "the server stores it as it is",
          help: "patch this field in that overlay",
          related: [
            ...(context.tree.typeOf(batch.anchor) ? [{ at: overlay, label: "this leaves it in place" }] : []),
            ...(other ? [{ at: other.at(...path), label: `${other.batch.label} replaces it` }] : []),
          ],
        });
      }
    }
  },
});

/** The same object in another build, with a real value. A kustomization that nothing applies may be a base that is not in use. */
function replacer(
  member: Member,
  path: Path,
  isApplied: boolean,
  { objectsOf, sent }: BatchContext,
): Member | undefined {
  const parentOf = ({ batch }: Member): string => folderOf(folderOf(batch.anchor));
  return objectsOf(member.id.file).members.find((other) => {
    if (idText(other.id) !== idText(member.id) || other.implied || other.batch.id === member.batch.id) return false;
    const text = isApplied || parentOf(other) === parentOf(member) ? stringAt(sent(other), ...path) : undefined;
    return !!text && !isPlaceholder(asWritten(text));
  });
}
