"""CP-SAT on problems with modes, budgets and lags. Arguments: seconds, workers.

Reads one model.Problem a line as JSON, and prints CSV. The limit covers solving
only, and every other setting is the default.
"""

import json
import sys

from ortools.sat.python import cp_model

FROM_END, TO_END = (0, 2), (2, 3)  # link types


def add_modes(model, activity, start, horizon, uses):
    """Add an interval for each mode, list its demands in uses, and return the end."""
    modes = activity["Modes"]
    if len(modes) == 1:
        chosen, end = [1], start + modes[0]["Duration"]
        intervals = [model.NewFixedSizeIntervalVar(start, modes[0]["Duration"], "")]
    else:
        chosen, end = [model.NewBoolVar("") for _ in modes], model.NewIntVar(0, horizon, "")
        model.AddExactlyOne(chosen)
        model.Add(end == start + sum(c * m["Duration"] for c, m in zip(chosen, modes)))
        intervals = [
            model.NewOptionalFixedSizeIntervalVar(start, m["Duration"], c, "")
            for c, m in zip(chosen, modes)
        ]
    for mode, flag, interval in zip(modes, chosen, intervals):
        for demand in mode["Demands"] or []:
            uses[demand["Resource"]].append((interval, flag, demand["Amount"]))
    return end


def build(problem):
    activities, links = problem["Activities"], problem["Links"]
    reach = [max(m["Duration"] for m in a["Modes"]) for a in activities]
    for link in links:
        reach[link["From"]] = max(reach[link["From"]], link["Lag"])
    horizon = sum(reach) + max(a["Release"] for a in activities)

    model = cp_model.CpModel()
    makespan = model.NewIntVar(0, horizon, "")
    uses = [[] for _ in problem["Resources"]]
    starts = [model.NewIntVar(a["Release"], horizon, "") for a in activities]
    ends = [add_modes(model, a, s, horizon, uses) for a, s in zip(activities, starts)]
    for activity, end in zip(activities, ends):
        model.Add(end <= makespan)
        if activity["Deadline"]["Set"]:
            model.Add(end <= activity["Deadline"]["Time"])
    for link in links:
        tail = (ends if link["Type"] in FROM_END else starts)[link["From"]]
        head = (ends if link["Type"] in TO_END else starts)[link["To"]]
        model.Add(head >= tail + link["Lag"])
    for resource, users in zip(problem["Resources"], uses):
        if resource["Budget"]:
            model.Add(sum(flag * amount for _, flag, amount in users) <= resource["Capacity"])
        else:
            model.AddCumulative([u[0] for u in users], [u[2] for u in users], resource["Capacity"])
    model.Minimize(makespan)
    return model


def main():
    print("status,makespan,lower_bound,seconds")
    for line in sys.stdin:
        solver = cp_model.CpSolver()
        solver.parameters.max_time_in_seconds = float(sys.argv[1])
        solver.parameters.num_workers = int(sys.argv[2])
        status = solver.Solve(build(json.loads(line)))
        makespan = bound = 0
        if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            makespan, bound = round(solver.ObjectiveValue()), round(solver.BestObjectiveBound())
        print(solver.StatusName(status), makespan, bound, solver.WallTime(), sep=",")


main()
