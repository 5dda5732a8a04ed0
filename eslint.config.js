import js from "@eslint/js";
import compat from "eslint-plugin-compat";
import globals from "globals";

export default [
  { ignores: [".venv", "dist"] },
  js.configs.recommended,
  compat.configs["flat/recommended"], // it reads the browserslist in package.json
  // ES2023 is the last edition that Safari 16.5 has in full. tsconfig.json's target holds the built-ins to it.
  { languageOptions: { ecmaVersion: 2023, globals: globals.browser } },
];
