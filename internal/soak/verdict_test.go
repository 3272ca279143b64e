package soak

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"reprove/prover"
)

var program = flag.String("program", "", "a reprove to judge in place of this one, such as an earlier release")

// TestRandomVerdicts checks random specifications as a user does, so that visits, lemmas and obligations all take part.
func TestRandomVerdicts(t *testing.T) {
	needMaude(t)
	counts := eachSpecification(t, (*specs+3)/4, func(r *trial, spec specification, _ uint64) {
		statuses := r.statuses(spec)
		if len(statuses) == 0 {
			r.add("refused")
			return
		}
		broken := r.askMaude(spec)
		for name, status := range statuses {
			outcome := "Maude finds nothing"
			if broken[name] {
				outcome = "false in Maude"
			} else if broken["escapes("+name+")"] {
				outcome = "escaped in Maude"
			}
			r.add(string(status), outcome)
			if status == prover.Proved && outcome != "Maude finds nothing" {
				r.add("false verdicts", outcome, cmp.Or(spec.slip, "no slip"))
				t.Errorf("%s is proved, but is %s\n%s", name, outcome, r.label)
			}
		}
	})
	if *specs >= 100 && min(counts["proved: Maude finds nothing"], counts["refuted: false in Maude"]) < 10 {
		t.Error("too few claims are settled to test much")
	}
}

// claimLimit is the time for one claim.
const claimLimit = 200 * time.Millisecond

// statuses returns the verdict on each claim, and none where the input is refused.
func (r *trial) statuses(spec specification) map[string]prover.Status {
	statuses := map[string]prover.Status{}
	if *program == "" {
		options := prover.Options{ReadFile: spec.read, Timeout: claimLimit, Jobs: 1}
		report, err := prover.Check(r.Context(), []string{"random.proof"}, options)
		if err != nil {
			r.Error(err)
			return nil
		}
		for _, fault := range report.Diagnostics {
			if strings.HasPrefix(fault.Msg, "internal error") {
				r.Errorf("%v\n%s", fault, r.label)
			}
		}
		for _, v := range report.Verdicts {
			statuses[v.Claim.Name] = v.Status
		}
		return statuses
	}

	path := filepath.Join(r.TempDir(), "random.proof")
	var report struct {
		Claims []struct{ Name, Status string }
	}
	err := os.WriteFile(path, []byte(spec.source), 0o600)
	// The exit status says no more than the report does.
	out, _ := exec.CommandContext(r.Context(), *program, "check", "--json", "--timeout", fmt.Sprint(claimLimit.Seconds()), path).Output()
	if err := cmp.Or(err, json.Unmarshal(out, &report)); err != nil {
		r.Errorf("%v\n%s", err, r.label)
	}
	for _, claim := range report.Claims {
		statuses[claim.Name] = prover.Status(claim.Status)
	}
	return statuses
}
