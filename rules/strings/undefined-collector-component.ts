import { Checks, defineRule, type Field, fieldsAt, isObject, type Json, type Names } from "../../src/api/index.ts";

const effect = "the collector does not start";

export default defineRule({
  id: "undefined-collector-component",
  outcome: "breaks",
  summary: "An OpenTelemetry pipeline names a receiver, a processor or an exporter that its configuration lacks.",
  why: "The collector refuses the configuration, and its pods crash.",
  cure: "Define the component under the same name, with what follows its `/`.",
  source: "https://github.com/open-telemetry/opentelemetry-collector/blob/main/otelcol/config.go",
  kinds: ["OpenTelemetryCollector.opentelemetry.io"],
  check(object, context) {
    const config = object.get("spec").get("config");
    // Another `--config` is merged into this one.
    if (!isObject(config.value) || !object.get("spec").get("args").get("config").absent) return;
    const check = new Checks({ ...context, report: (finding) => context.report({ ...finding, effect }) });
    const verify = (path: string, what: string, ...sections: string[]): void => {
      const names = namesOf(sections.map((section) => config.get(section)));
      for (const field of fieldsAt(`service.${path}[*]`, config))
        if (typeof field.value === "string" && !field.value.includes("$"))
          check.refersTo(field as Field<string>, names, what);
    };
    verify("extensions", "extension", "extensions");
    verify("pipelines[*].receivers", "receiver or connector", "receivers", "connectors");
    verify("pipelines[*].processors", "processor", "processors");
    verify("pipelines[*].exporters", "exporter or connector", "exporters", "connectors");
  },
});

function namesOf(sections: readonly Field<Json>[]): Names {
  const keys = sections.flatMap(({ value }) => (isObject(value) ? Object.keys(value) : []));
  const open = sections.some(({ raw }) => typeof raw === "string") || keys.some((key) => key.includes("$"));
  return { known: new Set(keys), open };
}
