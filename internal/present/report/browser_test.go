package report

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"reprove/internal/read/model"
	"reprove/internal/settle"
)

// wideSource has a grid, a graph, names and a trace that are all wider than a screen.
func wideSource() string {
	const size = 48
	long := strings.Repeat("long", 20)
	var module, block strings.Builder
	for i := range size {
		fmt.Fprintf(&module, "op p%d : -> S [ctor] . rl [r%[1]d]: {p%[1]d R} => {p%d R} .\n", i, i+1)
		if i < 30 {
			fmt.Fprintf(&block, "never [c%d]: {p%[1]d R} . prove c%[1]d by induction .\n", i)
		}
	}
	return fmt.Sprintf(`mod M is sorts S T . ops start %[1]s p%[2]d none : -> S [ctor] .
		op __ : S S -> S [ctor assoc comm id: none] . op {_} : S -> T [ctor] . var R : S .
		%[3]s rl [%[1]s]: {start R} => {start %[1]s R} . endm
		proof WIDE of M is init {start} . %[4]s never [%[1]s]: {%[1]s %[1]s R} . endp`, long, size, &module, &block)
}

func TestPageInChromium(t *testing.T) {
	b := newBrowser(t)
	options := settle.Options{ReadFile: func(path string) ([]byte, error) {
		if path == "wide.proof" {
			return []byte(wideSource()), nil
		}
		return os.ReadFile(path)
	}}
	options.Only = func(*model.Block, *model.Claim) bool { return true } // which skips the search for vacuity
	page := pageOf(t, options, "../../../proofs/cloud/cloud.proof", "testdata/hostile.proof", "testdata/plots.proof", "wide.proof",
		"../../../examples/payments", "../../../examples/population/majority.proof")
	for name, test := range map[string]func(*browser){
		"is whole and safe":       isWholeAndSafe,
		"cuts nothing off":        cutsNothingOff,
		"works with the keyboard": worksWithTheKeyboard,
		"filters":                 filters,
	} {
		t.Run(name, func(t *testing.T) {
			b.t = t
			b.emulate(1200, "screen", "light")
			b.open(page)
			test(b)
		})
	}
	t.Run("needs no script", func(t *testing.T) {
		b.t = t
		b.emulate(1200, "screen", "light")
		b.open(strings.Replace(page, "script-src 'sha256-", "script-src 'sha256-A", 1))
		b.want(`$("#__words").checkVisibility()`, "false")
		b.eval(`$("[href='#CLOUD-SAFE.goal.pull']").click()`)
		b.want(`$$("aside").filter((panel) => panel.checkVisibility()).map((panel) => panel.id)`,
			"CLOUD-SAFE.goal.pull")
	})
}

func isWholeAndSafe(b *browser) {
	b.want(`$$("script, img, i:not([class])").length`, "1")
	b.want(`performance.getEntriesByType("resource").length`, "0")
	b.want(`$$("a[href]").map((a) => a.getAttribute("href")).filter((to) => !document.getElementById(to.slice(1)))`, "")
	b.want(`$$("[id]").length - new Set($$("[id]").map((element) => element.id)).size`, "0")
	b.want(`[".node rect", ".plot rect", ".plot circle", ".trace mark"].filter((s) => !$(s).checkVisibility())`, "")
	const brightness = `Math.round(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] / 255)`
	b.want(brightness, "1")
	b.emulate(1200, "screen", "dark")
	b.want(brightness, "0")
	b.emulate(700, "print", "dark")
	b.want(brightness, "1")
}

func cutsNothingOff(b *browser) {
	cutOff, err := os.ReadFile("testdata/cut-off.js")
	if err != nil {
		b.t.Fatal(err)
	}
	look := func(width int, medium string) {
		b.emulate(width, medium, "light")
		if faults := b.eval("\n" + string(cutOff)); faults != "" {
			b.t.Errorf("at %d px in %s:\n%s", width, medium, faults)
		}
	}
	b.eval(`dispatchEvent(new Event("beforeprint"))`)
	b.want(`$$("details:not([open])").length`, "0")
	look(700, "print")
	b.want(`$$(".drawing").filter((d) => !d.querySelector("svg").checkVisibility())
		.map((d) => d.innerText.includes("too wide for paper")).reduce((a, b) => a && b)`, "true")
	look(1200, "screen")
	look(700, "screen")
	look(390, "screen")
	b.want(`$$(".grid").filter((grid) => grid.parentElement.scrollWidth > grid.parentElement.clientWidth).length`, "0")
	b.eval(`location.hash = "CLOUD-SAFE.goal.pull"`)
	look(390, "screen")
}

func worksWithTheKeyboard(b *browser) {
	const (
		focus = `document.activeElement.getAttribute("href") ?? document.activeElement.id`
		panel = `$("aside:target")?.id`
	)
	b.press("Tab", "Tab", "Enter", "Tab")
	b.want(focus, "#CLOUD-SAFE.inv1")
	b.want(`document.activeElement.closest("article").id`, "CLOUD-SAFE.inv1")
	b.want(`$$(".grid").every((grid) => [...grid.querySelectorAll("a")].filter((a) => a.tabIndex == 0).length == 1)`,
		"true")

	b.eval(`$(".grid a").focus()`)
	b.press("End", "ArrowLeft", "ArrowDown", "ArrowDown", "ArrowUp")
	b.want(focus, "#CLOUD-SAFE.inv2.pull")
	b.press("Enter")
	b.want(focus, "CLOUD-SAFE.inv2.pull")
	b.press("Escape")
	b.want(panel, "undefined")
	b.want(focus, "#CLOUD-SAFE.inv2.pull")

	// Back closes the panel, however many cells it has shown.
	b.press("Enter")
	b.eval(`$("[href='#CLOUD-SAFE.goal.pull']").click()`)
	b.want(`$("aside:target").innerText.includes("By lemma inv6 before the step")`, "true")
	b.want(`$("aside:target .links a").hash`, "#CLOUD-SAFE.inv6")
	b.eval(`history.back()`)
	b.want(panel+` + document.title`, "undefinedProof report · reprove")

	b.eval(`$("td.x a").click()`)
	b.want(`$(":target").textContent`, "A run of 1 step breaks it")
}

func filters(b *browser) {
	const shown = `$$("article").filter((card) => card.checkVisibility()).map((card) => card.id)`
	b.press("/")
	b.call("Input.insertText", object{"text": "cloud-safe INV4"})
	b.want(shown, "CLOUD-SAFE.inv4")
	b.want(`$("output").textContent.startsWith("1 of ")`, "true")
	b.eval(`$("article:not([hidden]) [href='#CLOUD-SAFE.inv1']").click()`)
	b.want(`$(":target").checkVisibility()`, "true")
	b.eval(`($("select").value = "open", $("select").dispatchEvent(new Event("change")))`)
	b.want(shown, "_3Ci_3EP._3Ci_3Eopen")
}
