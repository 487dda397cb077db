// Paints what is in view of a plan: the axis, the bars, their links and one resource's load.

export const HEAD = 42;
export const LOAD = 76;

const COLOURS = "paper panel ink muted rule grid off normal critical done phase progress agreed setup leave load overload today".split(" ");
const FONT = "system-ui, sans-serif";
// Past this, more arrows only hide the bars.
const MOST_ARROWS = 1500;

// Returns the style sheet's colours, as its present theme has them.
export function readColours(probe) {
  const colours = Object.fromEntries(COLOURS.map((name) => {
    probe.style.color = `var(--${name})`;
    return [name, getComputedStyle(probe).color];
  }));
  probe.style.color = "";
  return colours;
}

// The frame has the plan and its axis; the rows that are shown, with first and last of those in view; the view's width,
// height, left (of the bars), bottom (of the rows), rowHeight and scrollTop; from (a place) and scale; and what is chosen.
export function paint(pen, frame) {
  new Painter(pen, frame).paint();
}

class Painter {
  constructor(pen, frame) {
    Object.assign(this, frame, { pen, half: Math.round(frame.rowHeight * 0.25) });
  }

  // Far outside the view a canvas loses precision.
  at(place) { return Math.round(Math.min(Math.max(this.left + (place - this.from) * this.scale, -2000), this.width + 2000)); }
  x(time) { return this.at(this.axis.place(time)); }
  y(row) { return Math.min(Math.max(HEAD + (row.line + 0.5) * this.rowHeight - this.scrollTop, -2000), this.height + 2000); }

  box(colour, left, top, right, bottom) {
    if (right <= this.left || left >= this.width || right <= left) return;
    this.pen.fillStyle = this.colours[colour];
    this.pen.fillRect(left, top, right - left, bottom - top);
  }

  polygon(colour, ...points) {
    this.pen.fillStyle = this.colours[colour];
    this.pen.beginPath();
    for (const [x, y] of points) this.pen.lineTo(x, y);
    this.pen.fill();
  }

  write(colour, text, x, y, { bold, align = "left", room = Infinity } = {}) {
    Object.assign(this.pen, { fillStyle: this.colours[colour], font: `${bold ? 600 : 400} 11px ${FONT}`, textAlign: align, textBaseline: "middle" });
    if (this.pen.measureText(text).width <= room) this.pen.fillText(text, x, y);
  }

  clipped(top, bottom, draw) {
    this.pen.save();
    this.pen.beginPath();
    this.pen.rect(this.left, top, this.width - this.left, bottom - top);
    this.pen.clip();
    draw();
    this.pen.restore();
  }

  paint() {
    const { pen, width, height, left, bottom } = this, rows = this.shown.slice(this.first, this.last);
    pen.clearRect(0, 0, width, height);
    this.clipped(0, height, () => this.background());
    this.clipped(HEAD, bottom, () => {
      this.links(rows);
      for (const row of rows) this.bar(row);
    });
    if (this.person) this.load();
    this.clipped(0, height, () => this.markers());
    pen.fillStyle = this.colours.rule;
    pen.fillRect(0, HEAD - 1, width, 1);
    pen.fillRect(left, 0, 1, height);
    if (this.person) pen.fillRect(0, bottom, width, 1);
    this.write("muted", "Activity", 24, HEAD - 12, { bold: true });
    for (const [title, x] of this.columns) this.write("muted", title, x, HEAD - 12, { bold: true, align: "right" });
  }

  background() {
    const [upper, lower] = this.axis.heading(this.from, this.from + (this.width - this.left) / this.scale, this.scale);
    if (this.scale >= 1.5) for (const [from, to] of this.plan.days_off ?? []) this.box("off", this.x(from), HEAD, this.x(to), this.height);
    for (const [from, to] of this.person?.leave ?? []) this.box("leave", this.x(from), HEAD, Math.max(this.x(to), this.x(from) + 1), this.height);
    for (const [periods, top, line, colour] of [[lower, HEAD / 2, "grid", "muted"], [upper, 0, "rule", "ink"]]) {
      for (const [from, to, label] of periods) {
        const start = this.at(from), x = (top ? start : Math.max(start, this.left)) + 4;
        this.box(line, start, top + 3, start + 1, this.height);
        this.write(colour, label, x, top + HEAD / 4 + 1, { bold: !top, room: this.at(to) - x });
      }
    }
  }

  // Returns where a row's bar or diamond starts and stops.
  ends(row) {
    const left = this.x(row.start);
    return row.milestone ? [left - this.half - 1, left + this.half + 1] : [left, Math.max(this.x(row.end), left + 2)];
  }

  bar(row) {
    const { pen, half } = this, y = this.y(row), [left, right] = this.ends(row);
    const colour = row.done ? "done" : row.critical ? "critical" : "normal";
    if (row.baseline && this.baseline) {
      const [from, to] = row.baseline.map((time) => this.x(time));
      this.box("agreed", Math.min(from, to - 4), y + half + 1, Math.max(to, from + 4), y + half + 5);
    }
    for (const [from, to] of row.setups ?? []) this.box("setup", this.x(from), y - half + 2, Math.max(this.x(to), this.x(from) + 2), y + half - 2);
    if (row.summary) {
      const tip = Math.min(half, (right - left) / 2);
      this.polygon("phase", [left, y - half + 1], [right, y - half + 1], [right, y + half], [right - tip, y + 1], [left + tip, y + 1], [left, y + half]);
    } else if (row.milestone) {
      this.polygon(colour, [left, y], [left + half + 1, y - half - 1], [right, y], [left + half + 1, y + half + 1]);
    } else {
      const parts = row.segments?.map(([from, to]) => [this.x(from), Math.max(this.x(to), this.x(from) + 2)]) ?? [[left, right]];
      this.box(colour, left, y, right, y + 1);
      pen.fillStyle = this.colours[colour];
      pen.beginPath();
      for (const [from, to] of parts) pen.roundRect(from, y - half, to - from, 2 * half, 3);
      pen.fill();
      if (row.percent && !row.done) this.progress(row, y);
    }
    if (row.due !== undefined) {
      const x = this.x(row.due);
      this.polygon(row.end > row.due ? "overload" : "muted", [x - 4, y - half - 4], [x + 4, y - half - 4], [x, y - half + 3]);
    }
    const label = [row.percent !== undefined && !row.done ? `${row.percent}%` : "", Object.keys(row.resources ?? {}).slice(0, 3).join(", ")];
    this.write("muted", label.filter(Boolean).join(" · "), right + 12, row.summary ? y : y - 6); // A link may leave along the middle.
  }

  // Runs a dark line along the share of a row's bars that is done.
  progress(row, y) {
    const parts = (row.segments ?? [[row.start, row.end]]).map((part) => part.map((time) => this.axis.place(time)));
    let rest = parts.reduce((sum, [from, to]) => sum + to - from, 0) * row.percent / 100;
    for (const [from, to] of parts) {
      this.box("progress", this.at(from), y - 2, this.at(Math.min(to, from + rest)), y + 2);
      rest -= to - from;
    }
  }

  // Draws the links that start or end in view, the critical ones on top.
  links(rows) {
    const { pen } = this, all = new Set(rows.flatMap((row) => row.ties));
    for (const critical of [false, true]) {
      const colour = critical ? "critical" : "done";
      const links = [...all].filter((link) => link.critical === critical && link.from.line >= 0 && link.to.line >= 0).slice(0, MOST_ARROWS);
      const routes = links.map((link) => this.route(link));
      pen.strokeStyle = this.colours[colour];
      pen.beginPath();
      for (const route of routes) route.forEach(([x, y], i) => pen[i ? "lineTo" : "moveTo"](x + 0.5, y + 0.5));
      pen.stroke();
      for (const route of routes) {
        const [x, y] = route.at(-1).map((value) => value + 0.5), [dx, dy] = route.at(-2).map((value, i) => 5 * Math.sign(value - route.at(-1)[i]));
        this.polygon(colour, [x, y], [x + dx + 0.7 * dy, y + dy + 0.7 * dx], [x + dx - 0.7 * dy, y + dy - 0.7 * dx]);
      }
    }
  }

  route({ from, to, fromEnd, toEnd }) {
    const source = this.ends(from)[Number(fromEnd)], [start, end] = this.ends(to), target = toEnd ? end : start;
    const top = this.y(from), y = this.y(to), down = Math.sign(y - top);
    // The usual link drops onto the start of its successor.
    const drop = to.milestone ? (start + end) / 2 : start + Math.min(5, Math.round((end - start) / 2));
    if (fromEnd && !toEnd && drop >= source - this.half - 1) return [[Math.min(source, drop), top], [drop, top], [drop, y - down * (this.half + 1)]];
    let out = source + (fromEnd ? 6 : -7), into = target + (toEnd ? 8 : -9);
    if (fromEnd === toEnd) out = into = (toEnd ? Math.max : Math.min)(out, into);
    const between = y - down * this.rowHeight / 2;
    return [[source, top], [out, top], [out, between], [into, between], [into, y], [target, y]];
  }

  load() {
    const { name, load, capacity, peak, most } = this.person, base = this.height - 8;
    const y = (amount) => base - Math.round(amount / Math.max(peak, most) * (LOAD - 22));
    const capacityAt = (time) => capacity.findLast(([from]) => from <= time)?.[1] ?? 0;
    this.clipped(this.bottom, this.height, () => {
      for (const [from, to, amount] of load) {
        const left = this.x(from), right = Math.max(this.x(to), left + 1), limit = capacityAt(from);
        this.box("load", left, y(Math.min(amount, limit)), right, base);
        if (amount > limit + 1e-9) this.box("overload", left, y(amount), right, y(limit));
      }
      // Nobody works on a day off, though the work goes on around it.
      for (const [from, to] of this.scale >= 1.5 ? this.plan.days_off ?? [] : []) for (const colour of ["paper", "off"]) this.box(colour, this.x(from), this.bottom + 1, this.x(to), this.height);
      for (const [from, to] of this.person.leave) for (const colour of ["paper", "leave"]) this.box(colour, this.x(from), this.bottom + 1, this.x(to), this.height);
      capacity.forEach(([from, limit], i) => this.box("muted", this.x(from), y(limit) - 1, capacity[i + 1] ? this.x(capacity[i + 1][0]) : this.width, y(limit)));
    });
    this.write("ink", name.length > 16 ? `${name.slice(0, 15)}…` : name, 12, this.bottom + 28, { bold: true });
    this.write(peak > most ? "overload" : "muted", `Load: peak ${peak} of ${most}`, 12, this.bottom + 46);
  }

  markers() {
    const marks = [["ink", "Status", this.plan.now], ["today", "Today", this.axis.dated ? this.axis.today() : undefined]];
    for (const [colour, label, time] of marks.filter((mark) => mark[2] !== undefined)) {
      const x = this.x(time);
      this.box(colour, x, HEAD, x + 1, this.height);
      this.box(colour, x - 20, this.bottom - 14, x + 21, this.bottom);
      this.write("paper", label, x + 0.5, this.bottom - 6, { align: "center" });
    }
  }
}
