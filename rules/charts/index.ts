import appTemplateProbeIgnored from "./app-template-probe-ignored.ts";
import appTemplateReference from "./app-template-reference.ts";
import chartSchema from "./chart-schema.ts";
import chartValueEmptyItem from "./chart-value-empty-item.ts";
import chartValueField from "./chart-value-field.ts";
import chartValueMisspelled from "./chart-value-misspelled.ts";
import chartValueNumber from "./chart-value-number.ts";
import chartValueUnindented from "./chart-value-unindented.ts";
import chartValueUnread from "./chart-value-unread.ts";
import chartValuesHidden from "./chart-values-hidden.ts";
import chartValuesUnchecked from "./chart-values-unchecked.ts";

/** Of two findings at one place, that of the earlier rule is kept. */
export default [
  chartSchema,
  appTemplateReference,
  appTemplateProbeIgnored,
  chartValueUnread,
  chartValueUnindented,
  chartValueNumber,
  chartValueField,
  chartValueMisspelled,
  chartValueEmptyItem,
  chartValuesHidden,
  chartValuesUnchecked,
];
