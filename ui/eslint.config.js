import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import globals from "globals";
import typescript from "typescript-eslint";

/** The folders of `src`. Each imports only those before it. */
const LAYERS = ["api", "platform", "kit", "viewer", "features", "shell"];

const laterThan = (layer) =>
  LAYERS.slice(LAYERS.indexOf(layer) + 1).map((later) => ({
    regex: `^(\\.\\./)+${later}/`,
    message: `${layer}/ comes before ${later}/, and so cannot import it.`,
  }));

const tauriFrom = (layer) =>
  ["api", "platform"].includes(layer)
    ? []
    : [{ regex: "^@tauri-apps/", message: "This also runs in a browser. Use api/ or platform/." }];

const onlyProps = {
  regex:
    "^(\\.\\./)+((api|platform|features)/|kit/(?!(Segmented|useWidth)$))|^@tauri-apps/|^@tanstack/|^react-router",
  allowTypeImports: true,
  message: "This is part of exported pages, which have no backend. Take props.",
};

const restrict = (files, patterns) => ({
  files: [files],
  rules: { "@typescript-eslint/no-restricted-imports": ["error", { patterns }] },
});

export default typescript.config(
  { ignores: ["dist", "dist-page", "src/api/bindings.ts"] },
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["src/**/*.{ts,tsx}"],
    extends: [typescript.configs.strict],
    plugins: { "react-hooks": hooks },
    rules: {
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector: "JSXAttribute[name.name='dangerouslySetInnerHTML'], Identifier[name='innerHTML']",
          message: "Text from a log stays text.",
        },
        {
          selector:
            "CallExpression[callee.name=/^use(Layout)?Effect$/] > ArrowFunctionExpression[expression=true] > :matches(CallExpression, ChainExpression, LogicalExpression)",
          message:
            "React calls what an effect returns, and some browsers' scrollTo returns a promise. Use void, or return the clean-up from a block.",
        },
      ],
    },
  },
  ...LAYERS.map((layer) => restrict(`src/${layer}/**`, [...laterThan(layer), ...tauriFrom(layer)])),
  restrict("src/viewer/**", [...laterThan("viewer"), onlyProps]),
  restrict("src/shell/page/**", [onlyProps]),
);
