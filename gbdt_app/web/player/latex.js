// Converts a formula on screen to LaTeX.
/** @type {Record<string, string>} */
const COMMANDS = {
  ...{ "×": "times", "÷": "div", "·": "cdot", "≈": "approx", "≤": "le", "≥": "ge", "≠": "ne", "±": "pm" },
  ...{ "→": "to", "←": "leftarrow", "…": "ldots", "∞": "infty", "√": "surd", Σ: "sum", Δ: "Delta" },
  ...{ α: "alpha", γ: "gamma", δ: "delta", ε: "varepsilon", λ: "lambda", ν: "nu", σ: "sigma", φ: "phi" },
  ...{ ln: "ln", log: "log", exp: "exp", max: "max", min: "min", "∂": "partial", η: "eta" },
};
/** @type {Record<string, string>} */
const SIGNS = { "−": "-", "′": "'", "½": "\\tfrac{1}{2}", ȳ: "\\bar{y}", ŷ: "\\hat{y}", "%": "\\%" };
/** @type {Record<string, string>} */
const SPELT = { "\\": "\\textbackslash{}", "^": "\\textasciicircum{}", "~": "\\textasciitilde{}" };
const WORD = String.raw`(?:(?![ȳŷ]|\p{Lm})\p{sc=Latin})`;
const SYMBOLS = String.raw`(?:d[LF]|yF|wy)\b`; // these would otherwise be taken for words
const RAISED = String.raw`\^\([^()]+\)|\^−?\w+`;
const PIECE = new RegExp(
  String.raw`[₀-ₜᵢⱼ]+|[⁰¹²³⁴-⁹⁻]+|${RAISED}|${SYMBOLS}|ln\b|${WORD}{2,}(?: ${WORD}+)*|\p{sc=Han}+|.`,
  "gsu",
);

/** @param {string} text */
const asText = (text) => `\\text{${text.replace(/[\\^~{}$&#%_]/g, (sign) => SPELT[sign] ?? `\\${sign}`)}}`;

/** @param {string} piece @returns {string} */
function written(piece) {
  if (Object.hasOwn(COMMANDS, piece)) return `\\${COMMANDS[piece]} `;
  if (Object.hasOwn(SIGNS, piece)) return SIGNS[piece];
  if (new RegExp(`^${SYMBOLS}$`).test(piece)) return piece;
  if (/^\^./.test(piece)) return `^{${textAsLatex(piece.replace(/^\^\(?|\)$/g, ""))}}`;
  const plain = piece.normalize("NFKC").replace("−", "-");
  if (/^[₀-ₜᵢⱼ]/.test(piece)) return `_{${plain}}`;
  if (/^[⁰¹²³⁴-⁹⁻]/.test(piece)) return `^{${plain}}`;
  return /^[a-z\d\s.,:;?=+\-*/()[\]|<>]$/i.test(plain) ? plain : asText(piece);
}

/** @param {string} text @returns {string} */
const textAsLatex = (text) => (text.match(PIECE) ?? []).map(written).join("");

/** @param {Node} node @returns {string} */
function nodeAsLatex(node) {
  if (!(node instanceof Element)) return textAsLatex(node.textContent ?? "");
  const inside = [...node.childNodes].map(nodeAsLatex);
  if (node.matches(".fraction")) return `\\frac{${inside[0]}}{${inside[1]}}`;
  return node.matches("sup") ? `^{${inside.join("")}}` : inside.join("");
}

/** @param {Element} math */
export const asLatex = (math) => nodeAsLatex(math).replace(/\s+/g, " ").trim();

/** Avoids `navigator.clipboard`, which is missing on the plain http that many classrooms use.
 * @param {string} text */
export function copy(text) {
  const give = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", give, { once: true, capture: true });
  return document.execCommand("copy");
}
