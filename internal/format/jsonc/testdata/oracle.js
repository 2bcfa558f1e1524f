// Reads one JSON string a line, and prints what jsonc-parser makes of each.
// @ts-check
const { parse } = require("jsonc-parser");

/**
 * @param {string} line
 * @returns {void}
 */
function answer(line) {
  /** @type {import("jsonc-parser").ParseError[]} */
  const errors = [];
  const value = parse(JSON.parse(line), errors, { allowTrailingComma: true, allowEmptyContent: true });
  console.log(JSON.stringify({ value, clean: errors.length === 0 }));
}

console.log(JSON.stringify(require("jsonc-parser/package.json").version));
require("readline").createInterface({ input: process.stdin }).on("line", answer);
