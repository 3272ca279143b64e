package report

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

type object = map[string]any

// A browser is one tab of Chromium, driven by the DevTools protocol on a pair of pipes.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	calls    int
	session  string
}

func newBrowser(t *testing.T) *browser {
	chromium, err := exec.LookPath("chromium")
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("needs chromium on PATH, and pipes")
	}
	profile, err := os.MkdirTemp("", "chromium")
	theirIn, ourOut, errIn := os.Pipe()
	ourIn, theirOut, errOut := os.Pipe()
	if err := cmp.Or(err, errIn, errOut); err != nil {
		t.Fatal(err)
	}
	args := strings.Fields(`--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync --remote-debugging-pipe`)
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root without
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	process := exec.CommandContext(ctx, chromium, append(args, "--user-data-dir="+profile)...)
	process.ExtraFiles = []*os.File{theirIn, theirOut}
	if err := cmp.Or(process.Start(), theirIn.Close(), theirOut.Close()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		ourOut.Close() // which ends it
		_ = process.Wait()
		cancel()
		ourIn.Close()
		os.RemoveAll(profile)
	})

	b := &browser{t: t, commands: ourOut, replies: bufio.NewReader(ourIn)}
	target := b.call("Target.createTarget", object{"url": "about:blank"})["targetId"]
	b.session = b.call("Target.attachToTarget", object{"targetId": target, "flatten": true})["sessionId"].(string)
	b.call("Emulation.setFocusEmulationEnabled", object{"enabled": true})
	return b
}

func (b *browser) call(method string, params object) object {
	b.t.Helper()
	b.calls++
	request := object{"id": b.calls, "method": method, "params": params}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	text, _ := json.Marshal(request)
	_, _ = b.commands.Write(append(text, 0)) // if this fails, so does the read
	for {
		var reply struct {
			ID            int
			Result, Error object
		}
		text, err := b.replies.ReadBytes(0)
		if err != nil || json.Unmarshal(text[:len(text)-1], &reply) != nil || reply.Error != nil {
			b.t.Fatalf("%s: %v %s", method, err, text)
		}
		if reply.ID == b.calls {
			return reply.Result
		}
	}
}

// open shows a page from a file, as a reader gets it.
func (b *browser) open(page string) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(page), 0o666); err != nil {
		b.t.Fatal(err)
	}
	b.call("Page.navigate", object{"url": "file://" + path})
	b.want(`location.protocol + document.readyState`, "file:complete")
}

// emulate sets the width, the medium ("screen" or "print") and the colour scheme.
func (b *browser) emulate(width int, medium, scheme string) {
	b.call("Emulation.setDeviceMetricsOverride",
		object{"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false})
	b.call("Emulation.setEmulatedMedia",
		object{"media": medium, "features": []object{{"name": "prefers-color-scheme", "value": scheme}}})
}

// eval returns the value of an expression, or what it throws, as text. In it, $ and $$ find elements.
func (b *browser) eval(expression string) string {
	b.t.Helper()
	const frame = `(($, $$) => { try { return String(EXPRESSION) } catch (fault) { return String(fault) } })(
		(s) => document.querySelector(s), (s) => [...document.querySelectorAll(s)])`
	reply := b.call("Runtime.evaluate", object{"expression": strings.Replace(frame, "EXPRESSION", expression, 1)})
	value, _ := reply["result"].(object)["value"].(string)
	return value
}

// want waits for an expression to have a value, since a page may need a frame to catch up.
func (b *browser) want(expression, want string) {
	b.t.Helper()
	for start := time.Now(); b.eval(expression) != want; time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > 15*time.Second {
			b.t.Fatalf("%.200s is %q, want %q", expression, b.eval(expression), want)
		}
	}
}

func (b *browser) press(keys ...string) {
	codes := map[string]int{"Tab": 9, "Enter": 13, "Escape": 27}
	for _, key := range keys {
		for _, event := range []string{"keyDown", "keyUp"} {
			b.call("Input.dispatchKeyEvent", object{"type": event, "key": key, "windowsVirtualKeyCode": codes[key]})
		}
	}
}
