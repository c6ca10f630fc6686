//go:build integration

package html_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/rdblens/rdblens/report/html"
	"github.com/rdblens/rdblens/report/summary"
)

// A browser is headless Chromium. It fails the test on any console message,
// exception, dialog or request.
type browser struct {
	*testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) browser {
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	var mu sync.Mutex
	var faults []string
	listen := func(event any) {
		mu.Lock()
		defer mu.Unlock()
		if fault := faultIn(event); fault != "" {
			faults = append(faults, fault)
		}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), 2*time.Minute)
	ctx, stop := chromedp.NewContext(ctx, chromedp.WithListener(listen), chromedp.WithAllocatorOptions(
		chromedp.ExecPath(program), chromedp.NoSandbox, chromedp.DisableGPU, chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND")))
	t.Cleanup(func() {
		stop()
		cancel()
		mu.Lock()
		defer mu.Unlock()
		for _, fault := range faults {
			t.Error(fault)
		}
	})
	return browser{t, ctx}
}

func faultIn(event any) string {
	switch e := event.(type) {
	case *runtime.EventConsoleAPICalled:
		return fmt.Sprintf("call of console.%s", e.Type)
	case *runtime.EventExceptionThrown:
		return "exception: " + e.ExceptionDetails.Exception.Description
	case *log.EventEntryAdded:
		return "console: " + e.Entry.Text
	case *page.EventJavascriptDialogOpening:
		return "dialog: " + e.Message
	case *network.EventRequestWillBeSent:
		if url := e.Request.URL; !strings.HasSuffix(url, "/report.html") && !strings.HasPrefix(url, "data:") {
			return "request for " + url
		}
	}
	return ""
}

func (b browser) open(s *summary.Summary, width int64) {
	b.Helper()
	var content bytes.Buffer
	if err := html.Write(&content, s); err != nil {
		b.Fatal(err)
	}
	path := filepath.Join(b.TempDir(), "report.html")
	if err := os.WriteFile(path, content.Bytes(), 0o600); err != nil {
		b.Fatal(err)
	}
	b.do(chromedp.EmulateViewport(width, 900), chromedp.Navigate("file://"+path))
	if len(b.texts("main h1")) != 1 {
		b.Fatal("the page was not drawn")
	}
}

// do runs the steps, and waits until their effect has been drawn.
func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
	evaluate[bool](b, "new Promise((done) => requestAnimationFrame(() => setTimeout(done, 0, true)))")
}

func evaluate[T any](b browser, expression string) T {
	b.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		b.Fatal(err)
	}
	return result
}

func (b browser) texts(selector string) []string {
	b.Helper()
	return evaluate[[]string](b, fmt.Sprintf("[...document.querySelectorAll(%q)].map((node) => node.textContent)", selector))
}

// click presses the mouse on the first match whose text begins as given.
func (b browser) click(selector, text string) {
	b.Helper()
	middle := evaluate[[2]float64](b, fmt.Sprintf(`{
		const node = [...document.querySelectorAll(%q)].find((node) => node.textContent.startsWith(%q));
		node.scrollIntoView({ block: "center" });
		const box = node.getBoundingClientRect();
		[box.x + box.width / 2, box.y + box.height / 2];
	}`, selector, text))
	b.do(chromedp.MouseClickXY(middle[0], middle[1]))
}

func (b browser) press(keys string) {
	b.Helper()
	b.do(chromedp.KeyEvent(keys))
}

func (b browser) expect(selector string, want ...string) {
	b.Helper()
	if got := b.texts(selector); !slices.Equal(got, want) {
		b.Errorf("%s shows %q, want %q", selector, got, want)
	}
}
