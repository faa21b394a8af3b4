// `examples` writes what `kubevet explain` shows, since the package has no fixtures. `docs` writes the generated docs.
import rules from "../../rules/index.ts";
import { writeAtomically } from "../../src/system/atomic.ts";
import { packagePath } from "../../src/system/package.ts";
import { examplesFor } from "./examples.ts";
import { referenceOf } from "./markdown.ts";
import { pictureOf } from "./picture.ts";

const examples = examplesFor(
  rules.map(({ id }) => id),
  packagePath(),
);
if (process.argv[2] === "examples") writeAtomically(packagePath("dist", "examples.json"), JSON.stringify(examples));
else {
  writeAtomically(packagePath("docs", "rules.md"), referenceOf(rules, examples));
  writeAtomically(packagePath("docs", "output.svg"), pictureOf(packagePath()));
}
