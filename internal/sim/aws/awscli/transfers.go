package awscli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

func transfers() map[string]Operation {
	const common = "... quiet only-show-errors no-progress exclude= include= "
	return map[string]Operation{
		"s3 cp":   {Flags: common + "recursive content-type= sse=", Run: func(c *Call) (any, error) { return nil, transfer(c, c.Has("recursive"), false) }},
		"s3 sync": {Flags: common + "delete", Run: func(c *Call) (any, error) { return nil, transfer(c, true, true) }},
		"s3 rm":   onRemote(common+"recursive", removeObjects),
		"s3 ls":   {Flags: "... recursive", Run: list},
		"s3 mb": onRemote("...", func(c *Call, at place) error {
			return report(c, makeBucket(c, at.bucket), "make_bucket: "+at.bucket)
		}),
		"s3 rb": onRemote("... force", func(c *Call, at place) error {
			if c.Has("force") {
				if err := removeObjects(c, at); err != nil {
					return err
				}
			}
			return report(c, removeBucket(c, at.bucket), "remove_bucket: "+at.bucket)
		}),
	}
}

// place is a key in a bucket, or else a local path.
type place struct{ bucket, name string }

func parsePlace(text string) place {
	if rest, remote := strings.CutPrefix(text, "s3://"); remote {
		bucket, key, _ := strings.Cut(rest, "/")
		return place{bucket: bucket, name: key}
	}
	return place{name: text}
}

func (p place) String() string {
	if p.bucket == "" {
		return p.name
	}
	return "s3://" + p.bucket + "/" + p.name
}

// folder is the place's name as a prefix of what lies below it.
func (p place) folder() string {
	if p.name == "" || strings.HasSuffix(p.name, "/") {
		return p.name
	}
	return p.name + "/"
}

func (p place) below(name string) place { return place{bucket: p.bucket, name: p.folder() + name} }

func (p place) authorize(c *Call, action string) error {
	c.Subject = p.bucket + "/" + p.name
	_, err := c.Cloud.Bucket(p.bucket)
	return cmp.Or(err, c.Authorize("s3:"+action, s3Prefix+c.Subject))
}

func (p place) find(c *Call) (*aws.Object, error) {
	if err := p.authorize(c, "GetObject"); err != nil {
		return nil, err
	}
	return c.Cloud.FindS3(p.bucket, p.name)
}

func (p place) read(c *Call) ([]byte, error) {
	if p.bucket == "" {
		return c.ReadInput(p.name)
	}
	found, err := p.find(c)
	if err != nil {
		return nil, err
	}
	return aws.Body(found), nil
}

func (p place) write(c *Call, body []byte) error {
	if p.bucket == "" {
		if err := c.Files().MkdirAll(path.Dir(c.Abs(p.name)), 0o755); err != nil {
			return err
		}
		return c.WriteOutput(p.name, body)
	}
	if err := p.authorize(c, "PutObject"); err != nil {
		return err
	}
	values := aws.Attrs{}
	if c.Has("content-type") {
		values["content_type"] = c.Value("content-type")
	}
	if c.Has("sse") {
		values["server_side_encryption"] = c.Value("sse")
	}
	_, err := c.Cloud.PutS3(p.bucket, p.name, body, "", values)
	return err
}

func (p place) remove(c *Call) error {
	if p.bucket == "" {
		return c.Files().RemoveAll(c.Abs(p.name))
	}
	if err := p.authorize(c, "DeleteObject"); err != nil {
		return err
	}
	return c.Cloud.DeleteS3(p.bucket, p.name)
}

// tree returns the content of what lies below the place and passes the filters, by relative name.
func (p place) tree(c *Call) (files map[string]string, err error) {
	if p.bucket == "" {
		files, err = c.Files().Tree(c.Abs(p.name))
	} else {
		var found []*aws.Object
		found, err = listObjects(c, p.bucket, p.folder())
		files = map[string]string{}
		for _, o := range found {
			files[strings.TrimPrefix(keyOf(o), p.folder())] = string(aws.Body(o))
		}
	}
	maps.DeleteFunc(files, func(name, _ string) bool { return excluded(c, name) })
	return files, err
}

// excluded applies --exclude and --include, of which the last to match decides.
func excluded(c *Call, name string) bool {
	out := false
	seen := map[string]int{}
	for _, option := range c.order {
		if (option == "exclude" || option == "include") && aws.Like(c.Values(option)[seen[option]], name) {
			out = option == "exclude"
		}
		seen[option]++
	}
	return out
}

func onRemote(flags string, run func(*Call, place) error) Operation {
	return Operation{Flags: flags, Run: func(c *Call) (any, error) {
		if len(c.Operands) != 1 || parsePlace(c.Operands[0]).bucket == "" {
			return nil, Usage("give one address that begins with s3://")
		}
		return nil, run(c, parsePlace(c.Operands[0]))
	}}
}

// report prints a line about a step that has succeeded, and passes err on.
func report(c *Call, err error, line string) error {
	if err == nil && !c.Has("quiet") && !c.Has("only-show-errors") && !slices.Contains(c.Operands, "-") {
		c.Printf("%s\n", line)
	}
	return err
}

func transfer(c *Call, recursive, onlyChanges bool) error {
	if len(c.Operands) != 2 || parsePlace(c.Operands[0]).bucket+parsePlace(c.Operands[1]).bucket == "" {
		return Usage("give a source and a destination, at least one of which begins with s3://")
	}
	from := parsePlace(c.Operands[0])
	to := parsePlace(c.Operands[1])
	if !recursive {
		if to.name == to.folder() || to.bucket == "" && c.Files().IsDir(c.Abs(to.name)) {
			to = to.below(path.Base(from.name))
		}
		return copyOne(c, from, to)
	}
	wanted, err := from.tree(c)
	var present map[string]string
	if err == nil && onlyChanges && (to.bucket != "" || c.Files().Exists(c.Abs(to.name))) {
		present, err = to.tree(c)
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if old, there := present[name]; err == nil && (!there || old != wanted[name]) {
			err = copyOne(c, from.below(name), to.below(name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(present)) {
		if _, keep := wanted[name]; err == nil && !keep && c.Has("delete") {
			err = removeOne(c, to.below(name))
		}
	}
	return err
}

func copyOne(c *Call, from, to place) error {
	body, err := from.read(c)
	if err != nil {
		return err
	}
	verb := "copy"
	if from.bucket == "" {
		verb = "upload"
	} else if to.bucket == "" {
		verb = "download"
	}
	return report(c, to.write(c, body), verb+": "+from.String()+" to "+to.String())
}

func removeOne(c *Call, at place) error { return report(c, at.remove(c), "delete: "+at.String()) }

func removeObjects(c *Call, at place) error {
	if !c.Has("recursive") && !c.Has("force") {
		return removeOne(c, at)
	}
	files, err := at.tree(c)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err == nil {
			err = removeOne(c, at.below(name))
		}
	}
	return err
}

func list(c *Call) (any, error) {
	if len(c.Operands) == 0 {
		all, err := listBuckets(c)
		if err != nil {
			return nil, err
		}
		for _, bucket := range all {
			c.Printf("%s %s\n", sim.Epoch.Format(time.DateTime), bucket.ID)
		}
		return nil, nil
	}
	at := parsePlace("s3://" + strings.TrimPrefix(c.Operands[0], "s3://"))
	found, err := listObjects(c, at.bucket, at.name)
	if err == nil && len(found) == 0 && at.name != "" {
		return nil, errNothing
	}
	var folders, files []string
	for _, o := range found {
		name := keyOf(o)
		if !c.Has("recursive") {
			name = name[strings.LastIndex(at.name, "/")+1:]
			if folder, _, deeper := strings.Cut(name, "/"); deeper {
				folders = append(folders, fmt.Sprintf("%30s %s/\n", "PRE", folder))
				continue
			}
		}
		modified := strings.NewReplacer("T", " ", "Z", "").Replace(o.Private.String("modified"))
		files = append(files, fmt.Sprintf("%s %10d %s\n", modified, len(aws.Body(o)), name))
	}
	c.Printf("%s", strings.Join(append(slices.Compact(folders), files...), ""))
	return nil, err
}

// errNothing is how ls fails, without a word, when a prefix matches no key.
var errNothing = errors.New("nothing to list")
