import { child, defineReleaseRule, isObject, mayHoldMore, quoted } from "../../src/api/index.ts";
import { CONTAINER_LISTS, enabledAt, isAppTemplate } from "./app-template.ts";

const HANDLERS = ["httpGet", "exec", "grpc", "tcpSocket"];

export default defineReleaseRule({
  id: "app-template-probe-ignored",
  outcome: "dropped",
  severity: "warning",
  summary: "In the values of bjw-s's app-template, a probe has a handler in its `spec` and lacks `custom: true`.",
  why: "Without `custom`, the chart takes only the timings from `spec`, and makes a probe of its own for the primary Service's port.",
  cure: "Add `custom: true` to the probe.",
  source:
    "https://github.com/bjw-s-labs/helm-charts/blob/main/charts/library/common/templates/lib/container/fields/_probes.tpl",
  checkRelease(values, context) {
    if (!isAppTemplate(context)) return;
    for (const { path, value } of CONTAINER_LISTS.flatMap((list) =>
      enabledAt(values.effective, `controllers.*.${list}.*.probes.*`),
    )) {
      if (!isObject(value) || value.enabled !== true || value.custom || mayHoldMore(value)) continue;
      const handler = HANDLERS.find((name) => isObject(child(value.spec, name)));
      if (!handler) continue;
      context.report({
        at: values.at([...path, "spec", handler], "key"),
        message: `app-template ignores this ${quoted(handler)}, since the probe lacks \`custom: true\``,
        effect: "the chart makes a probe of its own for the primary Service's port",
        help: "add `custom: true` beside `spec`",
      });
    }
  },
});
