// Row ordering for tables.

const NUMERIC_KINDS = new Set(["count", "ratio", "bar", "score", "rate", "decimal", "p"]);

// Returns the order after a click on `column`: `previousOrder` reversed if it is the same column,
// otherwise descending for numbers and ascending for text and p-values. Nulls always sort last.
export function getNextOrder(previousOrder, { index, kind }, rows) {
  const isNumeric = NUMERIC_KINDS.has(kind) || rows.some((row) => typeof row[index] === "number");
  const sign = previousOrder?.index === index ? -previousOrder.sign : isNumeric && kind !== "p" ? -1 : 1;
  const compare = ({ [index]: a }, { [index]: b }) => {
    if (a == null || b == null) return (a == null) - (b == null);
    return sign * (isNumeric ? a - b : String(a).localeCompare(String(b), "en", { numeric: true }));
  };
  return { index, sign, compare, direction: sign > 0 ? "ascending" : "descending" };
}
