// The chart: which rows are shown, and scrolling, zooming and choosing among them. Only the rows in view are in the document.

import { $, element } from "page";
import { Axis } from "./time.js";
import { HEAD, LOAD, paint, readColours } from "./paint.js";

// Browsers lay out nothing much wider.
const WIDEST = 8e6;
const MARGIN = 24;

// Adds to a plan's rows what drawing and folding need.
function prepare(plan) {
  const above = [];
  for (const row of plan.rows) {
    Object.assign(row, { above: above[row.depth - 1], milestone: !row.summary && row.start === row.end, ties: [] });
    above[row.depth] = row;
  }
  for (const to of plan.rows) {
    for (const [at, type, critical] of to.links ?? []) {
      const link = { from: plan.rows[at], to, fromEnd: type % 2 === 0, toEnd: type >= 2, critical: critical === 1 };
      for (const row of [link.from, to]) row.ties.push(link);
    }
  }
  for (const resource of plan.resources ?? []) {
    resource.peak = resource.load.reduce((peak, step) => Math.max(peak, step[2]), 0);
    resource.most = resource.capacity.reduce((most, step) => Math.max(most, step[1]), 0);
  }
}

export class Chart {
  // open is told of the row that the user wants explained, and moved of each that is chosen.
  constructor({ open, moved }) {
    Object.assign(this, { open, moved, view: $("view"), colours: readColours($("bars")) });
    this.reset();
    this.view.addEventListener("scroll", () => this.redraw());
    this.view.addEventListener("keydown", (event) => this.press(event));
    this.view.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 300), event.clientX - this.view.getBoundingClientRect().left);
    }, { passive: false });
    new ResizeObserver(() => this.layOut()).observe(this.view);
    const recolour = () => {
      this.colours = readColours($("bars"));
      this.redraw();
    };
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", recolour);
    new MutationObserver(recolour).observe(document.documentElement, { attributeFilter: ["data-theme"] });
  }

  reset() {
    Object.assign(this, { plan: undefined, chosen: undefined, fits: true, folded: new Set(), filter: {}, elements: new Map() });
    this.view.scrollTo(0, 0);
  }

  // Shows a version of the plan, from where the user was looking at the last.
  show(plan) {
    prepare(plan);
    const from = this.plan && this.from, axis = new Axis(plan);
    let start = Infinity, end = -Infinity;
    for (const row of plan.rows) {
      start = Math.min(start, row.start, row.baseline?.[0] ?? start, row.setups?.[0][0] ?? start);
      end = Math.max(end, row.end, row.baseline?.[1] ?? end);
    }
    [start, end] = plan.rows.length ? [axis.place(start), axis.place(end)] : [0, 1].map((step) => axis.place(axis.dated ? axis.today() : 0) + step);
    this.fits ||= axis.dated !== this.axis.dated;
    Object.assign(this, { plan, axis, start, end: end > start ? end : start + 1, byID: new Map(plan.rows.map((row) => [row.id, row])) });
    this.select(this.filter, from);
  }

  // Shows the rows that pass a filter, {text, person, critical, baseline}, with their summaries.
  select(filter, from) {
    const { rows } = this.plan, text = filter.text?.trim().toLowerCase(), narrows = Boolean(text || filter.person || filter.critical);
    const kept = new Set(), named = (row) => row && (row.name.toLowerCase().includes(text) || row.id.toLowerCase() === text || named(row.above));
    for (const leaf of narrows ? rows : []) {
      if (leaf.summary || (filter.critical && !leaf.critical) || (text && !named(leaf))) continue;
      if (filter.person && !Object.hasOwn(leaf.resources ?? {}, filter.person)) continue;
      for (let row = leaf; row && !kept.has(row); row = row.above) kept.add(row);
    }
    this.shown = [];
    for (const row of rows) {
      const hidden = (narrows && !kept.has(row)) || (row.above && (row.above.line < 0 || this.folded.has(row.above.id)));
      row.line = hidden ? -1 : this.shown.push(row) - 1;
    }
    Object.assign(this, { filter, person: this.plan.resources?.find(({ name }) => name === filter.person), elements: new Map() });
    this.layOut(from);
  }

  get from() { return this.origin + this.view.scrollLeft / this.scale; }
  get row() { return this.byID?.get(this.chosen); }

  // Sizes the view, and scrolls to a place on the axis: by default the one that it shows.
  layOut(from = this.from) {
    const { view } = this, width = view.clientWidth;
    if (!this.plan || !width) return;
    const narrow = width < 640, names = narrow ? Math.round(width * 0.38) : Math.min(280, Math.round(width * 0.24)), date = width < 820 ? 0 : 56;
    const left = names + 2 * date + 8, room = width - left, span = this.end - this.start;
    const fitting = Math.max(room - MARGIN - (narrow ? 16 : 70), 20) / span;
    this.scale = this.fits ? fitting : Math.min(Math.max(this.scale, fitting / 4), Math.max(6000, 8 * fitting), WIDEST / span);
    // Scrolling reaches today, if that is near.
    const today = this.axis.dated && !this.fits ? this.axis.place(this.axis.today()) : this.start;
    const near = Math.abs(today - this.start) * this.scale < WIDEST ? today : this.start, spare = (this.fits ? MARGIN : room / 2) / this.scale;
    this.origin = Math.min(this.start, near) - spare;
    Object.assign(this, { width, left, rowHeight: narrow ? 34 : 26, columns: date ? [["Start", names + date], ["End", names + 2 * date]] : [] });
    Object.assign($("extent").style, {
      width: this.fits ? "100%" : `${left + (Math.max(this.end, near) + spare - this.origin) * this.scale}px`,
      height: `${HEAD + this.shown.length * this.rowHeight + (this.person ? LOAD : 0)}px`, minWidth: "100%", minHeight: "100%",
    });
    this.height = view.clientHeight;
    this.bottom = this.height - (this.person ? LOAD : 0);
    $("stage").style.cssText = `width: ${width}px; height: ${this.height}px; --row: ${this.rowHeight}px; --names: ${names}px; --date: ${date}px; --indent: ${narrow ? 8 : 14}px`;
    Object.assign($("rows").style, { top: `${HEAD}px`, height: `${this.bottom - HEAD}px` });
    view.ariaRowCount = this.shown.length;
    view.scrollLeft = this.fits ? 0 : (from - this.origin) * this.scale;
    this.draw();
  }

  redraw() {
    this.pending ??= requestAnimationFrame(() => {
      this.pending = undefined;
      if (this.plan) this.draw();
    });
  }

  draw() {
    const { view, width, height, rowHeight } = this, { scrollTop } = view, canvas = $("bars"), ratio = devicePixelRatio;
    const first = Math.floor(scrollTop / rowHeight), last = Math.ceil((scrollTop + this.bottom - HEAD) / rowHeight);
    const size = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    const pen = canvas.getContext("2d");
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    const { plan, axis, shown, left, bottom, from, scale, person, columns, colours } = this;
    paint(pen, { plan, axis, shown, first, last, width, height, left, bottom, rowHeight, scrollTop, from, scale, person, columns, colours, baseline: this.filter.baseline });
    this.elements = new Map(shown.slice(first, last).map((row) => [row, this.elements.get(row) ?? this.rowElement(row)]));
    for (const [row, made] of this.elements) {
      made.style.top = `${row.line * rowHeight - scrollTop}px`;
      made.ariaSelected = row.id === this.chosen;
    }
    // Those that stay are left in place, so that a press on one ends in a click.
    const list = $("rows"), wanted = new Set(this.elements.values());
    for (const old of [...list.children]) if (!wanted.has(old)) old.remove();
    [...wanted].forEach((made, i) => list.children[i] === made || list.insertBefore(made, list.children[i] ?? null));
    view.setAttribute("aria-activedescendant", this.elements.get(this.row)?.id ?? "");
  }

  rowElement(row) {
    const folded = this.folded.has(row.id), cell = (className, ...children) => element("span", { className, role: "gridcell" }, ...children);
    const twist = element("span", { className: "twist", ariaHidden: true }, row.summary ? (folded ? "▸" : "▾") : "");
    const made = element("div", { className: "row", role: "row", id: `row-${row.line}`, title: row.name, ariaLevel: row.depth + 1, ariaRowIndex: row.line + 1 },
      cell("name", twist, row.name), cell("date", this.axis.short(row.start)), cell("date", this.axis.short(row.end, !row.milestone)));
    made.style.setProperty("--depth", row.depth);
    made.dataset.id = row.id;
    if (row.summary) made.ariaExpanded = !folded;
    made.onclick = ({ target }) => {
      if (row.summary && target.closest(".name")) return this.fold([row], !folded);
      this.choose(row, target.closest(".name"));
      this.open(row);
    };
    return made;
  }

  fold(rows, folds) {
    for (const row of rows) this.folded[folds ? "add" : "delete"](row.id);
    this.select(this.filter);
    this.moved();
  }

  // Makes a row the present one and scrolls to it, and with reveal to its bar.
  choose(row, reveal = true) {
    if (!row) return;
    this.chosen = row.id;
    if (row.line < 0) {
      for (let above = row.above; above; above = above.above) this.folded.delete(above.id);
      this.select(this.filter);
    }
    const { view, rowHeight } = this, top = row.line * rowHeight, room = (this.width - this.left) / this.scale;
    if (row.line >= 0) view.scrollTop = Math.min(Math.max(view.scrollTop, top + rowHeight - (this.bottom - HEAD)), top);
    const [start, end] = [row.start, row.end].map((time) => this.axis.place(time));
    if (reveal && (end < this.from || start > this.from + room)) view.scrollLeft = (start - room / 4 - this.origin) * this.scale;
    this.draw();
    this.moved();
  }

  // Zooms about a point of the view: by default the chosen row's start if that is in sight, or else the middle.
  zoom(factor, x) {
    const own = this.row && this.left + (this.axis.place(this.row.start) - this.from) * this.scale;
    const offset = Math.max((x ?? (own > this.left && own < this.width ? own : (this.left + this.width) / 2)) - this.left, 0);
    const place = this.from + offset / this.scale;
    Object.assign(this, { fits: false, scale: this.scale * factor });
    this.layOut();
    this.layOut(place - offset / this.scale);
  }

  fit() {
    this.fits = true;
    this.layOut();
  }

  toToday() {
    this.fits = false;
    if (this.axis.dated) this.layOut(this.axis.place(this.axis.today()) - (this.width - this.left) / 2 / this.scale);
  }

  press(event) {
    const { row, shown } = this, line = row?.line ?? -1, page = Math.floor((this.bottom - HEAD) / this.rowHeight) - 1;
    const go = (to) => this.choose(shown[Math.min(Math.max(to, 0), shown.length - 1)]), isOpen = row?.summary && !this.folded.has(row.id);
    const pan = (direction) => this.view.scrollBy(direction * (this.width - this.left) / 4, 0);
    const action = {
      ArrowDown: () => go(line + 1), ArrowUp: () => go(line - 1), PageDown: () => go(line + page), PageUp: () => go(line - page),
      Home: () => go(0), End: () => go(shown.length),
      ArrowLeft: () => (event.shiftKey ? pan(-1) : isOpen ? this.fold([row], true) : this.choose(row?.above)),
      ArrowRight: () => (event.shiftKey ? pan(1) : row?.summary && !isOpen ? this.fold([row], false) : go(line + Number(Boolean(isOpen)))),
      Enter: () => row && this.open(row), "+": () => this.zoom(1.5), "=": () => this.zoom(1.5), "-": () => this.zoom(1 / 1.5),
      f: () => this.fit(), t: () => this.toToday(),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}
