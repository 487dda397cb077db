// The time axis. With dates it counts days, and gives each day's width to the hours in which anyone works,
// so that a day of work fills its column. Without dates it counts time units.

const DAY = 86400;
const HOUR = 3600;

// A plan's times are readings of its own wall clock, which UTC shows unchanged.
const formats = new Map();
function format(seconds, options) {
  const key = JSON.stringify(options);
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat(undefined, { timeZone: "UTC", ...options }));
  return formats.get(key).format(seconds * 1000);
}

export const round = (number) => number.toLocaleString(undefined, { maximumFractionDigits: 2 });

export const count = (number, noun) => `${round(number)} ${noun}${Math.abs(number) === 1 ? "" : "s"}`;

// Returns the day of an ISO 8601 date, as it is written there.
export const dayOf = (date) => format(Date.parse(date.slice(0, 10)) / 1000, { dateStyle: "medium" });

const TIME = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };

// A row of the axis' heading: first gives the start of the period that holds a time, and next that of the one after.
const every = (step, shift, options) => ({ first: (t) => Math.floor((t - shift) / step) * step + shift, next: (t) => t + step, options });
function months(step, options) {
  const from = (t, steps) => {
    const date = new Date(t * 1000), month = date.getUTCFullYear() * 12 + date.getUTCMonth();
    return Date.UTC(2000, (Math.floor(month / step) + steps) * step - 24000) / 1000;
  };
  return { first: (t) => from(t, 0), next: (t) => from(t, 1), options };
}

export class Axis {
  constructor({ hours, time_unit, time_zone }) {
    Object.assign(this, { dated: Boolean(hours), hours, unit: time_unit, zone: time_zone });
  }

  // Returns a time's place on the axis.
  place(time) {
    if (!this.dated) return time;
    const [opens, closes] = this.hours, day = Math.floor(time / DAY);
    return day + (Math.min(Math.max(time - day * DAY, opens), closes) - opens) / (closes - opens);
  }

  // Returns the present on the plan's clock.
  today() {
    let text;
    try {
      text = new Date().toLocaleString("sv-SE", { timeZone: this.zone });
    } catch {
      text = new Date().toLocaleString("sv-SE"); // The zone has a name that only Windows knows.
    }
    return Date.parse(`${text.replace(" ", "T")}Z`) / 1000;
  }

  // An end at midnight belongs to the day before.
  short(time, isEnd) {
    if (!this.dated) return round(time);
    return format(isEnd ? time - 1 : time, { day: "numeric", month: "short" });
  }

  long(time) {
    if (!this.dated) return `${this.unit} ${round(time)}`;
    return format(time, { weekday: "short", day: "numeric", month: "short", year: "numeric", ...TIME });
  }

  // Returns the upper and lower rows of the heading between two places, each as [from, to, label].
  heading(from, to, scale) {
    if (!this.dated) {
      const power = 10 ** Math.floor(Math.log10(56 / scale)), step = [1, 2, 5, 10].find((factor) => factor * power * scale >= 56) * power;
      const ticks = [];
      for (let k = Math.floor(from / step); k * step < to; k++) ticks.push([k * step, (k + 1) * step, round(k * step)]);
      return [[[from, to, `Time in ${this.unit}s`]], ticks];
    }
    return this.tiers(scale).map(({ first, next, options }) => {
      const periods = [];
      for (let t = first(Math.floor(from) * DAY); t < Math.ceil(to) * DAY; t = next(t)) {
        if (this.place(next(t)) > this.place(t)) periods.push([this.place(t), this.place(next(t)), format(t, options)]);
      }
      return periods;
    });
  }

  tiers(scale) {
    const MONDAY = 4 * DAY, month = months(1, { month: "long", year: "numeric" }), year = months(12, { year: "numeric" });
    const hour = scale * HOUR / (this.hours[1] - this.hours[0]), hours = [0.25, 1, 2, 4].find((step) => step * hour >= 44);
    if (hours) return [every(DAY, 0, { dateStyle: "full" }), every(hours * HOUR, 0, TIME)];
    if (scale >= 52) return [month, every(DAY, 0, { weekday: "short", day: "numeric" })];
    if (scale >= 19) return [month, every(DAY, 0, { day: "numeric" })];
    if (scale >= 3.2) return [scale < 4.5 ? months(1, { month: "short", year: "numeric" }) : month, every(7 * DAY, MONDAY, { day: "numeric" })];
    if (scale >= 0.4) return [year, months(scale >= 1.1 ? 1 : 3, { month: "short" })];
    return [months(120, { year: "numeric" }), months(scale >= 0.07 ? 12 : 60, { year: "2-digit" })];
  }
}
