package diag

import "testing"

func TestClosest(t *testing.T) {
	candidates := []string{"locked", "free", "no-b", "no-c", "Nat", "positive", "N", "fermé", "luck", "lcm"}
	for word, want := range map[string]string{
		"lokced": "locked", "nob": "no-b", "Natural": "Nat", "postive": "positive", "n": "N", "ferme": "fermé",
		"lcuk": "luck", "M": "", "unrelated": "", "free": "", "": "",
	} {
		if got, ok := Closest(word, candidates); got != want || ok != (want != "") {
			t.Errorf("Closest(%q) = %q, %v; want %q", word, got, ok, want)
		}
	}
}
