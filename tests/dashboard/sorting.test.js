import assert from "node:assert/strict";
import { test } from "node:test";

import { getNextOrder } from "../../src/colexis/dashboard/assets/sorting.js";

function sortValues(values, kind, previousOrder = null) {
  const rows = values.map((value) => [value]);
  return rows.toSorted(getNextOrder(previousOrder, { index: 0, kind }, rows).compare).flat();
}

test("numbers sort descending, then ascending, with nulls last", () => {
  assert.deepEqual(sortValues([9, null, 10, 0], "count"), [10, 9, 0, null]);
  const descending = getNextOrder(null, { index: 0, kind: "count" }, []);
  assert.deepEqual(sortValues([9, null, 10, 0], "count", descending), [0, 9, 10, null]);
});

test("the order of another column does not affect the direction", () => {
  const otherOrder = getNextOrder(null, { index: 1, kind: "count" }, []);
  assert.deepEqual(sortValues([1, 2], "count", otherOrder), [2, 1]);
});

test("p-values, which arrive as strings, sort ascending by value", () => {
  assert.deepEqual(sortValues(["0.5", "2e-30", "0.04"], "p"), ["2e-30", "0.04", "0.5"]);
});

test("text sorts by locale, with embedded numbers by value", () => {
  assert.deepEqual(sortValues(["Zulu", "Éwé", "a10", "a9"], "text"), ["a9", "a10", "Éwé", "Zulu"]);
});

test("an untyped column of numbers sorts numerically", () => {
  assert.deepEqual(sortValues([0.25, 0.5, -1], "any"), [0.5, 0.25, -1]);
});
