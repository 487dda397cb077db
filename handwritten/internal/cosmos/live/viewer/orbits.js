// Where things are, by the editor's rules: motion is uniform in angle about the centre of an ellipse.

const RADIANS = Math.PI / 180;
const ORIGIN = { x: 0, y: 0, z: 0 };

const vector = (x = 0, y = 0, z = 0) => ({ x, y, z });
const add = (a, b) => vector(a.x + b.x, a.y + b.y, a.z + b.z);
const length = (v) => Math.hypot(v.x, v.y, v.z);

function turn(a, b, degrees = 0) {
  const cos = Math.cos(degrees * RADIANS), sin = Math.sin(degrees * RADIANS);
  return [a * cos - b * sin, a * sin + b * cos];
}

function rotate({ x, y, z }, angles) {
  [x, y] = turn(x, y, angles.orbitRotZ);
  [z, x] = turn(z, x, angles.orbitRotY);
  [y, z] = turn(y, z, angles.orbitRotX);
  return { x, y, z };
}

// A path is centre + major·cos θ + minor·sin θ + velocity·t, where θ = speed·t + phase.
const STILL = { centre: ORIGIN, major: ORIGIN, minor: ORIGIN, velocity: ORIGIN, speed: 0, phase: 0 };

function ellipse(size, shape, centre, speed, phase) {
  const narrowing = Math.sqrt(Math.max(0, 1 - (shape.eccentricity ?? 0) ** 2));
  const major = rotate(vector(size, 0, 0), shape), minor = rotate(vector(0, 0, size * narrowing), shape);
  return {
    centre, major, minor,
    turning: speed * (major.x * minor.z - major.z * minor.x), // Positive is clockwise from above.
    velocity: ORIGIN,
    speed: speed * RADIANS,
    phase: phase * RADIANS,
  };
}

function pathOf(body) {
  const rogue = body.isRoguePlanet && body.roguePlanet;
  if (rogue && !rogue.pathCurvature) return { ...STILL, centre: rogue.initialPosition, velocity: rogue.velocity };
  if (rogue) {
    const size = rogue.semiMajorAxis ?? 100;
    const period = rogue.pathPeriod ?? 5 * size;
    const centre = add(rogue.initialPosition, vector(rogue.pathOffsetX, rogue.pathOffsetY, rogue.pathOffsetZ));
    return ellipse(size, rogue, centre, period ? 360 / period : 0, 0);
  }
  if (body.orbitalDistance === 0) return STILL;
  const centre = vector(body.orbitOffsetX, body.orbitOffsetY, body.orbitOffsetZ);
  return ellipse(body.semiMajorAxis ?? body.orbitalDistance, body, centre, body.orbitalSpeed, body.orbitalPhase);
}

// Returns the origin of each grouped system, by id.
function systemOrigins(state) {
  const origins = new Map();
  const members = Object.values(state.groups).flatMap((group) => group.children);
  const ungrouped = state.rootIds.length - members.filter((member) => member.type === "system").length;
  const pending = state.rootGroupIds.map((id, index) => {
    const i = ungrouped + index;
    return [id, state.groups[id].position ?? vector(20 * (i % 5) - 40, 0, 20 * Math.floor(i / 5))];
  });
  for (const [id, origin] of pending) {
    const { children } = state.groups[id];
    const size = 8 + 2 * Math.sqrt(children.length);
    const columns = Math.ceil(Math.sqrt(children.length));
    const cell = (n) => (n * 0.7 * size) / columns - 0.35 * size;
    children.forEach((child, k) => {
      const place = add(origin, vector(cell(k % columns), 0, cell(Math.floor(k / columns))));
      if (child.type === "group") pending.push([child.id, place]);
      else origins.set(child.id, place);
    });
  }
  return origins;
}

// Returns a node for each body, depth first. A node's anchor is its parent's node, or its system's origin.
export function buildNodes(state) {
  const origins = systemOrigins(state);
  const listed = new Set(state.rootIds);
  const rogues = Object.values(state.stars).filter((body) => body.parentId === null && !listed.has(body.id));
  const pending = [...state.rootIds, ...rogues.map((body) => body.id)].reverse().map((id) => [id, null]);
  const nodes = [];
  while (pending.length > 0) {
    const [id, parent] = pending.pop();
    const body = state.stars[id];
    const path = pathOf(body);
    const node = {
      body, parent, path,
      anchor: parent ?? (body.isRoguePlanet ? ORIGIN : origins.get(id) ?? ORIGIN),
      depth: parent ? parent.depth + 1 : 0,
      orbit: length(path.major),
      reach: length(path.centre) + length(path.major),
      x: 0, y: 0, z: 0,
    };
    node.root = parent?.root ?? node;
    nodes.push(node);
    for (const child of body.children.toReversed()) pending.push([child, node]);
  }
  // Systems that share a name are told apart by number.
  const roots = nodes.filter((node) => !node.parent), byName = Map.groupBy(roots, ({ body }) => body.name);
  roots.forEach((root, i) => Object.assign(root, { ordinal: i + 1, namesakes: byName.get(root.body.name).length > 1 }));
  return nodes;
}

// Sets each node's position in the world.
export function advance(nodes, time) {
  for (const node of nodes) {
    const { centre, major, minor, velocity, speed, phase } = node.path;
    const cos = Math.cos(speed * time + phase), sin = Math.sin(speed * time + phase);
    node.x = node.anchor.x + centre.x + major.x * cos + minor.x * sin + velocity.x * time;
    node.y = node.anchor.y + centre.y + major.y * cos + minor.y * sin + velocity.y * time;
    node.z = node.anchor.z + centre.z + major.z * cos + minor.z * sin + velocity.z * time;
  }
}

// Returns the middle and radius of the part worth showing. Generated universes have outliers 10,000 times as far as the rest.
export function bulk(nodes) {
  const settled = nodes.filter(({ body }) => !body.isRoguePlanet && body.bodyType !== "comet");
  const counted = settled.length > 0 ? settled : nodes;
  if (counted.length === 0) return { centre: ORIGIN, radius: 30 };
  const quantile = (values, share) => values.sort((a, b) => a - b)[Math.round((values.length - 1) * share)];
  const roots = nodes.filter((node) => !node.parent && !node.body.isRoguePlanet).map((node) => node.anchor);
  const middle = (axis) => {
    const values = (roots.length > 0 ? roots : counted).map((place) => place[axis]);
    return (quantile(values, 0) + quantile(values, 1)) / 2;
  };
  const centre = vector(middle("x"), middle("y"), middle("z"));
  const distances = counted.map((node) => Math.hypot(node.x - centre.x, node.y - centre.y, node.z - centre.z) + 3 * Math.abs(node.body.radius));
  const farthestSystem = roots.reduce((most, place) => Math.max(most, Math.hypot(place.x - centre.x, place.y - centre.y, place.z - centre.z)), 0);
  return { centre, radius: Math.max(quantile(distances, counted.length > 100 ? 0.75 : 1), 1.15 * farthestSystem, 5) };
}
