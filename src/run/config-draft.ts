import { relativeTo } from "../base/paths.ts";
import { listed } from "../base/text.ts";
import { CONFIG_VERSION } from "../config/config.ts";
import type { ApplierName } from "../model/applier.ts";
import { BUNDLED_MINORS, TESTED_MINOR } from "../schemas/bundled.ts";
import { unitsReading } from "./findings.ts";
import { namedVersions } from "./schemas.ts";
import type { Session } from "./session.ts";

const FOREIGN_FOLDER = /(?:^|\/)(vendor|third_party|testdata)\//;

/** A first config for a repository. */
export function draftConfig(session: Session): string {
  const [found] = session.select([session.root]);
  const files = found?.files ?? [];
  const relative = (file: string): string => relativeTo(session.root, file);
  const foreign = new Set(files.flatMap((file) => FOREIGN_FOLDER.exec(relative(file))?.[1] ?? []));
  const own = files.filter((file) => !FOREIGN_FOLDER.test(relative(file)));
  // Manifests must hold on the oldest cluster that they reach.
  const [version] = found ? namedVersions(found.project.tree) : [];
  const appliers = new Set(found && unitsReading(found.project, own).flatMap(({ applier }) => applier ?? []));
  const sections = [
    `version: ${CONFIG_VERSION}`,
    versionSection(version),
    applierSection(appliers),
    foreign.size ? `ignore:\n${[...foreign].map((name) => `  - ${name}/`).join("\n")}` : "# ignore:\n#   - generated/",
    "# `kubevet explain` lists the rules.\n# rules:\n#   deprecated-api: error",
  ];
  return `${sections.join("\n\n")}\n`;
}

function versionSection(found: { file: string; minor: number } | undefined): string {
  const newest = Math.max(...BUNDLED_MINORS);
  if (!found) return `# Set this to your cluster's version.\nkubernetesVersion: "1.${TESTED_MINOR}"`;
  const caveat = `# Beyond 1.${newest}, the newest that is bundled, an unknown built-in field or kind is only a warning.\n`;
  const source = `# Your cluster's version, as in ${JSON.stringify(found.file).replace(/[^ -~]/g, "?")}.\n`;
  return `${source}${found.minor > newest ? caveat : ""}kubernetesVersion: "1.${found.minor}"`;
}

// Left as a comment: a repository's bootstrap files are often applied by something else than the rest.
function applierSection(found: ReadonlySet<ApplierName>): string {
  const tools = [...found].filter((applier) => applier !== "helm").sort();
  const [likely = "kubectl-apply"] = tools;
  const why = tools.length
    ? `# kubevet sees for itself which paths are applied by ${listed(tools, "and")}. To name one applier for all paths:`
    : "# Naming what applies the manifests adds the rejections that only it causes.";
  return `${why}\n# applier: ${likely}`;
}
