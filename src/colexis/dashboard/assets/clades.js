// Builds a forest from lineages.

// Returns the roots for `rows`, whose ancestors `getLineage` lists as [id, name] from the root down.
// A tip has `row`, and a clade has `name`, `children` and `tipCount`. A clade of one child is replaced by it.
export function buildClades(rows, getLineage) {
  const [root, cladesById] = [{ children: [] }, new Map()];
  for (const row of rows) {
    let parent = root;
    for (const [id, name] of getLineage(row)) {
      if (!cladesById.has(id)) {
        cladesById.set(id, { name, children: [], tipCount: 0 });
        parent.children.push(cladesById.get(id));
      }
      parent = cladesById.get(id);
      parent.tipCount += 1;
    }
    parent.children.push({ row });
  }
  const collapseClade = (clade) => {
    if (clade.row) return clade;
    return clade.children.length === 1 ? collapseClade(clade.children[0]) : { ...clade, children: clade.children.map(collapseClade) };
  };
  return root.children.map(collapseClade);
}
