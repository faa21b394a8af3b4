import admissionPolicy from "./admission-policy.ts";
import limitRange from "./limit-range.ts";
import podSecurity from "./pod-security.ts";
import resourceQuota from "./resource-quota.ts";

export default [admissionPolicy, limitRange, podSecurity, resourceQuota];
