package cloudinit

import (
	"maps"
	"slices"
	"strings"
)

// mergers holds the settings for each kind of value that a part says how to merge: "dict", "list" or "str".
type mergers map[string][]string

// add reads either form of instructions: "list(append)+dict()", or a list of names with settings.
func (m mergers) add(instructions any) {
	if line, isText := instructions.(string); isText {
		normal := strings.ToLower(strings.ReplaceAll(line, "-", "_"))
		for call := range strings.SplitSeq(normal, "+") {
			m.set(strings.FieldsFunc(call, func(r rune) bool { return strings.ContainsRune("(), ", r) }))
		}
		return
	}
	for _, entry := range list(instructions) {
		words := texts(entry)
		if named, isMap := entry.(document); isMap {
			words = append([]string{text(named["name"])}, texts(named["settings"])...)
		}
		m.set(words)
	}
}

// set takes a kind of value, then its settings. The first instruction for a kind holds.
func (m mergers) set(words []string) {
	if len(words) > 0 && m[words[0]] == nil {
		m[words[0]] = words[1:]
	}
}

func (m mergers) has(kind, setting string) bool { return slices.Contains(m[kind], setting) }

// combine gives the value of a key that an earlier part has set too. Lists are joined only if the
// dict merger passes them on to the list merger.
func (m mergers) combine(earlier, later any) any {
	before, wasList := earlier.([]any)
	after, isList := later.([]any)
	passedOn := m.has("dict", "recurse_list") || m.has("dict", "recurse_array")
	switch {
	case m.has("dict", "replace"):
		return later
	case !wasList || !isList || !passedOn || m["list"] == nil:
		return earlier
	case m.has("list", "append"):
		return slices.Concat(before, after)
	case m.has("list", "prepend"):
		return slices.Concat(after, before)
	case m.has("list", "no_replace"):
		return earlier
	}
	overlaid := slices.Clone(before)
	copy(overlaid, after)
	return overlaid
}

// merge lays a part over the earlier ones. Its keys replace theirs, unless it says how to merge.
func (b *Boot) merge(part part) {
	config, err := parse(part.text)
	if err != nil {
		b.warn("Failed loading the YAML of %s, so all of it was ignored: %v", part.name, err)
		return
	}
	how := mergers{}
	for _, instructions := range []any{config["merge_how"], config["merge_type"], part.merge} {
		how.add(instructions)
	}
	if len(how) == 0 {
		how["dict"] = []string{"replace"}
	}
	if how["dict"] == nil { // nothing can merge the document itself, and cloud-init drops it in silence
		return
	}
	for _, key := range slices.Sorted(maps.Keys(config)) {
		value := config[key]
		earlier, repeated := b.config[key]
		switch {
		case slices.Contains(unmodelledKeys, key):
			b.Guest.Host.Sim.NotSimulated("the #cloud-config key %q", key)
		case !slices.Contains(modelledKeys, key):
			b.warn("Invalid cloud-config: the key %q is unknown, and was ignored.", key)
		case repeated:
			value = how.combine(earlier, value)
		}
		b.config[key] = value
	}
}
