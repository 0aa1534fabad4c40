// The explorer's JavaScript. Only ESLint's core rules are used, so no plugin is needed.

const globals = `DecompressionStream Plotly ResizeObserver Response TextDecoder URLSearchParams
  addEventListener atob cancelAnimationFrame devicePixelRatio document getComputedStyle history
  innerHeight location matchMedia performance requestAnimationFrame scrollTo scrollY setTimeout`;

const errorRules = `array-callback-return consistent-return eqeqeq no-const-assign no-dupe-class-members
  no-dupe-keys no-duplicate-imports no-eval no-implied-eval no-new-func no-redeclare no-self-compare
  no-undef no-unreachable no-unsafe-optional-chaining no-unused-expressions no-useless-assignment
  no-unused-private-class-members no-unused-vars no-useless-escape no-var prefer-const`;

const mapNames = (names, value) =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, value]));

const htmlSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML", "write"].map((property) => ({
  property,
  message: "Titles and names must not be parsed as HTML: build elements with dom.js.",
}));

// Module syntax that `_bundle_modules` in page.py does not support.
const unsupportedSyntax = [
  "ImportDefaultSpecifier",
  "ImportNamespaceSpecifier",
  "ImportExpression",
  "ExportDefaultDeclaration",
  "ExportAllDeclaration",
  "ExportSpecifier",
];

export default [
  {
    files: ["src/**/*.js"],
    languageOptions: { ecmaVersion: 2023, globals: mapNames(globals, "readonly") },
    rules: {
      ...mapNames(errorRules, "error"),
      "max-lines": ["error", 280],
      "no-restricted-properties": ["error", ...htmlSinks],
      "no-restricted-syntax": ["error", ...unsupportedSyntax],
    },
  },
];
