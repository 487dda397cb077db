// Draws a universe on the canvas, and knows what is under a point of it.

import { TAU, band, circle, glow, kindOf, paintBody, shade } from "./paint.js";

// Budgets for one frame, so that 50,000 bodies still move.
const MAX_DETAILED = 600;
const MAX_ORBITS = 200;
const MAX_ORBIT_PIXELS = 15000; // The sum of their radii.
const MAX_LABELS = 36;
const MAX_PARTICLES = 4000;
const PULSE_MS = 2500;

// Returns n points in the unit cube, the same for the same seed.
function scatter(n, seed) {
  const next = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  return Array.from({ length: n }, () => [next(), next(), next()]);
}

const BACKDROP = scatter(260, 7);
const PARTICLES = scatter(1600, 11);

export class Scene {
  #pen;
  #camera;
  #visible = []; // A spot for each body on the screen, farthest first.
  #pulses = new Map();

  constructor(canvas, camera) {
    this.#pen = canvas.getContext("2d");
    this.#camera = camera;
  }

  // Marks a body that has just been edited.
  pulse(id) {
    this.#pulses.set(id, performance.now());
  }

  get pulsing() { return this.#pulses.size > 0; }

  // Returns the node nearest to a point, if it is near enough to have been meant.
  nodeAt(x, y) {
    let best = null, nearest = 10;
    for (const spot of this.#visible) {
      const gap = Math.max(0, Math.hypot(spot.x - x, spot.y - y) - spot.radius);
      if (gap <= nearest) [best, nearest] = [spot.node, gap];
    }
    return best;
  }

  draw(world, time, selected) {
    this.#clear();
    if (!world) return this.#pulses.clear();
    this.#visible = this.#locate(world.nodes, selected);
    Object.values(world.state.nebulae).forEach((nebula) => this.#nebula(nebula));
    this.#dust(world, time);
    this.#orbits(world.nodes, selected);
    this.#bodies(selected);
    this.#marks(world, selected);
    this.#labels(selected);
  }

  #clear() {
    const pen = this.#pen, { width, height } = this.#camera;
    const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
    if (pen.canvas.width !== across || pen.canvas.height !== down) Object.assign(pen.canvas, { width: across, height: down });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);
    pen.fillStyle = "#cdd8ff";
    for (const [x, y, brightness] of BACKDROP) {
      pen.globalAlpha = 0.08 + 0.4 * brightness ** 3;
      pen.fillRect(x * width, y * height, 1.2, 1.2);
    }
    pen.globalAlpha = 1;
  }

  #spot(node) {
    const camera = this.#camera, { scale } = camera;
    const size = Math.abs(node.body.blackHole?.shadowRadius ?? node.body.radius) * scale;
    const radius = Math.min(Math.max(size, node.parent ? 1.3 : 2.5), 1e5);
    return { node, x: camera.screenX(node), y: camera.screenY(node), radius, scale, flattening: camera.cos };
  }

  // Leaves out bodies that are off the screen, or too close to their parent to tell apart.
  #locate(nodes, selected) {
    const camera = this.#camera, spots = [];
    for (const node of nodes) {
      const merged = node.parent && node.reach > 0 && node.reach * camera.scale < 2 && node !== selected;
      if (merged) continue;
      const spot = this.#spot(node);
      if (camera.sees(spot.x, spot.y, 4 * spot.radius + 60)) spots.push(spot);
    }
    return spots.length > MAX_DETAILED ? spots : spots.sort((a, b) => camera.nearness(a.node) - camera.nearness(b.node));
  }

  // Returns how much to show of a cloud of a radius in pixels. From well inside, it would be a flat colour over everything.
  #presence(radius) {
    const share = Math.min(1, (Math.max(this.#camera.width, this.#camera.height) / 2 / radius) ** 2);
    return share < 0.05 ? 0 : share;
  }

  #nebula(nebula) {
    const camera = this.#camera;
    const x = camera.screenX(nebula.position), y = camera.screenY(nebula.position), radius = nebula.radius * camera.scale;
    if (nebula.visible === false || !(radius > 1 && this.#presence(radius)) || !camera.sees(x, y, radius)) return;
    const strength = (0.1 + 0.25 * Math.min(nebula.density * nebula.brightness, 1)) * this.#presence(radius);
    glow(this.#pen, x, y, radius, nebula.baseColor, strength);
    glow(this.#pen, x + radius * 0.25, y - radius * 0.15, radius * 0.6, nebula.accentColor, strength);
  }

  #dust({ state, byId }, time) {
    const { scale } = this.#camera;
    for (const disk of Object.values(state.protoplanetaryDisks)) {
      const host = this.#spot(byId.get(disk.centralStarId)), outer = disk.outerRadius * scale, opacity = 0.7 * disk.opacity * this.#presence(outer);
      if (outer < 2 || !opacity || !this.#camera.sees(host.x, host.y, outer)) continue;
      const colours = [0, 1, 0.4, 0.7, 0.25, 0.35, 0].map((share, i) => shade(i < 2 ? disk.highlightColor : disk.baseColor, share * opacity));
      band(this.#pen, host, [disk.innerRadius * scale, outer], colours);
    }
    const belts = [...Object.values(state.smallBodyFields), ...Object.values(state.belts)]
      .map((belt) => [belt, this.#spot(byId.get(belt.hostStarId) ?? byId.get(belt.parentId))])
      .filter(([belt, host]) => belt.visible !== false && belt.outerRadius * scale > 5 && this.#camera.sees(host.x, host.y, belt.outerRadius * scale));
    for (const [belt, host] of belts) this.#belt(belt, host, time, MAX_PARTICLES / belts.length);
  }

  #belt(belt, host, time, budget) {
    const pen = this.#pen, camera = this.#camera;
    const inner = belt.innerRadius * camera.scale, outer = belt.outerRadius * camera.scale;
    const colour = belt.highlightColor ?? belt.color;
    if (outer > 20 && this.#presence(outer)) band(pen, host, [inner, outer], [0, 0.05, 0.05, 0].map((alpha) => shade(colour, alpha)));
    const count = Math.min(belt.particleCount ?? belt.asteroidCount, PARTICLES.length, budget, outer * Math.min(outer / 10, 5));
    pen.fillStyle = shade(colour, 0.25 + 0.45 * (belt.opacity ?? 1));
    for (let i = 0; i < count; i++) {
      const [turn, a, b] = PARTICLES[i];
      const outward = (a + b) / 2;
      const angle = TAU * turn + time * (belt.rotationSpeedMultiplier ?? 1) * (0.09 - 0.04 * outward);
      const distance = inner + (outer - inner) * outward;
      const lift = (a - b) * belt.thickness * camera.scale * camera.sin;
      pen.fillRect(host.x + distance * Math.cos(angle), host.y + distance * Math.sin(angle) * camera.cos + lift, 0.6 + b, 0.6 + b);
    }
  }

  #orbits(nodes, selected) {
    const { scale, width, height } = this.#camera;
    const worthDrawing = (node) => node.orbit * scale > 6 && node.orbit * scale < 4 * Math.max(width, height)
      && !["asteroid", "lagrangePoint"].includes(node.body.bodyType)
      && this.#camera.sees(this.#camera.screenX(node.anchor), this.#camera.screenY(node.anchor), node.reach * scale);
    const drawn = nodes.filter(worthDrawing);
    const pixels = drawn.reduce((sum, node) => sum + Math.min(node.orbit * scale, width / 2), 0);
    const stride = Math.ceil(Math.max(drawn.length / MAX_ORBITS, drawn.length > 40 ? pixels / MAX_ORBIT_PIXELS : 0));
    const alpha = drawn.length > 60 ? 0.1 : 0.26;
    for (let i = 0; i < drawn.length; i += stride) this.#orbit(drawn[i], alpha);
    if (selected?.orbit * scale < 1e5) this.#orbit(selected, 0.85);
  }

  #orbit({ anchor, path, orbit, body }, alpha) {
    const pen = this.#pen, camera = this.#camera;
    const x = camera.screenX(anchor) + path.centre.x * camera.scale, y = camera.screenY(anchor) + camera.down(path.centre);
    if (!camera.sees(x, y, orbit * camera.scale)) return;
    pen.save();
    pen.transform(path.major.x * camera.scale, camera.down(path.major), path.minor.x * camera.scale, camera.down(path.minor), x, y);
    pen.beginPath();
    pen.arc(0, 0, 1, 0, TAU);
    pen.restore();
    pen.strokeStyle = shade(body.color, alpha, 0.3);
    pen.lineWidth = 1;
    pen.stroke();
  }

  // Paints the selected body and its satellites last, on a dark ground, and only outlines the bodies that it would be lost in.
  #bodies(selected) {
    const pen = this.#pen, focus = this.#visible.find((spot) => spot.node === selected);
    const room = Math.min(this.#camera.width, this.#camera.height) / 2;
    const engulfs = (spot) => focus && spot.radius > focus.radius && (spot.radius > room || Math.hypot(spot.x - focus.x, spot.y - focus.y) < spot.radius);
    const isFamily = ({ node }) => focus && (node === selected || node.parent === selected || node.parent?.parent === selected);
    let detailed = 0;
    const paint = (spot) => {
      if (engulfs(spot)) {
        circle(pen, spot.x, spot.y, spot.radius, shade(spot.node.body.color, 0.5));
      } else if (spot !== focus && this.#visible.length > MAX_DETAILED && (spot.radius <= 2.5 || ++detailed > MAX_DETAILED)) {
        const size = spot.node.parent ? 1.5 : 3;
        pen.fillStyle = spot.node.dot ??= shade(spot.node.body.color);
        pen.fillRect(spot.x - size / 2, spot.y - size / 2, size, size);
      } else {
        this.#body(spot);
      }
    };
    for (const spot of this.#visible) if (!isFamily(spot)) paint(spot);
    if (focus?.node.parent && focus.radius < room) glow(pen, focus.x, focus.y, 4 * focus.radius + 24, "#04060e", 2.5);
    for (const spot of this.#visible) if (isFamily(spot)) paint(spot);
  }

  #body(spot) {
    const camera = this.#camera, { node } = spot;
    node.light ??= node.parent && (["star", "barycentre"].includes(kindOf(node.parent.body)) ? node.parent : node.parent.light ?? node.parent.parent);
    const angle = node.light ? Math.atan2(camera.screenY(node.light) - spot.y, camera.screenX(node.light) - spot.x) : -2.4;
    paintBody(this.#pen, Object.assign(spot, { lightX: Math.cos(angle), lightY: Math.sin(angle) }), node.body);
  }

  #marks({ byId }, selected) {
    if (selected) {
      const { x, y, radius } = this.#spot(selected);
      circle(this.#pen, x, y, radius + 5, "#7aa7ff", 1.5);
    }
    for (const [id, since] of this.#pulses) {
      const age = (performance.now() - since) / PULSE_MS;
      if (age > 1 || !byId.has(id)) {
        this.#pulses.delete(id);
        continue;
      }
      const { x, y, radius } = this.#spot(byId.get(id));
      circle(this.#pen, x, y, radius + 4 + 34 * ((2 * age) % 1), shade("#6fe3b0", 1 - age), 2);
    }
  }

  // Labels the most important bodies first, and leaves out a label that would overlap another.
  #labels(selected) {
    const pen = this.#pen, taken = [];
    const urgent = (node) => node === selected || this.#pulses.has(node.body.id);
    const clear = ({ node, scale }) => kindOf(node.body) !== "barycentre"
      && (!node.parent || (node.reach * scale > (node.body.bodyType === "star" ? 8 : node.depth > 1 ? 48 : 26) && node.body.bodyType !== "lagrangePoint" && !node.body.lagrangeHostId));
    const stride = Math.ceil(this.#visible.length / MAX_DETAILED);
    const spots = this.#visible
      .filter((spot, i) => this.#camera.sees(spot.x, spot.y, 0) && (urgent(spot.node) || (clear(spot) && (!spot.node.parent || i % stride === 0))))
      .sort((a, b) => urgent(b.node) - urgent(a.node) || a.node.depth - b.node.depth || b.node.body.radius - a.node.body.radius);
    pen.font = "11.5px Inter, system-ui, sans-serif";
    pen.textAlign = "center";
    pen.lineJoin = "round";
    pen.lineWidth = 3;
    pen.strokeStyle = "#04060eb0";
    for (const { node, x, y: centre, radius } of spots.slice(0, 5 * MAX_LABELS)) {
      const text = node.body.name.length > 28 ? `${node.body.name.slice(0, 27)}…` : node.body.name;
      // On the side away from the parent, and clear of any ring.
      const gap = radius * Math.max(1, (node.body.ring?.outerRadiusMultiplier ?? 0) * this.#camera.cos);
      const above = node.parent && this.#camera.screenY(node.parent) > centre;
      const y = above ? centre - gap - 9 : centre + gap + 17, half = pen.measureText(text).width / 2 + 5;
      if (taken.some((other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 16)) continue;
      pen.fillStyle = urgent(node) ? "#fff" : node.depth > 1 ? "#8f9bb8" : "#c3cde4";
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
      if (taken.push({ x, y, half }) === MAX_LABELS) break;
    }
  }
}
