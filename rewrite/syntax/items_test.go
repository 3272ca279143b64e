package syntax

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"reprove/rewrite/token"
)

// Items of every size, whole and faulty, lie across the ends of the windows.
func TestWindowsChangeNoItem(t *testing.T) {
	forms := []string{
		"red #.\n", "red (#) . red a .\n", "red # \n", "fmod M is eq #. endfm\n", "mod M is #\n", "(red #.)\n",
		"load #\n", "stray #\n", "{ # } narrow a .\n", "set #on .\n", "*** #\n", "view V from A to B is #endv\n",
	}
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 0))
		var text strings.Builder
		for range 60 {
			text.WriteString(strings.Replace(forms[r.IntN(len(forms))], "#", strings.Repeat("x ", 1<<r.IntN(14)), 1))
		}
		src := []byte(text.String())
		tokens, _ := token.Scan("f", src)
		whole := &reader{source: text.String(), rest: tokens}
		for len(whole.rest) > 0 {
			whole.item()
		}
		if got := Parse("f", src); !reflect.DeepEqual(got, whole.items) {
			t.Fatalf("seed %d: the items differ", seed)
		}
	}
}

func TestCommandsDoNotCountTowardTheLimit(t *testing.T) {
	words := strings.Repeat("x ", 1000)
	for form, isRefused := range map[string]bool{"red %s.\n": false, "fmod M is eq %s. endfm\n": true} {
		var last Item
		for last = range Items("f", []byte(strings.Repeat(fmt.Sprintf(form, words), token.MaxTokens/1000+1))) { //nolint:revive // only the last matters
		}
		if fault, ok := last.(*Fault); ok != isRefused || ok && !strings.Contains(fault.Err.Msg, "more tokens than the limit") {
			t.Errorf("many of %q end in a %T", form, last)
		}
	}
}
