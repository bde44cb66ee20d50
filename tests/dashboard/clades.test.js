import assert from "node:assert/strict";
import { test } from "node:test";

import { buildClades } from "../../src/colexis/dashboard/assets/clades.js";

test("a clade with one child is replaced by that child", () => {
  const rows = [["fin", "Uralic", "Finnic", "Coastal"], ["hun", "Uralic", "Hungaric"], ["ekk", "Uralic", "Finnic", "Coastal"], ["eus"]];
  const toNested = ({ row, name, tipCount, children }) => (row ? row[0] : [name, tipCount, ...children.map(toNested)]);
  const roots = buildClades(rows, (row) => row.slice(1).map((name) => [name, name]));
  assert.deepEqual(roots.map(toNested), [["Uralic", 3, ["Coastal", 2, "fin", "ekk"], "hun"], "eus"]);
});
