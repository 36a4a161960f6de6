package browsertest

import (
	"io"
	"net/http"
	"regexp"
	"testing"
)

// TestPageWeight weighs every lesson and exercise of the real course, compressed, with all that it loads.
func TestPageWeight(t *testing.T) {
	served := builtin(t)
	site := Serve(t, served, nil)
	limits := map[string]int{"/playground": 350_000}
	for _, lesson := range served.Lessons {
		limits["/lessons/"+lesson.ID] = 100_000
	}
	for _, exercise := range served.Exercises {
		limits["/exercises/"+exercise.ID] = 350_000
	}
	loaded := regexp.MustCompile(`<(?:script|link|img)[^>]* (?:src|href)="([^"]+)"`)
	heaviest := map[int]int{}
	for path, limit := range limits {
		weight := len(site.get(path, "gzip"))
		for _, asset := range loaded.FindAllSubmatch(site.get(path, "identity"), -1) {
			weight += len(site.get(string(asset[1]), "gzip"))
		}
		heaviest[limit] = max(heaviest[limit], weight)
		if weight > limit {
			t.Errorf("%s weighs %d bytes, over %d", path, weight, limit)
		}
	}
	t.Logf("the heaviest page, by limit: %v", heaviest)
}

// get returns a body as it was sent.
func (s *Site) get(path, encoding string) []byte {
	s.t.Helper()
	request, err := http.NewRequest(http.MethodGet, "http://"+s.address+path, nil)
	must(s.t, err)
	request.Header.Set("Accept-Encoding", encoding)
	response, err := http.DefaultClient.Do(request)
	must(s.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(s.t, err)
	if response.StatusCode != http.StatusOK {
		s.t.Fatalf("%s: %s", path, response.Status)
	}
	return body
}
