package model

// FaultKind is the reason that a problem has no solution.
type FaultKind uint8

const (
	// FaultCycle is a loop of links that no times fit. Activities and Links
	// are in the order of the loop.
	FaultCycle FaultKind = iota + 1
	// FaultDeadline is a chain of links that overruns a deadline
	// whatever the resources. Activities and Links are in its order.
	FaultDeadline
	// FaultDemand is an activity whose every mode needs more of one of
	// Resources than there is.
	FaultDemand
	// FaultBudget means that no choice of modes fits the budgets in Resources.
	FaultBudget
	// FaultCombination means that the parts listed cannot all hold at once.
	FaultCombination
	// FaultCrew is an activity for which no crew can be made up in any mode. In
	// Mode, Needs together have Excess more places than Resources can fill.
	FaultCrew
)

// Fault is a part of a problem that by itself has no solution.
type Fault struct {
	Kind       FaultKind
	Activities []int
	Links      []int
	Resources  []int
	// Releases and Deadlines list the activities whose limit of that name takes part.
	Releases, Deadlines []int
	// ProblemDeadline is set if [Problem.Deadline] takes part.
	ProblemDeadline bool
	// Mode and Needs are set for [FaultCrew].
	Mode  int
	Needs []int
	// Excess is by how much the loop, the chain, the demand or the budget is
	// over, where one number says it; otherwise 0. A time is in the project's hours.
	Excess int64
	// Minimal is set if the cutting down ran to its end.
	Minimal bool
}
