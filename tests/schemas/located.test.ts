import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fillTemplate, locationTemplate } from "../../src/schemas/template.ts";
import { checkFiles, writeFiles } from "../support/run.ts";
import { catalogSchema, newProject, resource, serve } from "./support.ts";

const LAYOUT = "{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json";
const WIDGET = "/shop.example/widget_v1.json";

test.each([
  [`a/${LAYOUT}`, "1.34", "a/shop.example/widget_v1.json"],
  ["{{ .ResourceKind }}{{ .KindSuffix }}.json", "1.34", "widget-shop-v1.json"],
  ["a/", "1.34", "a/v1.34.0-standalone-strict/widget-shop-v1.json"],
  ["https://a.example/b?ref=c", "v1.33.2", "https://a.example/b/v1.33.2-standalone-strict/widget-shop-v1.json?ref=c"],
])("%s under %s is %s", (text, release, location) => {
  const name = { group: "shop.example", version: "v1", kind: "Widget" };
  expect(fillTemplate(locationTemplate(text, release), name)).toBe(location);
});

test.each(["{{.Kind}}.json", "{{.Group.json"])("the template %s is refused", (text) => {
  expect(() => locationTemplate(text, "1.34")).toThrow("a schema location");
});

test("a local schema gives dropped fields and CEL, and an edit of it is seen through the cache", async () => {
  const project = newProject({ "a.yaml": resource("Widget", "colur"), [`s${WIDGET}`]: catalogSchema("colour") });
  const check = () => project.check("a.yaml", "--schema-location", "default", "--schema-location", `s/${LAYOUT}`);
  expect((await check()).findings).toMatchObject([{ outcome: "dropped", severity: "error", suggestion: "colour" }]);
  const schema = JSON.parse(catalogSchema("colur"));
  schema.properties.spec["x-kubernetes-validations"] = [{ rule: "self.colur == 'red'", message: "only red" }];
  writeFiles(project.cwd, { [`s${WIDGET}`]: JSON.stringify(schema) });
  expect((await check()).findings).toMatchObject([
    { outcome: "rejected", message: expect.stringContaining("only red") },
  ]);
});

test("a schema that is added to a local catalog is seen through the cache, also as a near spelling", async () => {
  const project = newProject({
    "a.yaml": resource("Widget", "colur"),
    "b.yaml": resource("Widgit", "colour"),
    "s/shop.example/gadget_v1.json": catalogSchema("size"),
  });
  const check = async () => (await project.check("a.yaml", "b.yaml", "--schema-location", `s/${LAYOUT}`)).findings;
  expect(await check()).toMatchObject([{ outcome: "unchecked" }, { outcome: "unchecked" }]);
  writeFiles(project.cwd, { [`s${WIDGET}`]: catalogSchema("colour") });
  expect(await check()).toMatchObject([{ suggestion: "colour" }, { suggestion: "Widget" }]);
});

test.each([
  ["CRDs-catalog", "warning"],
  ["schemas", "error"],
])("in the folder %s, a field with no near spelling is unknown with the severity %s", async (folder, severity) => {
  const project = newProject({ "a.yaml": resource("Widget", "weight"), [folder + WIDGET]: catalogSchema("colour") });
  const { findings } = await project.check("a.yaml", "--schema-location", `${folder}/${LAYOUT}`);
  expect(findings).toMatchObject([{ rule: "unknown-field", severity }]);
});

test("a schema that is not structural is still checked", async () => {
  const schema = { properties: { spec: { patternProperties: { "^count": { type: "integer" } } } } };
  const files = { "a.yaml": resource("Widget", "counted"), "widget.json": JSON.stringify(schema) };
  const { findings } = await checkFiles(files, ["a.yaml", "--schema-location", "{{.ResourceKind}}.json"]);
  expect(findings).toMatchObject([{ outcome: "rejected", path: "spec.counted" }]);
});

test("a URL is asked once for each kind, and again only after pull --update", async () => {
  const server = await serve({ [WIDGET]: catalogSchema("colour") });
  const project = newProject({
    "a.yaml": resource("Widget", "colur") + resource("Gadget", "a"),
    ".kubevet.yaml": `catalogs: [.]\nschemaLocations: ["http://me:hunter2@${server.host}/${LAYOUT}"]`,
  });
  for (const args of [[], [], ["--no-cache"]]) {
    expect((await project.check(...args)).findings).toMatchObject([
      { schema: server.url + WIDGET },
      { rule: "no-schema" },
    ]);
  }
  expect(server.requests).toHaveLength(2);
  server.routes[WIDGET] = catalogSchema("colur");
  await project.schemas("pull", "--update");
  expect((await project.check()).rules).toEqual(["no-schema"]);
});

test("a failure is told and not remembered, and a 404 is remembered only for a while", async () => {
  const server = await serve({ "*": (_request, response) => response.writeHead(403).end() });
  const project = newProject({ "a.yaml": resource("Widget", "colur") });
  // Only a file that is not brand new has its result cached.
  utimesSync(join(project.cwd, "a.yaml"), 1, 1);
  const check = () => project.check("--schema-location", `${server.url}/${LAYOUT}`);
  for (const _ of [1, 2])
    expect(await check()).toMatchObject({ rules: ["no-schema"], said: expect.stringContaining("403") });
  delete server.routes["*"];
  expect((await check()).said).not.toContain("403 Forbidden");
  server.routes[WIDGET] = catalogSchema("colour");
  expect((await check()).rules).toEqual(["no-schema"]);
  const cache = join(project.env.KUBEVET_CACHE_DIR!, "locations");
  for (const path of readdirSync(cache, { recursive: true })) utimesSync(join(cache, String(path)), 1, 1);
  expect((await check()).rules).toEqual(["unknown-field"]);
});
