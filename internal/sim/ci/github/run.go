package github

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// environmentKey is the name under which settings are kept, since GitHub ignores its case.
func (j *JobState) environmentKey() string { return strings.ToLower(j.Environment) }

// jobsWithID lists the jobs with one id: several, if it has a matrix.
func (r *RunState) jobsWithID(id string) []*JobState {
	var found []*JobState
	for _, j := range r.Jobs {
		if j.ID == id {
			found = append(found, j)
		}
	}
	return found
}

func (r *RunState) ancestors(j *JobState, found map[string]bool) map[string]bool {
	for _, id := range j.Needs {
		if !found[id] {
			found[id] = true
			r.ancestors(r.jobsWithID(id)[0], found)
		}
	}
	return found
}

// result is the conclusion of the jobs with one id, as those that need them see it.
func (r *RunState) result(id string) string { return conclusionOf(r.jobsWithID(id)) }

// conclusionOf is "" while any job has not completed.
func conclusionOf(jobs []*JobState) string {
	seen := map[string]bool{}
	for _, j := range jobs {
		if j.Conclusion == Failure && j.Tolerated {
			seen[Success] = true
		} else {
			seen[j.Conclusion] = true
		}
	}
	for _, conclusion := range []string{"", Failure, Cancelled, Success} {
		if seen[conclusion] {
			return conclusion
		}
	}
	return Skipped
}

func (r *RunState) busy() bool { return r.has(InProgress) }

func (r *RunState) has(status string) bool {
	return slices.ContainsFunc(r.Jobs, func(j *JobState) bool { return j.Status == status })
}

func (g *GitHub) findRun(id string) *RunState {
	if number, _ := strconv.Atoi(path.Base(id)); number >= 1 && number <= len(g.state.Runs) {
		return g.state.Runs[number-1]
	}
	return nil
}

// needsHaveEnded reports whether every job that j needs has completed.
func (r *RunState) needsHaveEnded(j *JobState) bool {
	return !slices.ContainsFunc(j.Needs, func(id string) bool { return r.result(id) == "" })
}

// failed reports whether the job has failed in a way that fails its run.
func (j *JobState) failed() bool { return j.Conclusion == Failure && !j.Tolerated }
