name: elo-scoring-guidance
description: How to choose a new card's first rating.
template: |
  Choose a first rating (elo) for each new card. Learners are offered cards rated near themselves, and a new learner
  starts at 1000. Answers correct a rating over time, so a rough one will do.

  | Rating | Who should find it a fair challenge |
  | --- | --- |
  | 100-500 | a beginner |
  | 500-1000 | an early learner |
  | 1000-1500 | an intermediate learner |
  | 1500-2000 | an advanced learner |
  | 2000-2400 | an expert |
  | above 2400 | the very best |

  Ratings mean something only beside the course's other cards, so those come before this table. With read_course, get
  their range from course://config, and look at some near your guess, as in cards://elo/900-1100. Rate a card higher if
  it needs recall rather than recognition, takes several steps, or has tempting wrong answers.
