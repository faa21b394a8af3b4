import invalidKeyValue from "./invalid-key-value.ts";
import misplacedKey from "./misplaced-key.ts";
import misspelledKey from "./misspelled-key.ts";
import rbacGrantsNothing from "./rbac-grants-nothing.ts";

export default [invalidKeyValue, misplacedKey, misspelledKey, rbacGrantsNothing];
