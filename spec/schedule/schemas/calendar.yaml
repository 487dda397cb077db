description: >-
  Working time. What is left out is inherited: from `base`, else from the project's calendar, else Monday to Friday,
  09:00 to 17:00. Days off add to the inherited ones.
type: object
x-near-miss: refuse
properties:
  working_days:
    description: Such as ["mon", "tue"].
    type: array
    maxItems: 7
    items: {type: string}
  hours: {$ref: "#/$defs/WorkingHours"}
  day_hours:
    description: 'Hours of weekdays that differ, such as {"fri": [["09:00", "13:00"]]}.'
    type: object
    additionalProperties: {$ref: "#/$defs/WorkingHours"}
  holidays:
    description: Dates, or ranges with both ends included, as "2026-12-24/2027-01-01", [from, to] or {from, to}.
    type: array
    maxItems: 50000
    items: {$ref: "#/$defs/Holiday"}
  remove_holidays:
    description: In a replan, stored days off to take back, written as holidays are.
    type: array
    maxItems: 50000
    items: {$ref: "#/$defs/Holiday"}
  exceptions:
    description: Dates with other hours than usual, such as a working Saturday. Where ranges overlap, the shorter wins.
    type: array
    maxItems: 50000
    items: {$ref: "#/$defs/CalendarException"}
  ics:
    description: iCalendar text. Its events are time off, unless marked free.
    type: string
  ics_free_days:
    description: >-
      Whether all-day events that are marked free are days off. By default they are, as in a feed of holidays,
      unless they come every week.
    type: string
    x-go-name: FreeDays
    enum: ["off", working]
  base:
    description: The calendar in constraints.calendars to inherit from, or "" for none.
    type: string
examples:
  - {working_days: [mon, tue, wed, thu], hours: [["08:00", "12:00"], ["13:00", "17:00"]], holidays: ["2026-12-24/2027-01-01"]}
$defs:
  WorkingHours:
    description: Shifts, such as [["09:00", "17:00"]]. One that ends before it starts runs past midnight.
    type: array
    maxItems: 48
    items:
      type: array
      minItems: 2
      maxItems: 2
      items: {type: string}
  Holiday:
    x-go-name: Holiday
    anyOf:
      - {type: string}
      - {type: array, minItems: 2, maxItems: 2, items: {type: string}}
      - {$ref: "#/$defs/HolidayRange"}
  HolidayRange:
    x-go-name: HolidayRange
    type: object
    additionalProperties: false
    properties:
      from: {type: string}
      to: {type: string}
      start: {type: string, description: Another spelling of from.}
      end: {type: string, description: Another spelling of to.}
      date: {type: string, description: A single day.}
      name: {type: string}
  CalendarException:
    type: object
    additionalProperties: false
    required: [from, hours]
    properties:
      from: {type: string}
      to: {type: string, description: The last day; the first by default.}
      days:
        description: The weekdays of the range that it applies to; all by default.
        type: array
        maxItems: 7
        items: {type: string}
      hours: {$ref: "#/$defs/WorkingHours"}
