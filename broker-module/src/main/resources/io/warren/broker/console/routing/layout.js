/** Puts a small graph into columns, so that messages flow from left to right. */

/** Gives each node a {column, row}. Rows are fractional, and at least 1 apart within a column. */
export function layOut(nodes, edges) {
  const { order, forward } = sort(nodes, edges);
  const places = new Map(nodes.map((node) => [node, { column: 0, row: undefined }]));
  const targetsOf = (node) => forward.filter((edge) => edge.from === node).map((edge) => edge.to);
  for (const node of order) {
    for (const target of targetsOf(node)) {
      places.get(target).column = Math.max(places.get(target).column, places.get(node).column + 1);
    }
  }

  // As in a tree, each leaf takes a new row, and a parent sits level with the children it placed.
  const freeRows = [];
  function place(node, floor) {
    const spot = places.get(node);
    spot.row = Math.max(floor, freeRows[spot.column] ?? 0);
    const rows = [];
    for (const target of targetsOf(node)) {
      if (places.get(target).row === undefined) rows.push(place(target, rows.length > 0 ? rows.at(-1) + 1 : spot.row));
    }
    if (rows.length > 0) spot.row = (rows[0] + rows.at(-1)) / 2;
    freeRows[spot.column] = spot.row + 1;
    return spot.row;
  }
  nodes.filter((node) => places.get(node).column === 0).forEach((root) => place(root, 0));
  return places;
}

/** Orders the nodes along the edges, and leaves out those edges that close a cycle, as a retry does. */
function sort(nodes, edges) {
  const order = [];
  const forward = [];
  const open = new Set();
  function visit(node) {
    if (order.includes(node)) return;
    open.add(node);
    for (const edge of edges.filter(({ from, to }) => from === node && !open.has(to))) {
      forward.push(edge);
      visit(edge.to);
    }
    open.delete(node);
    order.unshift(node);
  }
  const isSource = (node) => !edges.some((edge) => edge.to === node);
  [...nodes.filter(isSource), ...nodes].forEach(visit);
  return { order, forward };
}
