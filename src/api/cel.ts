export { compileRegex } from "../base/regex.ts";
export { RESERVED as RESERVED_WORDS } from "../cel/escapes.ts";
export { followFieldPath } from "../cel/field-path.ts";
export { reviewRule } from "../cel/review.ts";
export { celSyntaxFault } from "../cel/syntax-check.ts";
export { verdictsOnDefault } from "../cel/validations.ts";
export { checkValue } from "../decode/value.ts";
export { schemaFrom } from "../model/crd.ts";
