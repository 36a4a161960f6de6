package stored

import "io/fs"

// GitRepository is the remote repository.
type GitRepository struct {
	Blobs    map[string][]byte     `json:"blobs,omitempty"`
	Commits  map[string]*GitCommit `json:"commits,omitempty"`
	Branches map[string]string     `json:"branches,omitempty"`
	Tags     map[string]string     `json:"tags,omitempty"`
}

// GitCommit is one commit.
type GitCommit struct {
	SHA     string             `json:"sha"`
	Parents []string           `json:"parents,omitempty"`
	Message string             `json:"message"`
	Tree    map[string]GitFile `json:"tree"`
	Order   int                `json:"order"`
}

// GitFile is an entry of a tree.
type GitFile struct {
	Blob string      `json:"blob"`
	Mode fs.FileMode `json:"mode"`
}

// GitClone is the workstation's checkout.
type GitClone struct {
	Branches map[string]string  `json:"branches,omitempty"`
	Tags     map[string]string  `json:"tags,omitempty"`
	Current  string             `json:"current,omitempty"`
	Detached string             `json:"detached,omitempty"`
	Previous string             `json:"previous,omitempty"`
	Index    map[string]GitFile `json:"index,omitempty"`
}
