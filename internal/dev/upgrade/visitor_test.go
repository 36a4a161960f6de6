//go:build unix

package upgrade

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"
)

const api = "/api/v1"

type object = map[string]any

// visitor is one browser.
type visitor struct {
	t      *testing.T
	site   *url.URL
	client *http.Client
}

func (s *server) visit(t *testing.T, cookies map[string]string) *visitor {
	t.Helper()
	site, err := url.Parse(s.url)
	check(t, err)
	jar, err := cookiejar.New(nil)
	check(t, err)
	for name, value := range cookies {
		jar.SetCookies(site, []*http.Cookie{{Name: name, Value: value}})
	}
	return &visitor{t: t, site: site, client: &http.Client{Jar: jar}}
}

func (v *visitor) cookies() map[string]string {
	values := map[string]string{}
	for _, cookie := range v.client.Jar.Cookies(v.site) {
		values[cookie.Name] = cookie.Value
	}
	return values
}

func (v *visitor) try(method, path, contentType, body string) (status int, text string) {
	v.t.Helper()
	request, err := http.NewRequest(method, v.site.String()+path, strings.NewReader(body))
	check(v.t, err)
	request.Header.Set("Content-Type", contentType)
	response, err := v.client.Do(request)
	check(v.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	check(v.t, err)
	return response.StatusCode, string(answer)
}

// send makes a request that must succeed.
func (v *visitor) send(method, path, contentType, body string) string {
	v.t.Helper()
	status, text := v.try(method, path, contentType, body)
	if status >= http.StatusBadRequest {
		v.t.Fatalf("%s %s answered %d: %.1000s", method, path, status, text)
	}
	return text
}

func (v *visitor) status(path string) int {
	v.t.Helper()
	status, _ := v.try(http.MethodGet, path, "", "")
	return status
}

func (v *visitor) get(path string) string {
	v.t.Helper()
	return v.send(http.MethodGet, path, "", "")
}

func (v *visitor) post(path string, body any) string {
	v.t.Helper()
	return v.send(http.MethodPost, path, "application/json", encode(v.t, body))
}

func (v *visitor) put(path string, body any) string {
	v.t.Helper()
	return v.send(http.MethodPut, path, "application/json", encode(v.t, body))
}

func (v *visitor) submit(path string, form url.Values) string {
	v.t.Helper()
	return v.send(http.MethodPost, path, "application/x-www-form-urlencoded", form.Encode())
}

func encode(t *testing.T, value any) string {
	t.Helper()
	text, err := json.MarshalIndent(value, "", "  ")
	check(t, err)
	return string(text)
}

func decode[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	check(t, json.Unmarshal([]byte(text), &value))
	return value
}
