package lsp_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"go.lsp.dev/protocol"
)

const goal = `load cloud.maude
proof GOAL of CLOUD is
  init [< idlec, CV >, A] if idlep?(A) .
  --- Both sides agree.
  invariant [agree]: [< CS, CV >, < updated, PV, T:Nat > A] |= CV = PV .
  prove agree by induction .
endp
`

func TestVerdictsFollowEdits(t *testing.T) {
	e := newEditor(t)
	e.open("goal.proof", goal)
	e.await(e.diagnostics("goal.proof"), "5 warning agree is open")
	shown := e.diagnostics("goal.proof")()[0]
	if !strings.Contains(shown, "Counterexample to induction") || !strings.Contains(shown, "(cloud.maude:") {
		t.Errorf("no counterexample in %q", shown)
	}
	e.replace("goal.proof", "by induction", "by auto")
	e.await(e.hints("goal.proof"), "1 proved", "proved (with ")
	e.await(e.diagnostics("goal.proof"))
	e.replace("goal.proof", "CV = PV", "CV = 0")
	e.await(e.diagnostics("goal.proof"), "5 error agree is refuted\n\n  A run of 2 steps")
	if shown := e.diagnostics("goal.proof")()[0]; !strings.Contains(shown, "In the last state, CV = 0 fails: CV = 1.") {
		t.Errorf("no failing part in %q", shown)
	}
}

func TestLoadedFiles(t *testing.T) {
	e := newEditor(t)
	e.open("goal.proof", strings.Replace(goal, "induction", "auto", 1))
	e.await(e.hints("goal.proof"), "1 proved", "proved")

	// A buffer counts while it is open, and the disk again after.
	sound := e.onDisk("cloud.maude")
	e.open("cloud.maude", strings.Replace(sound, "[< busy, PV >", "[< bussy, PV >", 1))
	e.await(e.diagnostics("cloud.maude"), "27 error ")
	e.await(e.diagnostics("goal.proof"), "1 error cloud.maude:27: ")
	e.check(e.server.DidClose(t.Context(), &protocol.DidCloseTextDocumentParams{TextDocument: e.id("cloud.maude")}))
	e.await(e.diagnostics("cloud.maude"))
	e.await(e.diagnostics("goal.proof"))

	faulty := strings.Replace(sound, "[< busy, PV >", "[< busy, CV >", 1)
	e.check(os.WriteFile(filepath.Join(e.dir, "cloud.maude"), []byte(faulty), 0o666))
	e.await(e.diagnostics("goal.proof"), "5 error agree is refuted")
}

func TestLoadOfAMissingFile(t *testing.T) {
	e := newEditor(t)
	e.open("a.proof", "load lib/m.maude\nload "+os.DevNull)
	e.await(e.diagnostics("a.proof"), "1 error cannot read", "2 error cannot read")
	e.check(os.CopyFS(e.dir, fstest.MapFS{"lib/m.maude": {Data: []byte("fmod M is endfm")}}))
	e.await(e.diagnostics("a.proof"), "2 error cannot read")
}

func TestEveryModuleOfAMaudeFile(t *testing.T) {
	e := newEditor(t)
	e.open("a.maude", `fmod A is sort S . op 𝛼𝛽 : -> Missing . endfm
fmod B is sort S . op b : -> S . eq b = c . endfm
view V from TRIV to NAT is sort Elt to Nut . endv
`)
	e.await(e.diagnostics("a.maude"), "1 error no sort Missing", "2 error ", "3 error ")
	e.mu.Lock()
	defer e.mu.Unlock()
	if marked := e.quote("a.maude", e.shown["a.maude"][0].Range); marked != "Missing" {
		t.Errorf("marked %q", marked)
	}
}

// The claim slow would take its whole hour. Shutting down also waits until it is cancelled.
func TestACafeOBJFileHasVerdicts(t *testing.T) {
	e := newEditor(t)
	e.open("lamp.cafe", `-- A lamp.
mod* LAMP {
  [Sys]
  op init : -> Sys {constr}
  op flip : Sys -> Sys {constr}
  op lit : Sys -> Bool
  op dark : Sys -> Bool
  eq lit(init) = false .
  eq lit(flip(S:Sys)) = not lit(S) .
  eq dark(S:Sys) = not lit(S) .
}
`)
	e.await(e.hints("lamp.cafe"), "1 refuted", "refuted")
	e.await(e.diagnostics("lamp.cafe"), "10 error dark is refuted")
	e.replace("lamp.cafe", "= false", "= fals")
	e.await(e.diagnostics("lamp.cafe"), "8 error unknown operator or variable fals")
}

func TestSlowClaimHoldsUpNothing(t *testing.T) {
	e := newEditor(t)
	e.open("slow.proof", `mod WALK is protecting NAT . sort S . op <_,_> : Nat Nat -> S [ctor] . vars X Y : Nat .
  rl < X, Y > => < s X, Y > . rl < X, Y > => < X, s Y > . endm
proof SLOW of WALK is init < 0, 0 > .
  probability [slow] >= 0 after 1500: < X, Y > if X > Y .
endp
proof QUICK of WALK is init < 1, 0 > .
  never [quick]: < 0, Y > .
endp`)
	e.await(e.hints("slow.proof"), "checking", "proved")
	e.replace("slow.proof", "1500", "2")
	e.await(e.hints("slow.proof"), "1 proved", "proved", "1 proved", "proved")
}

func TestAnEditEndsAWorkerThatHearsNothing(t *testing.T) {
	workers, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer workers.Close()
	e := newEditorWith(t, os.Args[0], workers.Addr().String(), "hangs")
	e.open("goal.proof", goal)
	first, err := workers.Accept()
	e.check(err)
	defer first.Close()
	e.replace("goal.proof", "CV = PV", "CV = 0")
	e.check(first.SetDeadline(time.Now().Add(time.Minute)))
	_, err = io.ReadAll(first)
	e.check(err)
}

func TestTheServerOutlivesAWorker(t *testing.T) {
	e := newEditorWith(t, os.Args[0], "dies")
	e.open("goal.proof", goal)
	e.await(e.diagnostics("goal.proof"), "1 error the check ended early: out of memory")
	e.await(e.hints("goal.proof"))
}

func TestAnOldVersionIsADocumentOfItsOwn(t *testing.T) {
	e := newEditor(t)
	e.open("goal.proof", strings.Replace(goal, "CV = PV", "CV = 0", 1))
	e.open("git:goal.proof", strings.Replace(goal, "induction", "auto", 1))
	e.open("git:cloud.maude", "fmod OLD is op a : -> Missing . endfm")
	e.await(e.diagnostics("git:cloud.maude"), "1 error no sort Missing")
	e.await(e.hints("git:goal.proof"), "1 proved", "proved")
	e.await(e.hints("goal.proof"), "1 refuted", "refuted")

	e.replace("goal.proof", "CV = 0", "CV = 1")
	e.check(e.server.DidClose(t.Context(), &protocol.DidCloseTextDocumentParams{TextDocument: e.id("git:cloud.maude")}))
	e.await(e.diagnostics("git:cloud.maude"))
	e.await(e.diagnostics("goal.proof"), "5 error agree is refuted")
	e.await(e.diagnostics("cloud.maude"))
	e.await(e.hints("git:goal.proof"), "1 proved", "proved")
}

func TestCodeActionsFinishAProof(t *testing.T) {
	e := newEditor(t)
	e.open("auto.proof", strings.ReplaceAll(strings.Replace(goal, "induction", "auto", 1), "\n", "\r\n"))
	e.await(e.hints("auto.proof"), "1 proved", "proved (with ")
	e.act("auto.proof", "prove ‸agree")
	e.await(func() []string { return []string{slices.Max(e.hints("auto.proof")()[1:])} }, "proved (using ")
	text := e.texts["auto.proof"]
	if strings.Contains(text, "auto") || strings.Count(text, "\n") != strings.Count(text, "\r\n") {
		t.Errorf("after the action: %q", text)
	}

	e.open("hint.proof", `load cloud.maude
proof HINT of CLOUD is
  init [< idlec, CV >, A] if idlep?(A) .
  never [quiet]: [< idlec, CV >, < gotvalue, PV, TMP > A] .
  prove quiet by induction .
endp`)
	e.await(e.hints("hint.proof"), "1 open", "open")
	title := e.act("hint.proof", "[‸quiet]")
	if !strings.Contains(e.texts["hint.proof"], "prove "+strings.TrimPrefix(title, "Add the lemma ")+" quiet by") {
		t.Errorf("after %q: %s", title, e.texts["hint.proof"])
	}
	e.await(e.hints("hint.proof"), "2 ", "", "")
}

func TestHoverAndDefinition(t *testing.T) {
	e := newEditor(t)
	e.open("goal.proof", goal)
	e.await(e.hints("goal.proof"), "1 open", "open")
	for _, c := range []struct{ at, hover, definition string }{
		{"prove a‸gree", "--- Both sides agree.\ninvariant [agree]:", "goal.proof:5 agree"},
		{"[agree‸]", "In GOAL, agree is open", "goal.proof:5 agree"},
		{"idlep?‸(A)", "op idlep? : MSet -> Bool .", "cloud.maude:18 idlep?"},
		{"up‸dated", "ops idlep gotvalue updated : -> P-Status [ctor] .", "cloud.maude:9 updated"},
		{"init ‸[", "op [_,_] : Cloud MSet -> Sys [ctor] .", "cloud.maude:14 [_,_]"},
		{"C‸S", "var CS : C-Status .", "cloud.maude:16 CS"},
		{"‸T:Nat", "var T : Nat", ""},
		{"T:N‸at", "sort Nat", ""},
		{"of CL‸OUD", "Any number of PCs", "cloud.maude:3 CLOUD"},
		{"load clo‸ud", "", "cloud.maude:1 "},
		{"‸invariant", "invariant [NAME]: PATTERN", ""},
		{"sides ag‸ree", "", ""},
	} {
		at := e.at("goal.proof", c.at)
		hover, err := e.server.Hover(t.Context(), &protocol.HoverParams{TextDocumentPositionParams: at})
		e.check(err)
		if (hover == nil) != (c.hover == "") ||
			hover != nil && !strings.Contains(hover.Contents.(*protocol.MarkupContent).Value, c.hover) {
			t.Errorf("hover at %s: %+v, want %q", c.at, hover, c.hover)
		}
		found, err := e.server.Definition(t.Context(), &protocol.DefinitionParams{TextDocumentPositionParams: at})
		e.check(err)
		var places string
		locations, _ := found.(protocol.LocationSlice)
		for _, l := range locations {
			name := filepath.Base(l.URI.FsPath())
			places += fmt.Sprintf("%s:%d %s", name, l.Range.Start.Line+1, e.quote(name, l.Range))
		}
		if places != c.definition {
			t.Errorf("definition at %s: %q, want %q", c.at, places, c.definition)
		}
	}
}

func TestCompletionInUnfinishedText(t *testing.T) {
	e := newEditor(t)
	for _, c := range []struct{ typed, replaces, offers, omits string }{
		{"nev", "nev", "never", "fmod"},
		{"never [n]: [< CS, CV >, < got", "got", "gotvalue", "Sys"},
		{"never [n]: [< X:C-St", "C-St", "C-Status", "idlec"},
		{"var X : ", "", "Nat", "idlec"},
		{"prove x by ", "", "induction", "agree"},
		{"prove x by induction using ag", "ag", "agree", "CV"},
		{"prove x by induction then in rule ", "", "fetch", "agree"},
	} {
		e.open("goal.proof", strings.Replace(goal, "endp", c.typed+"\nendp", 1))
		at := e.at("goal.proof", c.typed+"‸\nendp")
		result, err := e.server.Completion(t.Context(), &protocol.CompletionParams{TextDocumentPositionParams: at})
		e.check(err)
		replaced := map[string]string{}
		for _, item := range result.(protocol.CompletionItemSlice) {
			replaced[item.Label] = "«" + e.quote("goal.proof", item.TextEdit.(*protocol.TextEdit).Range) + "»"
		}
		if replaced[c.offers] != "«"+c.replaces+"»" || replaced[c.omits] != "" {
			t.Errorf("after %q: %v", c.typed, replaced)
		}
	}
}

func TestDocumentSymbols(t *testing.T) {
	e := newEditor(t)
	e.open("a.proof", "mod M is sort S . ops a b : -> S . var X : S . rl [go]: a => b . endm\n"+
		"proof P of M is never [no-b]: b . endp")
	result, err := e.server.DocumentSymbol(t.Context(), &protocol.DocumentSymbolParams{TextDocument: e.id("a.proof")})
	e.check(err)
	var names []string
	for _, item := range result.(protocol.DocumentSymbolSlice) {
		for _, symbol := range append([]protocol.DocumentSymbol{item}, item.Children...) {
			names = append(names, e.quote("a.proof", symbol.SelectionRange))
		}
	}
	if got := strings.Join(names, " "); got != "M S a b go P no-b" {
		t.Error(got)
	}
}

// Requests get answers at every place of every stage of typing, and past the end.
func TestHalfTypedText(t *testing.T) {
	e := newEditor(t)
	e.check(e.conn.Notify(t.Context(), "$/unknown", nil))
	e.check(e.conn.Notify(t.Context(), "textDocument/didChange", []int{1}))
	text := "fmod L{X :: TRIV} is sort L{X} . op _`,_ : L{X} L{X} -> L{X} . endfm\n" + goal
	for end := 0; end <= len(text); end += 3 {
		e.open("goal.proof", text[:end]+"\nendp")
		for _, at := range []protocol.TextDocumentPositionParams{
			e.at("goal.proof", text[:end]+"‸"),
			{TextDocument: e.id("goal.proof"), Position: protocol.Position{Line: 99, Character: 99}},
		} {
			_, err := e.server.Hover(t.Context(), &protocol.HoverParams{TextDocumentPositionParams: at})
			e.check(err)
			_, err = e.server.Completion(t.Context(), &protocol.CompletionParams{TextDocumentPositionParams: at})
			e.check(err)
		}
	}
}

// BenchmarkEdit times an edit of the cloud proof, until the client has the diagnostics and hints of its end.
func BenchmarkEdit(b *testing.B) {
	for _, c := range []struct{ name, old, new, totals string }{
		{"proved", "using inv1 inv2 inv3 inv4 inv5 inv6", "using inv3 inv4 inv5 inv6", "7 proved"},
		{"open", "using inv1 inv2 inv3 inv4 inv5 inv6", "using inv1", "6 proved, 1 open"},
		{"refuted", "CV:Nat = PV:Nat", "CV:Nat = 0", "6 proved, 1 refuted"},
		{"auto", "prove goal by induction using inv1 inv2 inv3 inv4 inv5 inv6",
			"prove goal by auto using inv1", "7 proved"},
	} {
		b.Run(c.name, func(b *testing.B) {
			e := newEditor(b)
			e.open("cloud.proof", strings.Replace(e.onDisk("cloud.proof"), c.old, c.new, 1))
			for b.Loop() {
				e.replace("cloud.proof", "endp", " endp")
				<-e.news
				e.await(func() []string { return e.hints("cloud.proof")()[:1] }, c.totals)
			}
		})
	}
}
