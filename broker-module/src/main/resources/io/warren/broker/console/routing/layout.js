/** Puts a small graph into columns, so that messages flow from left to right. */

/** How far beneath its first child a parent may sit, so that the two are on one screen. */
const MAX_DROP = 4;

/**
 * Gives each node a place {column, row}; rows are fractional, and at least 1 apart in a column. An
 * edge that skips columns gets a place of its own in each, so that it passes behind no node. Edges
 * that close a cycle, as a retry does, are left without a course.
 */
export function layOut(nodes, edges) {
  const { order, forward } = sort(nodes, edges);
  const places = new Map(nodes.map((node) => [node, { column: 0, next: [], approach: [] }]));
  for (const node of order) {
    for (const { to } of forward.get(node)) {
      places.get(to).column = Math.max(places.get(to).column, places.get(node).column + 1);
    }
  }
  const courses = new Map([...forward.values()].flat().map((edge) => [edge, connect(places.get(edge.from), places.get(edge.to))]));
  const freeRows = [];
  for (const place of places.values()) {
    if (place.column === 0) assignRows(place, 0, freeRows);
  }
  return { places, courses, rows: Math.max(...freeRows) };
}

/** The places after the first that an edge visits. Edges to one node share their approach. */
function connect(from, to) {
  const course = [to];
  for (let column = to.column - 1; column > from.column; column--) {
    course.unshift((to.approach[column] ??= { column, next: [course[0]] }));
  }
  from.next.push(course[0]);
  return course;
}

/** As in a tree, each leaf takes a new row, and a parent sits level with the children it placed. */
function assignRows(place, floor, freeRows) {
  place.row = Math.max(floor, freeRows[place.column] ?? 0);
  const rows = [];
  for (const child of place.next) {
    if (child.row === undefined) rows.push(assignRows(child, rows.length > 0 ? rows.at(-1) + 1 : place.row, freeRows));
  }
  if (rows.length > 0) place.row = Math.min((rows[0] + rows.at(-1)) / 2, rows[0] + MAX_DROP);
  freeRows[place.column] = place.row + 1;
  return place.row;
}

/** Orders the nodes along the edges, and gives each its edges that close no cycle. */
function sort(nodes, edges) {
  const order = [];
  const forward = new Map();
  const open = new Set();
  function visit(node) {
    if (forward.has(node)) return;
    open.add(node);
    forward.set(node, edges.filter(({ from, to }) => from === node && !open.has(to)));
    forward.get(node).forEach((edge) => visit(edge.to));
    open.delete(node);
    order.unshift(node);
  }
  const isSource = (node) => !edges.some((edge) => edge.to === node);
  [...nodes.filter(isSource), ...nodes].forEach(visit);
  return { order, forward };
}
