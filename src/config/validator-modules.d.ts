// The build turns this import of a JSON Schema into its precompiled Ajv validator.
declare module "*.schema.json?validator" {
  const validate: import("ajv").ValidateFunction;
  export default validate;
}
