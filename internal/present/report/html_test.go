package report

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"reprove/internal/settle"
)

func pageOf(t *testing.T, options settle.Options, paths ...string) string {
	t.Helper()
	options.Survey = true
	r, err := settle.Check(t.Context(), paths, options)
	if err != nil || r.Diagnostics.Err() != nil {
		t.Fatal(err, r.Diagnostics)
	}
	var page strings.Builder
	if err := HTML(&page, r); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func wantAll(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("lacks %q", want)
		}
	}
}

func TestPageKeepsNamesAsText(t *testing.T) {
	page := pageOf(t, settle.Options{}, "testdata/hostile.proof")
	for _, markup := range []string{"<i>", "<img", "<script", "<!--", `"javascript:`, "ZgotmplZ"} {
		if strings.Contains(page, markup) {
			t.Errorf("the page holds %s", markup)
		}
	}
	wantAll(t, page, "<span>&lt;/th&gt;&lt;i&gt;</span>", "<mark>&lt;/style&gt;&lt;i&gt;</mark>",
		"Probability against &lt;/text&gt;&lt;i&gt;", "<title>&lt;/title&gt;&lt;i&gt;</title>", "Counterexample to induction: rule &lt;i&gt;r")
	if page != pageOf(t, settle.Options{}, "testdata/hostile.proof") {
		t.Error("two runs give different pages")
	}
}

func TestPageShowsStagesAndFigures(t *testing.T) {
	const cases = "../../../testdata/cases/"
	wantAll(t, pageOf(t, settle.Options{}, cases+"population/broadcast.proved.json", cases+"chance/payments.proof"),
		"Stage graph for the answer true", ">consensus true</text>", "Probability against loss", "<title>0.993141 at loss = 1/10</title>",
		"Distribution of PHASE at loss = 1/50", "The most likely failing runs")
}

func TestLargeGridOpensItsWeightiestCells(t *testing.T) {
	const size = 60
	var module, block strings.Builder
	for i := range size {
		fmt.Fprintf(&module, "op p%d : -> S [ctor] . rl [r%[1]d]: {p%[1]d R} => {p%d R} .\n", i, i+1)
		fmt.Fprintf(&block, "never [c%d]: {p%[1]d R} . prove c%[1]d by induction .\n", i)
	}
	source := fmt.Sprintf("mod M is sorts S T . ops start p%d none : -> S [ctor] . op __ : S S -> S [ctor assoc comm id: none] .\n"+
		"op {_} : S -> T [ctor] . var R : S .\n%s endm\nproof P of M is init {start} .\n%s endp", size, &module, &block)
	page := pageOf(t, settle.Options{ReadFile: func(string) ([]byte, error) { return []byte(source), nil }}, "large.proof")
	for markup, want := range map[string]int{`<td class="`: size * (size + 1), "<aside popover": maxPanels, `<td class="l"><button`: size - 1} {
		if got := strings.Count(page, markup); got != want {
			t.Errorf("%s occurs %d times, want %d", markup, got, want)
		}
	}
}

func TestPageInChromium(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH")
	}
	page := pageOf(t, settle.Options{}, "../../../proofs/cloud", "testdata/hostile.proof")
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir("testdata")))
	routes.HandleFunc("/report", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, page) })
	server := httptest.NewServer(routes)
	defer server.Close()

	args := strings.Fields("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --dump-dom")
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root without
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var log bytes.Buffer
	browser := exec.CommandContext(ctx, chromium, append(args, "--user-data-dir="+t.TempDir(), server.URL+"/visit.html")...)
	browser.Stderr = &log
	dom, err := browser.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &log)
	}
	seen, _, _ := strings.Cut(string(dom), "<script>")
	t.Log(seen)
	wantAll(t, seen, "themes differ: true", "fits a phone: true", "injected: 0", "fetched: 0", "dead links: 0", "drawn: true",
		"open before the click: 0", "Rule pull", "This contradicts lemma inv6 before the step")
}
