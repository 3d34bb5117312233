import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "smart"],
      "no-shadow": "error",
      "no-undef": "off", // tsc knows the globals
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["html", "innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "A program's text must stay text.",
        })),
      ],
    },
  },
];
