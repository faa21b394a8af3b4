import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { load } from "js-yaml";
import { describe, expect, test } from "vitest";
import packSchema from "../../schemas/pack.schema.json";
import { UsageError } from "../../src/base/errors.ts";
import { readPack } from "../../src/packs/file.ts";
import { ROOT } from "../support/run.ts";

const HEAD = "- id: team/a\n  kinds: [Service]\n";
const GOOD = `${HEAD}  assert: "true"\n  message: no\u00a0good\n`;

describe("a faulty pack names its line", () => {
  test.each([
    [`${HEAD}  asert: "true"`, "3:3: a rule has no key `asert`; did you mean `assert`?"],
    [`${HEAD}  assert: "self +"\n  message: m`, "3:11: `assert` does not compile"],
    [`${HEAD}  assert: slef > 1\n  message: m`, "3:11: `assert` does not compile"],
    [`${HEAD}  assert: "true"`, "1:3: a rule with `assert` needs `message`"],
    [HEAD, "1:3: a rule needs `assert`, `names`, `implies`, `installs`, `refers`, `makes` or `has`"],
    [`${GOOD}  names: [a]`, "5:3: a rule has `assert` or `names`, not both"],
    [`${GOOD}${GOOD}`, "5:7: an earlier rule has the id `team/a` too"],
    [`${GOOD}  severity: warnign`, "5:13: `severity` must be `error`, `warning` or `info`; did you mean `warning`?"],
    [`${GOOD}  at: spec..ports`, "5:7: `spec..ports` is no path"],
    [`${GOOD}  at: $container.image`, "did you mean `$containers`?"],
    [
      `${GOOD}  help: "{metadata.name}"`,
      "5:9: `{metadata.name}` names no variable; did you mean `{object.metadata.name}`?",
    ],
    [`${GOOD}  let: { a: b, b: "1" }`, "`let.a` does not compile"],
    [`${GOOD}  let: { self: "1" }`, "`self` cannot be the name of a variable"],
    [`${GOOD}  constructor: 1`, "a rule has no key `constructor`"],
    [
      GOOD.replace("Service", "Deployment"),
      "2:11: `Deployment` is no kind of the core group; did you mean `Deployment.apps`?",
    ],
    [GOOD.replace("[Service]", "Service"), "2:10: `kinds` must be a list"],
    [GOOD.replace("team/a", "Team A"), "1:7: an id holds only"],
    ["rules: []", "a pack must be a list"],
    ["- text", "1:3: a rule must be a mapping"],
    ["- id: [", "team.yaml:1:"],
    [`${GOOD}---\n${GOOD}`, "a pack must be one YAML document"],
  ])("%j", (text, message) => {
    expect(() => readPack("team.yaml", text)).toThrow(UsageError);
    expect(() => readPack("team.yaml", text)).toThrow(message);
  });
});

describe.each(["rules/packs", "examples"])("the packs in %s", (folder) => {
  const validate = new Ajv({ allowUnionTypes: true }).compile(packSchema);
  const names = readdirSync(join(ROOT, folder)).filter((name) => name.endsWith(".yaml") && name !== "shop.yaml");

  test.each(names)("%s is sound, by kubevet and by its JSON Schema", (name) => {
    const text = readFileSync(join(ROOT, folder, name), "utf8");
    const rules = readPack(name, text);
    expect(rules.length).toBeGreaterThan(0);
    expect(validate(load(text))).toBe(true);
    if (folder === "rules/packs") expect(rules.filter((rule) => "check" in rule && !rule.source)).toEqual([]);
  });
});
