// An orthographic camera above the orbital plane, and the gestures that move it.

const MIN_SCALE = 1e-7;
const MAX_SCALE = 1e6;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class Camera {
  centre = { x: 0, y: 0, z: 0 };
  scale = 5; // Pixels to a scene unit.
  width = 1;
  height = 1;
  free = { left: 0, top: 0, right: 1, bottom: 1 }; // The part of the screen that no panel covers.
  cos = 1;
  sin = 0;

  set tilt(degrees) {
    this.cos = Math.cos((degrees * Math.PI) / 180);
    this.sin = Math.sin((degrees * Math.PI) / 180);
  }

  get middleX() { return (this.free.left + this.free.right) / 2; }
  get middleY() { return (this.free.top + this.free.bottom) / 2; }

  screenX(point) { return this.middleX + (point.x - this.centre.x) * this.scale; }
  screenY(point) { return this.middleY + this.down(point) - this.down(this.centre); }

  // How far down the screen a displacement goes.
  down({ y, z }) { return (z * this.cos - y * this.sin) * this.scale; }

  // How near the viewer a point is.
  nearness({ y, z }) { return z * this.sin + y * this.cos; }

  sees(x, y, margin) { return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin; }

  panBy(dx, dy) {
    this.centre = { x: this.centre.x - dx / this.scale, y: this.centre.y, z: this.centre.z - dy / this.scale / this.cos };
  }

  // Zooms about a point of the screen, which stays where it is.
  zoomBy(factor, x = this.middleX, y = this.middleY) {
    this.panBy(this.middleX - x, this.middleY - y);
    this.scale = clamp(this.scale * factor, MIN_SCALE, MAX_SCALE);
    this.panBy(x - this.middleX, y - this.middleY);
  }

  fit({ x, y, z }, radius) {
    this.centre = { x, y, z };
    const { left, top, right, bottom } = this.free;
    this.scale = clamp((0.47 * Math.min(right - left, (bottom - top) / Math.max(this.cos, 0.6))) / radius, MIN_SCALE, MAX_SCALE);
  }
}

// Pans on a drag or an arrow key, and zooms on the wheel, a pinch, plus or minus. Calls on.pan, on.click(x, y) and on.hover(x, y).
export function bindGestures(canvas, camera, on) {
  const pointers = new Map();
  let travelled = 0;
  const pan = (dx, dy) => {
    camera.panBy(dx, dy);
    on.pan();
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    travelled = pointers.size > 1 ? Infinity : 0;
  });
  canvas.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return on.hover(event.x, event.y);
    pointers.set(event.pointerId, event);
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    travelled += apart(event, last);
    if (other) camera.zoomBy(apart(event, other) / Math.max(apart(last, other), 1), other.x, other.y);
    else if (travelled > 4) pan(event.x - last.x, event.y - last.y);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travelled <= 4) on.click(event.x, event.y);
  });
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    camera.zoomBy(Math.exp(-clamp(pixels, -300, 300) / 400), event.x, event.y);
  }, { passive: false });

  const keys = {
    ArrowLeft: () => pan(40, 0), ArrowRight: () => pan(-40, 0), ArrowUp: () => pan(0, 40), ArrowDown: () => pan(0, -40),
    "+": () => camera.zoomBy(1.4), "=": () => camera.zoomBy(1.4), "-": () => camera.zoomBy(1 / 1.4),
  };
  canvas.addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey) keys[event.key]?.();
  });
}
