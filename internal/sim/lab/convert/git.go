package convert

import (
	"github.com/tfdojo/tfdojo/internal/sim/lab/stored"
	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
)

func storeGitRepository(live git.Repository) stored.GitRepository {
	return stored.GitRepository{
		Blobs:    live.Blobs,
		Commits:  tableOfPointers(live.Commits, storeGitCommit),
		Branches: live.Branches,
		Tags:     live.Tags,
	}
}

func loadGitRepository(saved stored.GitRepository) git.Repository {
	return git.Repository{
		Blobs:   saved.Blobs,
		Commits: tableOfPointers(saved.Commits, loadGitCommit),
		Refs: git.Refs{
			Branches: saved.Branches,
			Tags:     saved.Tags,
		},
	}
}

func storeGitCommit(live git.Commit) stored.GitCommit {
	return stored.GitCommit{
		SHA:     live.SHA,
		Parents: live.Parents,
		Message: live.Message,
		Tree:    storeGitTree(live.Tree),
		Order:   live.Order,
	}
}

func loadGitCommit(saved stored.GitCommit) git.Commit {
	return git.Commit{
		SHA:     saved.SHA,
		Parents: saved.Parents,
		Message: saved.Message,
		Tree:    loadGitTree(saved.Tree),
		Order:   saved.Order,
	}
}

func storeGitFile(live git.File) stored.GitFile {
	return stored.GitFile{
		Blob: live.Blob,
		Mode: live.Mode,
	}
}

func loadGitFile(saved stored.GitFile) git.File {
	return git.File{
		Blob: saved.Blob,
		Mode: saved.Mode,
	}
}

func storeGitClone(live git.Clone) stored.GitClone {
	return stored.GitClone{
		Branches: live.Branches,
		Tags:     live.Tags,
		Current:  live.Current,
		Detached: live.Detached,
		Previous: live.Previous,
		Index:    storeGitTree(live.Index),
	}
}

func loadGitClone(saved stored.GitClone) git.Clone {
	return git.Clone{
		Refs: git.Refs{
			Branches: saved.Branches,
			Tags:     saved.Tags,
		},
		Current:  saved.Current,
		Detached: saved.Detached,
		Previous: saved.Previous,
		Index:    loadGitTree(saved.Index),
	}
}

func storeGitTree(live git.Tree) map[string]stored.GitFile { return table(live, storeGitFile) }

func loadGitTree(saved map[string]stored.GitFile) git.Tree { return table(saved, loadGitFile) }
