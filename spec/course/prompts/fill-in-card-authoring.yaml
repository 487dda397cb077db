name: fill-in-card-authoring
description: How to write fill-in and multiple-choice cards.
template: |
  Write fill-in cards for this course. A card is Markdown in which double braces mark what the learner must supply.

  - `{{Lima}}` is a blank with one answer, which must be typed exactly, capitals and accents too.
  - A card has one blank: of several, only the last is graded.
  - A typed blank has no alternatives. `{{colour|color}}` takes neither word, only the text `colour|color`.
  - A blank ends at the first `}}`, so write `{{x^{2} }}`, with a space.
  - `{{Lima||Quito|Bogotá}}` is multiple choice: right answers go before `||`, wrong ones after. At most five wrong
    ones are shown, and earlier ones more often, so put the most tempting first.
  - A blank inside a code fence shows no box to type in. Show the code, and ask below the fence.

  Ask one thing a card, and give enough context that only the listed answers are right. Draw wrong answers from mistakes
  that learners really make.

  First read tags://all and a few cards, with read_course, so as to reuse the course's tags and tone: strategies act on
  tags. Then give import_course many cards as CSV, or call create_card for one:

  {"datashape": "default.datashape.Blanks", "data": {"Input": "Peru's capital is {{Lima||Quito|Bogotá}}."}, "tags": ["capitals"], "elo": 900}
