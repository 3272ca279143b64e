package report

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"reprove/internal/diag"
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
	withoutScript := strings.Replace(page, `<script type="module">`+pageScript, "", 1)
	for _, markup := range []string{"<i>", "<img", "<script", "<!--", `"javascript:`, "ZgotmplZ"} {
		if strings.Contains(withoutScript, markup) {
			t.Errorf("the page holds %s", markup)
		}
	}
	wantAll(t, page, "<span>&lt;/th&gt;&lt;i&gt;</span>", "<mark>&lt;/style&gt;&lt;i&gt;</mark>",
		"Probability against &lt;/text&gt;&lt;i&gt;", "<title>&lt;/title&gt;&lt;i&gt;</title>",
		"Counterexample to induction: rule &lt;i&gt;r")
	if page != pageOf(t, settle.Options{}, "testdata/hostile.proof") {
		t.Error("two runs give different pages")
	}
}

func TestPageShowsStagesAndFigures(t *testing.T) {
	const cases = "../../../testdata/cases/"
	wantAll(t, pageOf(t, settle.Options{}, cases+"population/broadcast.proved.json", cases+"chance/payments.proof"),
		"Stage graph for the answer true", ">consensus true</text>", "Probability against loss",
		"<title>0.993141 at loss = 1/10</title>",
		"Distribution of PHASE at loss = 1/50", "The most likely failing runs", "<dt>deserted</dt>", "<dt>n</dt>")
}

func TestLargeGridOpensItsWeightiestCells(t *testing.T) {
	const size = 60
	var module, block strings.Builder
	for i := range size {
		fmt.Fprintf(&module, "op p%d : -> S [ctor] . rl [r%[1]d]: {p%[1]d R} => {p%d R} .\n", i, i+1)
		fmt.Fprintf(&block, "never [c%d]: {p%[1]d R} . prove c%[1]d by induction .\n", i)
	}
	source := fmt.Sprintf("mod M is sorts S T . ops start p%d none : -> S [ctor] .\n"+
		"op __ : S S -> S [ctor assoc comm id: none] .\n"+
		"op {_} : S -> T [ctor] . var R : S .\n%s endm\nproof P of M is init {start} .\n%s endp", size, &module, &block)
	page := pageOf(t, sourced(source), "large.proof")
	counts := map[string]int{`<td class="`: size * (size + 1), "<aside ": maxPanels, `<td class="l"><a href`: size - 1}
	for markup, want := range counts {
		if got := strings.Count(page, markup); got != want {
			t.Errorf("%s occurs %d times, want %d", markup, got, want)
		}
	}
}

func sourced(source string) settle.Options {
	return settle.Options{ReadFile: func(string) ([]byte, error) { return []byte(source), nil }}
}

const lights = `mod M is sort S . ops a b c d e : -> S [ctor] . rl [go]: a => b . rl c => d . endm
	proof P of M is init a . never [no-d]: d . endp`

func TestAnchorsSurviveEdits(t *testing.T) {
	ids := func(source string) []string {
		options := sourced(source)
		options.PreferLemmas = true
		page := pageOf(t, options, "p.proof")
		return regexp.MustCompile(`<(article|aside) id="[^"]*"`).FindAllString(page, -1)
	}
	before := ids(lights)
	after := ids(strings.NewReplacer(
		"rl [go]", "\nrl [stay]: a => a . rl [go]",
		"proof P", "proof Q of M is init b . never [no-a]: a . endp proof P",
		"never [no-d]", "never [no-e]: e . never [no-d]",
	).Replace(lights))
	wantAll(t, strings.Join(before, ""), `"P.no-d"`, `"P.no-d.go"`, `"P.no-d.~`, `"P.~`)
	wantAll(t, strings.Join(after, ""), before...)
}

func TestHeaderTellsOfErrorsAndVacuity(t *testing.T) {
	r, err := settle.Check(t.Context(), []string{"p.proof"},
		sourced(strings.Replace(lights, "never [no-d]: d", "invariant [idle]: e |= true", 1)))
	if err != nil {
		t.Fatal(err)
	}
	r.Diagnostics = slices.Repeat(diag.List{diag.Unplacedf("a fault")}, 16)
	var page strings.Builder
	if err := HTML(&page, r); err != nil {
		t.Fatal(err)
	}
	_, header, _ := strings.Cut(page.String(), "<header>")
	header, rest, _ := strings.Cut(header, "</header>")
	wantAll(t, header, ">16 errors<", ">1 vacuous<", "The check is incomplete")
	if strings.Contains(header, `<i class="proved"`) || strings.Count(rest, "a fault") != 16 {
		t.Errorf("the bar is green, or errors are missing:\n%s", header)
	}
}

func TestPageSaysWhatFails(t *testing.T) {
	wantAll(t, pageOf(t, settle.Options{}, "../../../exercises/2-last-seat.proof"), noLemmaHelps,
		"In the last state, SOLD &lt;= SEATS fails: SOLD = 2 but SEATS = 1.",
		"<pre>{<mark>2</mark> of <mark>1</mark> |")
}

func TestPlotsTellTheTruth(t *testing.T) {
	page := pageOf(t, settle.Options{}, "testdata/plots.proof")
	wantAll(t, page, ">0.999999</text>", ">1 - 1e-12</text>",
		"<title>done: 0.999999</title>", "<title>done: 1 - 1e-12</title>",
		"It fails at", "Left out: 2 more lines", "<dt>possibility</dt>", `text-anchor="middle">loss</text>`)

	// The line that fails is the last of fourteen, and its last step is three times as long as the others.
	line := regexp.MustCompile(`<polyline points="([^"]*)"/>.*0.19 at loss = 9/10, tries = 2`).FindStringSubmatch(page)
	if line == nil {
		t.Fatal("the failing line is not drawn")
	}
	xs := convert(strings.Fields(line[1]), func(point string) (x float64) {
		_, _ = fmt.Sscanf(point, "%f,", &x)
		return x
	})
	if ratio := (xs[6] - xs[5]) / (xs[1] - xs[0]); math.Abs(ratio-3) > 0.05 {
		t.Errorf("the params are at %v", xs)
	}
}
