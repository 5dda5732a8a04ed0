// Keeps the CSS within what the browsers in package.json's browserslist support. See docs/platforms.md.
import autoprefixer from "autoprefixer";
import postcss from "postcss";
import stylelint from "stylelint";

const PREFIXES = "lab/no-missing-prefix";

/**
 * The CSS has no build step, so each declaration that Autoprefixer would add must be written out.
 * @type {import("stylelint").Rule}
 */
const noMissingPrefix = () => async (root, result) => {
  const before = root.clone();
  const written = new Set();
  before.walkDecls((each) => void written.add(each));
  const after = await postcss(autoprefixer({ remove: false })).process(before, { from: result.opts.from });
  after.root.walkDecls((node) => {
    if (!written.has(node))
      stylelint.utils.report({ ruleName: PREFIXES, result, node, message: `Add "${node}" (${PREFIXES})` });
  });
};

export default {
  plugins: ["stylelint-browser-compat", stylelint.createPlugin(PREFIXES, noMissingPrefix)],
  reportNeedlessDisables: true,
  rules: {
    [PREFIXES]: true,
    "plugin/browser-compat": [
      true,
      {
        allow: {
          // A browser that lacks one of these ignores it, and the page still works.
          features: [
            "at-rules.font-face.ascent-override",
            "at-rules.font-face.descent-override",
            "at-rules.font-face.size-adjust",
            "at-rules.page",
            "at-rules.page.size",
            "properties.-webkit-tap-highlight-color",
            "properties.overflow-anchor",
            "properties.scrollbar-width",
            "selectors.-moz-range-thumb",
            "selectors.-webkit-slider-thumb",
            "selectors.fullscreen",
            "selectors.selection",
          ],
        },
      },
    ],

    // That plugin looks at neither nesting, functions nor units, so these rules name what Safari 16.5 lacks.
    // Unlike selector-nested-pattern, the first also sees the rules inside a nested @media.
    "max-nesting-depth": [
      0,
      {
        ignore: ["blockless-at-rules"],
        ignoreRules: [/^[^a-z]/i],
        message: 'Put "& " before a nested element name, which Safari needs before 17.2 (max-nesting-depth)',
      },
    ],
    "declaration-property-value-disallowed-list": [
      { "/.*/": [/\(\s*from\s/i] },
      { message: "Relative colours need Safari 18, so give a fallback and use @supports" },
    ],
    "function-disallowed-list": ["anchor", "anchor-size", "calc-size", "if", "light-dark", "linear", "shape"],
    "unit-disallowed-list": ["cap", "rcap", "rch", "rex", "ric"],
  },
};
