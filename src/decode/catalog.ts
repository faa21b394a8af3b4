import { startsWithPath } from "../base/json.ts";
import type { Reported } from "../model/finding.ts";
import type { Fault, Stray } from "./walk.ts";

const HELP = "if your cluster's CRD is another than this, give it to `kubevet schemas add`";

/** A finding that a later version of the CRD may well not give. */
export function softened(finding: Reported): Reported {
  if (finding.severity !== "error" || finding.at.path[0] === "metadata") return finding;
  return { ...finding, severity: "warning", help: finding.help ? `${finding.help} (${HELP})` : HELP };
}

/** A later CRD has more fields and more choices, and asks for fewer fields. Its types and patterns stay. */
export function lagExcuses({ wants = [], isNewChoice }: Fault): boolean {
  return isNewChoice === true || wants.length > 0;
}

/** A rule about a whole map was run without the fields that may be new, and might hold with them. */
export function restsOn({ finding }: Fault, newFields: readonly Stray[]): boolean {
  return finding.rule !== "wrong-type" && newFields.some(({ path }) => startsWithPath(path, finding.at.path));
}
