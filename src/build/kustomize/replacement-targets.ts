import { compileRegex } from "../../base/regex.ts";
import { quoted } from "../../base/text.ts";
import type { Identity } from "./identity.ts";
import { matchesSelectors } from "./patch-targets.ts";
import { identitiesOf, type Resource } from "./resource.ts";
import type { Setting } from "./setting.ts";
import type { Site } from "./site.ts";

const PARTS = ["group", "version", "kind", "name", "namespace"] as const;

/** One test for each part that a selector gives. */
function testsOf(selector: Setting, site: Site): ((id: Identity) => boolean)[] {
  return PARTS.filter((part) => selector.at(part).text).map((part) => {
    const setting = selector.at(part);
    const regex = compileRegex(`^(?:${setting.text})$`);
    if ("test" in regex) return (id) => regex.test(id[part]);
    site.fail({ at: setting.where(), message: `${quoted(setting.text)} is not a regular expression: ${regex.error}` });
    return () => false;
  });
}

/** Which objects a replacement's target takes. A `reject` entry's identity and its selectors each reject by themselves. */
export function selectorOf(target: Setting, site: Site): (resource: Resource) => boolean {
  const select = target.at("select");
  if (!select.isSet) {
    site.fail({ at: target.where(), message: "the target of a replacement must have a `select`" });
    return () => false;
  }
  const rejects = target.at("reject").items();
  const hasSelectors = (one: Setting): boolean =>
    Boolean(one.at("labelSelector").text || one.at("annotationSelector").text);
  const malformed = [select, ...rejects].find((one) => hasSelectors(one) && matchesSelectors(one, {}) === undefined);
  if (malformed) {
    site.fail({ at: malformed.where(), message: "this is no label selector: write it as `app=web,tier!=db`" });
    return () => false;
  }
  const wanted = testsOf(select, site);
  const unwanted = rejects.map((reject) => testsOf(reject, site)).filter((tests) => tests.length > 0);
  const [wantedLabels, unwantedLabels] = [[select].filter(hasSelectors), rejects.filter(hasSelectors)];
  return (resource) => {
    const ids = identitiesOf(resource);
    const passes = (tests: typeof wanted): boolean => ids.some((id) => tests.every((test) => test(id)));
    const carries = (selector: Setting): boolean => matchesSelectors(selector, resource.built.value) === true;
    return passes(wanted) && wantedLabels.every(carries) && !unwanted.some(passes) && !unwantedLabels.some(carries);
  };
}
