package course

import (
	"errors"
	"fmt"
	"path/filepath"
)

// Format is the version of the course format that this program reads.
const Format = 1

// ManifestFile lists a course's tracks and lessons.
const ManifestFile = "content/course.hcl"

type manifest struct {
	Format    int             `hcl:"format"`
	Title     string          `hcl:"title"`
	Tracks    []trackBlock    `hcl:"track,block"`
	Templates []templateBlock `hcl:"template,block"`
}

type trackBlock struct {
	ID      string   `hcl:"id,label"`
	Title   string   `hcl:"title,optional"`
	Summary string   `hcl:"summary,optional"`
	Lessons []string `hcl:"lessons"`
}

type templateBlock struct {
	ID      string `hcl:"id,label"`
	Title   string `hcl:"title"`
	Summary string `hcl:"summary"`
}

func readManifest(source Source) (listed manifest, text string, err error) {
	text, err = readText(source.Content, filepath.Join(source.Dir, "content"), "course.hcl")
	if problem, notText := errors.AsType[Problem](err); notText {
		return listed, "", problem
	}
	if err != nil {
		return listed, "", fmt.Errorf("%s is not a course: it has no readable %s", source.Dir, ManifestFile)
	}
	name := filepath.Join(source.Dir, ManifestFile)
	problems := decode(name, text, &listed)
	// Another format explains any other problem, so it comes first.
	formatRead := listed.Format != 0 || len(problems) == 0
	if formatRead && listed.Format != Format {
		return listed, "", problemf(name, LineOf(text, "format"),
			"this course has format %d, and this tfdojo reads format %d", listed.Format, Format)
	}
	if len(problems) > 0 {
		return listed, "", problems[0]
	}
	return listed, text, nil
}
