package github

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// environmentKey is the name under which settings are kept, since GitHub ignores its case.
func (j *job) environmentKey() string { return strings.ToLower(j.Environment) }

// jobsWithID lists the jobs with one id: several, if it has a matrix.
func (r *run) jobsWithID(id string) []*job {
	var found []*job
	for _, j := range r.Jobs {
		if j.ID == id {
			found = append(found, j)
		}
	}
	return found
}

func (r *run) ancestors(j *job, found map[string]bool) map[string]bool {
	for _, id := range j.Needs {
		if !found[id] {
			found[id] = true
			r.ancestors(r.jobsWithID(id)[0], found)
		}
	}
	return found
}

// result is the conclusion of the jobs with one id, as those that need them see it.
func (r *run) result(id string) string { return conclusionOf(r.jobsWithID(id)) }

// conclusionOf is "" while any job has not completed.
func conclusionOf(jobs []*job) string {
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

func (r *run) busy() bool { return r.has(InProgress) }

func (r *run) has(status string) bool {
	return slices.ContainsFunc(r.Jobs, func(j *job) bool { return j.Status == status })
}

func (g *GitHub) findRun(id string) *run {
	if number, _ := strconv.Atoi(path.Base(id)); number >= 1 && number <= len(g.state.Runs) {
		return g.state.Runs[number-1]
	}
	return nil
}

// needsHaveEnded reports whether every job that j needs has completed.
func (r *run) needsHaveEnded(j *job) bool {
	return !slices.ContainsFunc(j.Needs, func(id string) bool { return r.result(id) == "" })
}

// failed reports whether the job has failed in a way that fails its run.
func (j *job) failed() bool { return j.Conclusion == Failure && !j.Tolerated }
