package web_test

import (
	"maps"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

var (
	linkedAsset   = regexp.MustCompile(`(?:src|href)="(/static/[^"]+)"`)
	importedChunk = regexp.MustCompile(`"\./([\w-]+\.js)"`)
)

// assetsOf returns the text of each built file that a page names, by address.
func (c *caller) assetsOf(path string) map[string]string {
	c.t.Helper()
	assets := map[string]string{}
	for _, match := range linkedAsset.FindAllStringSubmatch(c.get(path).is(http.StatusOK).body, -1) {
		asset := c.get(match[1]).is(http.StatusOK)
		equal(c.t, "public, max-age=31536000, immutable", asset.header.Get("Cache-Control"))
		assets[match[1]] = asset.body
	}
	return assets
}

// The test of the pages' weight counts only what a page names.
func TestAPageNamesEveryChunkThatItsScriptsImport(t *testing.T) {
	c := alone(t)
	for _, path := range []string{"/exercises/greet", "/playground", "/lessons/outputs"} {
		assets := c.assetsOf(path)
		imports := 0
		for address, text := range assets {
			for _, match := range importedChunk.FindAllStringSubmatch(text, -1) {
				imports++
				if _, named := assets["/static/"+match[1]]; !named {
					t.Errorf("%s does not name %s, which %s imports", path, match[1], address)
				}
			}
		}
		if imports == 0 {
			t.Errorf("%s imports no chunk", path)
		}
	}
}

func TestEachLargeLibraryIsBundledOnce(t *testing.T) {
	c := alone(t)
	assets := c.assetsOf("/exercises/greet")
	maps.Copy(assets, c.assetsOf("/playground"))
	maps.Copy(assets, c.assetsOf("/lessons/outputs"))
	for library, sign := range map[string]string{"CodeMirror": "cm-announced", "dagre": "network-simplex"} {
		var holders []string
		for address, text := range assets {
			if strings.Contains(text, sign) {
				holders = append(holders, address)
			}
		}
		if len(holders) != 1 {
			t.Errorf("%s is in %v", library, holders)
		}
	}
}

func TestOnlyAVersionedAssetIsKept(t *testing.T) {
	c := alone(t)
	for _, address := range []string{"/static/site.js", "/static/site.js?v=older"} {
		equal(t, "no-cache", c.get(address).is(http.StatusOK).header.Get("Cache-Control"))
	}
	c.get("/static/none.js").is(http.StatusNotFound)
}
