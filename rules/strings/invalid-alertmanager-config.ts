import {
  Checks,
  compileRegex,
  defineRule,
  type Field,
  fieldsAt,
  isList,
  isObject,
  type Json,
  mapsIn,
  mayBeFilledIn,
  type Names,
  namesIn,
  parsePrometheusDuration,
  quoted,
} from "../../src/api/index.ts";
import { documentsOf } from "./documents.ts";
import { HOLDS_FILES } from "./embedded-files.ts";

const RESOURCE = "AlertmanagerConfig.monitoring.coreos.com";
const effect = "this configuration is not loaded, so its alerts are not routed as it says";

interface Defined {
  readonly receivers: Names;
  readonly intervals: Names;
}

const isOpen = (text: string): boolean => mayBeFilledIn(text) || text.includes("$");

export default defineRule({
  id: "invalid-alertmanager-config",
  outcome: "breaks",
  summary: "An Alertmanager route names a receiver or a time interval that is not defined, or has an interval of zero.",
  why: "Alertmanager refuses the whole configuration, and keeps its old one or does not start. The operator leaves out such an AlertmanagerConfig.",
  cure: "Define what the route names, and give `group_interval` and `repeat_interval` a length.",
  source: "https://github.com/prometheus/alertmanager/blob/main/config/config.go",
  kinds: [RESOURCE, ...HOLDS_FILES],
  check(object, context) {
    for (const { root, report } of documentsOf(object, context, "receivers:")) {
      for (const config of mapsIn(root)) {
        const { route, receivers } = config.value ?? {};
        if (!isObject(route) || !isList(receivers)) continue;
        const check = new Checks({ ...context, report: (finding) => report({ ...finding, effect }) });
        const names = fieldsAt("receivers[*].name", config);
        check.unique(names, ({ value }) => (typeof value === "string" && !isOpen(value) ? value : undefined));
        const intervals = ["time_intervals", "mute_time_intervals", "timeIntervals", "muteTimeIntervals"];
        const defined = { receivers: namesOf(config, ["receivers"]), intervals: namesOf(config, intervals) };
        // A chart may add receivers from its other values, and an ExternalSecret's template from a store.
        const isWhole = config.key === "" || context.header.groupKind === RESOURCE || config.key === "config";
        checkRoute(config.get("route"), isWhole ? defined : undefined, check);
      }
    }
  },
});

function namesOf(config: Field<Json>, keys: readonly string[]): Names {
  const { known, open } = namesIn(...keys.map((key) => config.get<Json[]>(key)));
  return { known, open: open || [...known].some((name) => typeof name !== "string" || isOpen(name)) };
}

function checkRoute(route: Field<Json>, defined: Defined | undefined, check: Checks): void {
  const texts = (...paths: string[]): Field<string>[] =>
    paths
      .flatMap((path) => fieldsAt(path, route))
      .filter((field): field is Field<string> => typeof field.value === "string" && !isOpen(field.value));
  if (defined) {
    for (const name of texts("receiver")) check.refersTo(name, defined.receivers, "receiver");
    const lists = ["mute_time_intervals", "active_time_intervals", "muteTimeIntervals", "activeTimeIntervals"];
    for (const name of texts(...lists.map((list) => `${list}[*]`)))
      check.refersTo(name, defined.intervals, "time interval");
  }
  const waits = ["group_wait", "groupWait"];
  for (const field of texts(...waits, "group_interval", "groupInterval", "repeat_interval", "repeatInterval")) {
    const { key, value = "" } = field;
    const duration = parsePrometheusDuration(value);
    if (duration === 0 && !waits.includes(String(key))) check.invalid(field, `${quoted(key)} cannot be zero`);
    if (duration === undefined && value) check.invalid(field, `${quoted(value)} is no duration, such as \`1h30m\``);
  }
  const labels = texts("group_by[*]", "groupBy[*]");
  check.unique(labels);
  const all = labels.length > 1 && labels.find(({ value }) => value === "...");
  if (all) check.invalid(all, "`...` groups by every label, and cannot stand beside another");
  for (const matcher of fieldsAt("matchers[*]", route)) {
    const pattern = matcher.get<string>("value");
    const isRegex = matcher.get("regex").value === true || String(matcher.get("matchType").value).endsWith("~");
    const regex = isRegex && typeof pattern.value === "string" && compileRegex(pattern.value);
    if (regex && "error" in regex) check.invalid(pattern, `the regular expression is not valid: ${regex.error}`);
  }
  for (const inner of fieldsAt("routes[*]", route)) if (inner.present) checkRoute(inner, defined, check);
}
