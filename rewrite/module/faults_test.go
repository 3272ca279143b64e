package module

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"reprove/internal/diag"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term/termtest"
)

// faultsOf asks db for each module and view among the items, and returns each fault once.
func faultsOf(db *Database, items func(func(syntax.Item) bool)) (faults diag.List) {
	for item := range items {
		var err error
		switch item := item.(type) {
		case *syntax.Fault:
			err = item.Err
		case *syntax.View:
			err = db.CheckView(item.Name.Text)
		case *syntax.Module:
			_, err = db.Get(item.Name.Text)
		}
		for _, fault := range diag.From(err) {
			if !slices.Contains(faults, fault) {
				faults = append(faults, fault)
			}
		}
	}
	return faults
}

func glob(t testing.TB, patterns ...string) (files []string) {
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(pattern)
		if matches == nil {
			t.Fatal("no files match", pattern)
		}
		files = append(files, matches...)
	}
	return files
}

func read(t testing.TB, file string) []byte {
	src, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return src
}

// A file has exactly the faults that its `--- error:` comments announce.
func TestFaults(t *testing.T) {
	for _, file := range glob(t, "testdata/faults/*.maude", "../../testdata/cases/*/*.maude", "../../testdata/bench/*.maude") {
		loader := &Loader{DB: NewDatabase()}
		faults := faultsOf(loader.DB, loader.File(file))
		for i, line := range strings.Split(string(read(t, file)), "\n") {
			_, want, announced := strings.Cut(line, "--- error: ")
			at := slices.IndexFunc(faults, func(fault *diag.Error) bool { return fault.Pos.Line == i+1 && strings.Contains(fault.Msg, want) })
			if announced && at < 0 {
				t.Errorf("%s:%d: no error with %q", file, i+1, want)
			} else if announced {
				faults = slices.Delete(faults, at, at+1)
			}
		}
		for _, fault := range faults {
			t.Errorf("unexpected: %v", fault)
		}
	}
}

func TestPredefinedModulesHaveNoFaults(t *testing.T) {
	for _, file := range glob(t, "prelude/*.maude") {
		if faults := faultsOf(NewDatabase(), slices.Values(syntax.Parse(file, read(t, file)))); faults != nil {
			t.Errorf("%s: %v", file, faults)
		}
	}
}

func TestLimits(t *testing.T) {
	pair := "fmod P{A :: TRIV, B :: TRIV} is sort P{A,B} . endfm view P{A :: TRIV, B :: TRIV} from TRIV to P{A,B} is sort Elt to P{A,B} . endv\n"
	generic := pair + "fmod M0{X :: TRIV} is sort S{X} . endfm\n"
	for name, src := range map[string]string{
		"long names":     generic + repeat(60, "fmod M%d{X :: TRIV} is pr M%d{P{X,X}} . endfm"),
		"many instances": generic + repeat(60, "fmod M%[1]d{X :: TRIV} is pr M%[2]d{List{X}} + M%[2]d{Set{X}} . endfm"),
		"deep brackets":  "fmod M60 is pr " + strings.Repeat("(", 100_000) + "NAT" + strings.Repeat(")", 100_000) + " . endfm",
		"a large kind":   "fmod M60 is sort S0 . " + repeat(5000, "sort S%[1]d . subsort S%[1]d < S%[2]d .") + "endfm",
	} {
		if _, err := load(src).Get("M60"); err == nil || !strings.Contains(err.Error(), "the limit of") {
			t.Errorf("%s: got %v, want a limit", name, err)
		}
	}
}

// samples returns texts that stand alone, and between them use the whole grammar.
func samples(t testing.TB) (texts []string) {
	for _, file := range glob(t, "testdata/faults/*.maude", "testdata/*.maude") {
		texts = append(texts, strings.Split(string(read(t, file)), "\n\n\n")...)
	}
	return texts
}

// checkSurvives loads any text. Nothing may panic, and each fault must have a place.
func checkSurvives(t rapid.TB, src string) {
	loader := &Loader{DB: NewDatabase(), ReadFile: func(string) ([]byte, error) { return nil, os.ErrNotExist }}
	for _, fault := range faultsOf(loader.DB, loader.Text("any.maude", []byte(src))) {
		if fault.Pos.Line == 0 {
			t.Errorf("no place for %v", fault)
		}
	}
}

func TestMisplacedWords(t *testing.T) {
	texts := samples(t)
	termtest.Check(t, 300, func(t *rapid.T) {
		words := strings.Split(rapid.SampledFrom(texts).Draw(t, "sample"), " ")
		place := rapid.IntRange(0, len(words)-1)
		for range rapid.IntRange(1, 6).Draw(t, "changes") {
			words[place.Draw(t, "to")] = words[place.Draw(t, "from")]
		}
		checkSurvives(t, strings.Join(words, " "))
	})
}

func FuzzLoad(f *testing.F) {
	for _, text := range samples(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, src string) { checkSurvives(t, src) })
}
