import js from "@eslint/js";
import globals from "globals";

// File, layer and object names must stay text.
const MARKUP_PROPERTIES = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": ["error", ...MARKUP_PROPERTIES.map((property) => ({ property }))],
    },
  },
];
