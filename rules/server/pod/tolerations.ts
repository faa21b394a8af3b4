import type { Toleration } from "../../../schemas/types.d.ts";
import { type Checks, type Field, labelValue, qualifiedName } from "../../../src/api/index.ts";

export function checkTolerations(tolerations: Field<readonly Toleration[]>, check: Checks): void {
  for (const toleration of tolerations.items()) checkToleration(toleration, check);
}

function checkToleration(toleration: Field<Toleration>, check: Checks): void {
  const operator = toleration.at("operator").orIfEmpty("Equal");
  const effect = toleration.at("effect");
  check.formatIfSet(toleration.at("key"), qualifiedName);
  if (check.since("1.35") && (operator.value === "Lt" || operator.value === "Gt")) {
    check.invalidUnless("TaintTolerationComparisonOperators", operator, "`operator` must be `Equal` or `Exists`");
  }
  check.oneOf(operator, ["Equal", "Exists"]);
  if (operator.value === "Exists") check.unset(toleration.at("value"), "when `operator` is `Exists`");
  if (operator.value === "Equal") {
    check.required(toleration.at("key"), "unless `operator` is `Exists`, which tolerates every taint");
    check.format(toleration.at("value"), labelValue);
  }
  check.oneOfIfSet(effect, ["NoSchedule", "PreferNoSchedule", "NoExecute"]);
  if (toleration.at("tolerationSeconds").present && effect.value !== "NoExecute") {
    check.invalid(effect, "`effect` must be `NoExecute` when `tolerationSeconds` is set");
  }
}
