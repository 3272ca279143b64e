package script_test

import (
	"testing"

	"reprove/internal/read/script"
)

func TestOnlyWhatABlockNeedsCanStopIt(t *testing.T) {
	const (
		module = "mod M is sort S . ops a b : -> S [ctor] . endm\n"
		block  = "proof P of M is init a . never [n]: b . endp\n"
	)
	type outcome struct{ errors, warnings bool }
	silent, warns, stops := outcome{}, outcome{warnings: true}, outcome{errors: true}
	for text, want := range map[string]struct{ loaded, own outcome }{
		"{fold} vu-narrow a =>* b .":      {silent, silent},
		"rew a":                           {silent, silent},
		"(tsearch a =>* b in time < 5 .)": {silent, silent},
		"(tomod T is endtom)":             {warns, warns},
		"load some-tool":                  {warns, stops},
		"Some prose":                      {warns, stops},
		"mod UNFINISHED is sort T .":      {warns, stops},
		"load lemmas.proof":               {stops, stops},
		"prof Q of M is init b . endp":    {stops, stops},
		"rew a\n  proof Q of M is endp\n": {stops, stops},
	} {
		for _, c := range []struct {
			files map[string]string
			want  outcome
		}{
			{map[string]string{"p": "load m.maude\n" + block, "m.maude": module + text}, want.loaded},
			{map[string]string{"p": module + block + text}, want.own},
		} {
			blocks, faults := script.Load("p", from(c.files))
			got := outcome{errors: faults.Err() != nil, warnings: faults != nil && faults.Err() == nil}
			if got != c.want || len(blocks) != 1 {
				t.Errorf("%v gives %d blocks and %v", c.files, len(blocks), faults)
			}
		}
	}
}
