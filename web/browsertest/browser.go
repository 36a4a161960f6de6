// Package browsertest drives the web application in a real Chromium. Only tests import it.
package browsertest

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
)

// Host is a name that the browser resolves to loopback. A page there is not a secure context, as in a workshop.
const Host = "dojo.test"

// Browser is one Chromium with a profile of its own: its tabs share cookies and storage.
type Browser struct {
	t   *testing.T
	ctx context.Context
}

// Launch starts a browser that ends with the test. It makes the test parallel, since much of a story is spent waiting
// for a page's next save or poll.
func Launch(t *testing.T) *Browser {
	t.Helper()
	t.Parallel()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(findChromium(t)), chromedp.DisableGPU, chromedp.WSURLReadTimeout(timeout),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		// No other name resolves, so the browser reaches nothing but the test's server.
		chromedp.Flag("host-resolver-rules", "MAP "+Host+" 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	t.Cleanup(func() {
		stop()
		release()
	})
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("starting Chromium: %v", err)
	}
	return &Browser{t, ctx}
}

func findChromium(t *testing.T) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	lacking(t, "browser tests need Chromium on PATH")
	return ""
}

// lacking skips the test, except in CI, where nothing may go untested.
func lacking(t *testing.T, message string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(message)
	}
	t.Skip(message)
}

// Open shows url in a new tab.
func (b *Browser) Open(url string) *Tab {
	b.t.Helper()
	return b.open(url)
}

// OpenApart shows url in a new tab with its own cookies and storage, as on another computer.
func (b *Browser) OpenApart(url string) *Tab {
	b.t.Helper()
	return b.open(url, chromedp.WithNewBrowserContext())
}

func (b *Browser) open(url string, options ...chromedp.ContextOption) *Tab {
	b.t.Helper()
	ctx, closeTab := chromedp.NewContext(b.ctx, options...)
	tab := &Tab{t: b.t, ctx: ctx, Close: closeTab}
	messages := chromedp.Console(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if isFault(message) {
				b.t.Errorf("the browser reports, at %s:%d:%d: %s", message.URL, message.Line, message.Column, message.Text)
			}
		}
	})
	b.t.Cleanup(func() {
		closeTab()
		watcher.Wait()
	})
	tab.Resize(1366, 768)
	tab.Go(url)
	return tab
}

// isFault picks out a script's exception, and whatever the content security policy blocks.
func isFault(message chromedp.ConsoleMessage) bool {
	// When typing replaces coloured text, Chromium itself tries to keep the colour. That comes from no line of ours.
	if message.Line == 0 && message.Column == 0 && strings.HasPrefix(message.Text, "Applying inline style") {
		return false
	}
	blocked := message.Source == "security" && strings.Contains(message.Text, "Content Security Policy")
	return blocked || message.Type == chromedp.ConsoleException
}
