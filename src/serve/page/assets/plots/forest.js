// Places for the nodes of a spanning tree.

/**
 * @typedef {object} TreeNode
 * @property {number} member Its place among the cluster's items.
 * @property {number} depth
 * @property {number} row The middle of the rows that its leaves take.
 * @property {{parent: TreeNode, branch: Branch} | null} above
 */

/**
 * Gives each leaf a row. It does not recurse, since a chain of copies can be thousands deep.
 * @param {number} size
 * @param {Branch[]} branches From parent to child, parents first.
 */
export function layOut(size, branches) {
  /** @type {(TreeNode & {leaves: number, freeRow: number})[]} */
  const nodes = Array.from({ length: size }, (_, member) => ({
    member,
    depth: 0,
    row: 0,
    above: null,
    leaves: 0,
    freeRow: 0,
  }));
  const links = branches.flatMap((branch) => {
    const [parent, child] = [nodes[branch.a], nodes[branch.b]];
    return parent && child ? [{ parent, child, branch }] : [];
  });
  for (const { parent, child, branch } of links.toReversed()) {
    parent.leaves += child.leaves || 1;
    child.above = { parent, branch };
  }
  const page = { freeRow: 0 };
  const place = (/** @type {(typeof nodes)[number]} */ node, /** @type {{freeRow: number}} */ within) => {
    node.freeRow = within.freeRow;
    node.row = within.freeRow + (node.leaves || 1) / 2;
    within.freeRow += node.leaves || 1;
  };
  // A cluster that is cut short can have several roots.
  for (const node of nodes) if (!node.above) place(node, page);
  for (const { parent, child } of links) {
    child.depth = parent.depth + 1;
    place(child, parent);
  }
  return { nodes, rows: page.freeRow, depth: Math.max(...nodes.map((node) => node.depth)) };
}
