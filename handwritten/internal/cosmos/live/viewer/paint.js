// How each kind of thing looks. Positions and sizes here are in pixels.

export const TAU = 2 * Math.PI;

const palette = new Map();
const probe = new OffscreenCanvas(1, 1).getContext("2d");

// Returns a stored colour, which can be any text, as one that is safe to paint with. A positive tint is towards white, a negative towards black.
export function shade(colour, alpha = 1, tint = 0) {
  if (!palette.has(colour)) {
    probe.fillStyle = "#9aa4b8";
    probe.fillStyle = colour;
    const hex = /^#[0-9a-f]{6}$/.test(probe.fillStyle) ? probe.fillStyle : "#9aa4b8";
    palette.set(colour, [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16)));
  }
  const channels = palette.get(colour).map((value) => Math.round(value + (tint > 0 ? 255 - value : value) * tint));
  return `rgba(${channels},${Math.min(Math.max(alpha, 0), 1).toFixed(3)})`;
}

export function disc(pen, x, y, radius, fill) {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.arc(x, y, radius, 0, TAU);
  pen.fill();
}

export function circle(pen, x, y, radius, stroke, width = 1) {
  pen.strokeStyle = stroke;
  pen.lineWidth = width;
  pen.beginPath();
  pen.arc(x, y, radius, 0, TAU);
  pen.stroke();
}

function gradient(fill, ...colours) {
  colours.forEach((colour, i) => fill.addColorStop(i / (colours.length - 1), colour));
  return fill;
}

export function glow(pen, x, y, radius, colour, alpha) {
  const stops = [1, 0.4, 0.12, 0].map((share) => shade(colour, alpha * share));
  disc(pen, x, y, radius, gradient(pen.createRadialGradient(x, y, 0, x, y, radius), ...stops));
}

// Paints a flat band round a point, or its half between two angles. Flattening is the cosine of the camera's tilt.
export function band(pen, { x, y, flattening }, radii, colours, from = 0, to = TAU) {
  const [inner, outer] = radii.map(Math.abs).sort((a, b) => a - b);
  if (!(outer > 2 && outer < 1e5)) return;
  pen.save();
  pen.translate(x, y);
  pen.scale(1, flattening);
  pen.fillStyle = gradient(pen.createRadialGradient(0, 0, inner, 0, 0, outer), ...colours);
  pen.beginPath();
  pen.arc(0, 0, outer, from, to);
  pen.arc(0, 0, inner, to, from, true);
  pen.fill();
  pen.restore();
}

// Paints the far half of a band, then the body, then the near half.
function girdled(pen, spot, radii, colours, paintBody) {
  band(pen, spot, radii, colours, Math.PI, TAU);
  paintBody();
  band(pen, spot, radii, colours, 0, Math.PI);
}

function globe(pen, { x, y, radius, lightX, lightY }, colour) {
  if (radius < 2.5) return disc(pen, x, y, radius, shade(colour));
  const lit = pen.createRadialGradient(x + lightX * radius * 0.55, y + lightY * radius * 0.55, 0, x + lightX * radius * 0.3, y + lightY * radius * 0.3, radius * 1.35);
  disc(pen, x, y, radius, gradient(lit, shade(colour, 1, 0.35), shade(colour), shade(colour, 1, -0.35), shade(colour, 1, -0.8)));
}

function star(pen, { x, y, radius }, body) {
  glow(pen, x, y, radius + Math.min(radius * 2.4, 100 + radius / 4) + 5, body.color, 0.9);
  const core = pen.createRadialGradient(x, y, 0, x, y, radius);
  disc(pen, x, y, radius, gradient(core, shade(body.color, 1, 0.92), shade(body.color, 1, 0.65), shade(body.color, 1, 0.1)));
}

function planet(pen, spot, body) {
  const paintGlobe = () => globe(pen, spot, body.roguePlanet?.colorOverride ?? body.color);
  const { ring } = body;
  if (!ring || body.bodyType !== "planet") return paintGlobe();
  const colours = [0.3, 0.9, 1, 0.25, 0.85, 0.4].map((share) => shade(ring.color, ring.opacity * share));
  girdled(pen, spot, [ring.innerRadiusMultiplier * spot.radius, ring.outerRadiusMultiplier * spot.radius], colours, paintGlobe);
}

function comet(pen, spot, body) {
  const { x, y, radius, lightX, lightY, scale } = spot;
  const tail = body.comet;
  if (tail?.hasTail) {
    const length = Math.min(Math.max(tail.tailLengthBase * scale, 12), 2000), width = length / 9;
    const endX = x - lightX * length, endY = y - lightY * length;
    pen.fillStyle = gradient(pen.createLinearGradient(x, y, endX, endY), shade(tail.tailColor, tail.tailOpacityBase), shade(tail.tailColor, 0));
    pen.beginPath();
    pen.moveTo(x + lightX * radius, y + lightY * radius);
    pen.lineTo(endX + lightY * width, endY - lightX * width);
    pen.lineTo(endX - lightY * width, endY + lightX * width);
    pen.fill();
  }
  globe(pen, spot, body.color);
}

function blackHole(pen, spot, { blackHole: hole }) {
  const { x, y, radius, scale } = spot;
  const paintShadow = () => {
    glow(pen, x, y, radius * 2.2 + 4, "#ffb066", 0.7);
    disc(pen, x, y, radius, "#000");
    circle(pen, x, y, radius, "#ffd9a8", Math.max(1, radius / 12));
  };
  if (!hole?.hasAccretionDisk) return paintShadow();
  const outer = hole.diskOuterColor ?? "#ff6a2a";
  const colours = [shade(hole.diskInnerColor ?? "#fff2d0", hole.diskOpacity), shade(outer, hole.diskOpacity * 0.6), shade(outer, 0)];
  girdled(pen, spot, [hole.accretionInnerRadius * scale, hole.accretionOuterRadius * scale], colours, paintShadow);
}

function marker(pen, { x, y }, body) {
  pen.strokeStyle = shade(body.color, 0.6);
  pen.lineWidth = 1;
  pen.stroke(new Path2D(`M${x - 3} ${y}l3 -3l3 3l-3 3z`));
}

const painters = { star, comet, blackHole, lagrangePoint: marker, barycentre: marker };

export const kindOf = (body) => body.bodyType ?? (body.radius === 0 ? "barycentre" : body.parentId === null && !body.isRoguePlanet ? "star" : "planet");

export function paintBody(pen, spot, body) {
  (painters[kindOf(body)] ?? planet)(pen, spot, body);
}
