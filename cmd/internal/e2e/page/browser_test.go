//go:build e2e

package page

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/cairn/cairn/cmd/internal/cairntest"
)

const patience = 2 * time.Minute

func TestMain(m *testing.M) { cairntest.Main(m) }

// tab is a page in a browser of its own, which has a new profile and can look up no host.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func newTab(t *testing.T) tab {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(chromium), chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun, chromedp.WindowSize(1280, 900),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	}
	for _, flag := range []string{"disable-quic", "disable-background-networking", "disable-component-update", "disable-sync"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium does not start as root without it.
	}
	ctx, stopClock := context.WithTimeout(context.Background(), patience)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		stopClock()
	})
	return tab{t, ctx}
}

// openPage starts `cairn ui`, opens its printed address, and waits until the page is live.
func openPage(repo *cairntest.Repo, t *testing.T) (tab, *cairntest.Page) {
	t.Helper()
	ui := repo.UI()
	b := newTab(t)
	b.do(chromedp.Navigate(ui.Address))
	b.waitFor("#link", "Live")
	return b, ui
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b tab) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// retype replaces the text of the editor that has the focus. Adding to it would not do: chromedp
// also types the key that opened it, although the page cancelled that key.
func (b tab) retype(text string) {
	b.t.Helper()
	b.until(`document.activeElement.matches("textarea") && !document.activeElement.select()`)
	b.press(text)
}

func eval[T any](b tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// until waits for an expression to be true.
func (b tab) until(expression string) {
	b.t.Helper()
	for deadline := time.Now().Add(patience / 4); !eval[bool](b, "Boolean("+expression+")"); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("never true: %s\n%s", expression, eval[string](b, "document.body.innerText"))
		}
	}
}

// waitFor waits until an element shows a text.
func (b tab) waitFor(selector, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.querySelector(%q)?.innerText.includes(%q)", selector, text))
}

// lacks fails if an element shows a text.
func (b tab) lacks(selector, text string) {
	b.t.Helper()
	if shown := eval[string](b, fmt.Sprintf("document.querySelector(%q).innerText", selector)); strings.Contains(shown, text) {
		b.t.Errorf("%s shows %q:\n%s", selector, text, shown)
	}
}

// visit loads a view, and waits until it shows each text.
func (b tab) visit(address string, texts ...string) {
	b.t.Helper()
	b.do(chromedp.Navigate(address))
	b.until(`document.querySelector("main .title")`)
	for _, text := range texts {
		b.waitFor("main", text)
	}
}

// click presses an element from a script, so that it does not matter where the page is scrolled to or what has just moved.
func (b tab) click(selector string) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.querySelector(%q) && !document.querySelector(%[1]q).click()", selector))
}

func (b tab) saveEdit() {
	b.t.Helper()
	b.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
}

// slowDown adds a round trip to each request. Changes also wait for the promise window.gate, if a test sets one.
func (b tab) slowDown(latency time.Duration) {
	b.t.Helper()
	eval[bool](b, fmt.Sprintf(`{
		const direct = fetch, oneWay = () => new Promise((resolve) => setTimeout(resolve, %d));
		window.fetch = async (url, options) => {
			await Promise.all([oneWay(), options.method && window.gate]);
			const response = await direct(url, options);
			await oneWay();
			return response;
		};
		true
	}`, latency.Milliseconds()/2))
}

// whileSavesHang runs some steps before any change of theirs reaches the server.
func (b tab) whileSavesHang(steps func()) {
	b.t.Helper()
	b.slowDown(0)
	eval[bool](b, "window.gate = new Promise((resolve) => window.release = resolve), true")
	steps()
	eval[bool](b, "window.release(), true")
}

// settled waits until no verdict is on its way.
func (b tab) settled() {
	b.t.Helper()
	b.until(`!document.querySelector(".card[hidden], .card[aria-busy]")`)
}
