import type { ObjectMeta } from "../../../schemas/types.d.ts";
import {
  Checks,
  defineRule,
  dnsLabel,
  type Field,
  type Format,
  firstForm,
  headerOf,
  nameOf,
  pathSegment,
  prefixOf,
  quoted,
  suggesting,
} from "../../../src/api/index.ts";
import { isRequest, lengthProblem, nameFormatOf } from "./name-formats.ts";
import { storedName } from "./stored-name.ts";

export default defineRule<{ readonly metadata?: ObjectMeta }>({
  id: "invalid-name",
  outcome: "rejected",
  summary: "An object's name or namespace is missing, too long, or holds characters that its kind does not allow.",
  why: "Most names must be lower-case DNS names. Some kinds are stricter: a Service, Namespace or StatefulSet takes no dot and at most 63 characters, and a CronJob at most 52.",
  cure: "Use lower-case letters, digits and `-`, and start and end with a letter or digit.",
  source: "https://kubernetes.io/docs/concepts/overview/working-with-objects/names/",
  kinds: "*",
  check(object, context) {
    const metadata = object.at("metadata");
    // Without a schema or metadata, this may be some tool's configuration that only looks like an object.
    if (isRequest(context.header) || (!context.schema && metadata.absent)) return;
    const check = new Checks(context);
    checkName(metadata, check);
    if (context.schema?.namespaced !== false) checkNamespace(metadata.at("namespace"), check);
  },
});

function checkName(metadata: Field<ObjectMeta>, check: Checks): void {
  const { header } = check.context;
  const own = nameFormatOf(header);
  const format: Format = (text) => own(text, check.context.minor);
  const prefix = metadata.at("generateName");
  // The server gives a LimitRange without a name a random one.
  if (prefix.empty && header.groupKind !== "LimitRange") check.required(metadata.at("name"));
  checkSpelling(metadata.at("name"), format, check);
  // Any path segment may start with dots.
  if (own !== pathSegment) checkSpelling(prefix, prefixOf(format), check);
  else check.formatIfSet(prefix, (text) => pathSegment(`${text}a`));

  const stored = storedName(metadata);
  const problem = stored && (format(stored.text) ?? lengthProblem(header, stored.text));
  if (problem) check.invalid(stored.field, `${stored.described} ${problem}`);
}

/** An applier or an overlay gives its namespace to every object, and the server discards it for a cluster-wide kind. */
function checkNamespace(field: Field<string>, check: Checks): void {
  const { schema, built, implied, report } = check.context;
  if (!field.value || !dnsLabel(field.value)) return;
  const isSure = schema?.namespaced || implied || headerOf(firstForm(built).value).namespace !== undefined;
  if (isSure) checkSpelling(field, dnsLabel, check);
  else {
    const message = `${quoted(field.value)} is no valid namespace; but it is not known whether this kind has one`;
    report({ at: field.location, outcome: "unchecked", message });
  }
}

/** Offers the nearest valid spelling. Other objects may refer to the name, so the fix is not safe. */
function checkSpelling(field: Field<string>, format: Format, check: Checks): void {
  const { value } = field;
  const problem = value && format(value);
  if (!value || !problem) return;
  const respelled = value.toLowerCase().replace(/[_. ]/g, (mark) => (mark === "." && !format("a.a") ? mark : "-"));
  const suggestion = format(respelled) ? undefined : respelled;
  check.invalid(field, `${nameOf(field)} ${quoted(value)} ${problem}`, suggesting(field, suggestion));
}
