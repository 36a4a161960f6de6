package hcp

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Commit is a commit of the connected repository.
type Commit struct {
	SHA, Message string
	Files        map[string]string
}

// Push is a webhook from the repository: a branch or a tag was pushed, or a pull request into Branch has a new head.
type Push struct {
	// Read is called only if a workspace wants the commit.
	Read        func() Commit
	SHA         string
	Repository  string
	Branch, Tag string
	PullRequest int
	Changed     []string
}

// Status is what a workspace reports on a pull request's commit.
type Status struct {
	SHA  string
	Name string
	// State is "pass", "fail" or "pending".
	State       string
	Description string
}

// Connect gives the service a way to read the newest commit of a branch.
func (s *Service) Connect(head func(repository, branch string) (Commit, bool)) { s.head = head }

func (w workspace) trackedBranch() string { return cmp.Or(w.Branch, "main") }

func (w workspace) wantsTag(tag string) bool {
	if tag == "" || w.TagsRegex == "" {
		return false
	}
	matches, _ := regexp.MatchString(w.TagsRegex, tag) // An invalid expression matches nothing.
	return matches
}

func (w workspace) statusName() string { return "Terraform Cloud/" + w.Organization + "/" + w.Name }

// ingest fetches the configuration of a workspace that has just been connected.
func (s *Service) ingest(w workspace) {
	commit, found := s.head(w.Repository, w.trackedBranch())
	if !found {
		return
	}
	version := s.addConfiguration(Configuration{WorkspaceID: w.id, Files: commit.Files, SHA: commit.SHA})
	if w.QueueAllRuns && w.TagsRegex == "" {
		s.enqueue(w, version, &RunState{Run: Run{Source: sourceVCS, Message: commit.Message}, AutoApply: w.AutoApply})
	}
}

// Notify queues a run in each workspace whose triggers match.
func (s *Service) Notify(push Push) {
	for _, w := range s.workspaces() {
		listening := w.QueueAllRuns || slices.ContainsFunc(s.state.Runs, func(r *RunState) bool { return r.WorkspaceID == w.id })
		switch isPull := push.PullRequest != 0; {
		case !strings.EqualFold(w.Repository, push.Repository) || !listening || w.isLocal():
		case push.Tag != "" || w.TagsRegex != "":
			if w.wantsTag(push.Tag) {
				s.runCommit(w, push)
			}
		case push.Branch != w.trackedBranch() || isPull && !w.SpeculativeEnabled:
		case s.triggeredBy(w, push.Changed):
			s.runCommit(w, push)
		case isPull:
			s.state.Untriggered = append(s.state.Untriggered, Status{
				SHA:         push.SHA,
				Name:        w.statusName(),
				State:       "pass",
				Description: "Run not triggered: no changed file matches the workspace's paths.",
			})
		}
	}
}

func (s *Service) runCommit(w workspace, push Push) {
	commit := push.Read()
	r := &RunState{
		Run:       Run{Source: sourceVCS, Message: commit.Message, Tag: push.Tag, PullRequest: push.PullRequest},
		AutoApply: w.AutoApply,
	}
	isPull := push.PullRequest != 0
	if isPull {
		r.Source = sourcePullRequest
	}
	version := s.addConfiguration(Configuration{WorkspaceID: w.id, Files: commit.Files, SHA: commit.SHA, Speculative: isPull})
	s.enqueue(w, version, r)
}

// tooManyFiles is the length at which GitHub stops listing what changed, so that every workspace runs.
const tooManyFiles = 300

func (s *Service) triggeredBy(w workspace, changed []string) bool {
	patterns := w.TriggerPatterns
	if !w.FileTriggersEnabled || len(changed) >= tooManyFiles || len(patterns) == 0 && path.Join("/", w.WorkingDirectory) == "/" {
		return true
	}
	if len(patterns) == 0 {
		for _, prefix := range append([]string{w.WorkingDirectory}, w.TriggerPrefixes...) {
			patterns = append(patterns, prefix+"/**/*")
		}
	}
	for _, pattern := range patterns {
		if at := strings.IndexAny(pattern, "?[{!"); at >= 0 {
			s.sim.NotSimulated("a %c in the trigger pattern %q, whose meaning the documentation leaves unclear", pattern[at], pattern)
		}
		fromRoot := path.Join("/", pattern)
		if slices.ContainsFunc(changed, func(name string) bool { return doublestar.MatchUnvalidated(fromRoot, "/"+name) }) {
			return true
		}
	}
	return false
}

// Statuses lists what the workspaces have reported on a pull request's commit.
func (s *Service) Statuses(sha string) []Status {
	statuses := slices.DeleteFunc(slices.Clone(s.state.Untriggered), func(status Status) bool { return status.SHA != sha })
	for _, r := range s.state.Runs {
		if r.SHA != sha || r.PullRequest == 0 {
			continue
		}
		status := Status{SHA: sha, Name: s.workspace(r.WorkspaceID).statusName(), State: "fail", Description: r.ID + ": " + r.Status}
		if !r.ended() {
			status.State = "pending"
		} else if r.Status == PlannedAndFinished {
			status.State = "pass"
		}
		statuses = append(statuses, status)
	}
	return statuses
}
