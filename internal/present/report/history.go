package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"reprove/internal/present/outline"
	"reprove/internal/read/model"
	"reprove/internal/settle"
	"reprove/rewrite/term"
)

// history returns the steps of the history for which a claim fails, if it does so for one.
func history(v *settle.Verdict) []model.Event {
	if v.Failure == nil {
		return nil
	}
	return v.Failure.History
}

func historyTitle(v *settle.Verdict) string {
	steps := len(history(v)) - 1
	if steps == 0 {
		return "An initial state breaks it"
	}
	return fmt.Sprintf("A run of %s breaks it. Each step has the observers that it changes", plural(steps, "step"))
}

// failsFor says which values break a claim. A history is shown apart, as a run.
func failsFor(v *settle.Verdict) outline.Sentence {
	values := v.Witness
	if history(v) != nil {
		values = slices.DeleteFunc(slices.Clone(values), func(b term.Binding) bool { return b.Var == v.Failure.Of })
	}
	if len(values) == 0 {
		return nil
	}
	return outline.Sentence{{Text: "It fails for "}, {Text: bindings(values), Code: true}, {Text: "."}}
}

func (p *Printer) history(v *settle.Verdict) {
	events := history(v)
	if events == nil {
		return
	}
	p.printf("\n  %s:\n", historyTitle(v))
	digits, width := len(fmt.Sprint(len(events)-1)), 0
	for _, event := range events {
		width = max(width, min(utf8.RuneCountInString(event.Action), lineWidth/3))
	}
	for i, event := range events {
		lead := fmt.Sprintf("    %*d  %-*s  ", digits, i, width, event.Action)
		var changes outline.Sentence
		for _, change := range event.Changes {
			changes = append(changes, outline.Phrase{Text: ", "}, outline.Phrase{Text: change, Code: true})
		}
		p.hanging(lead, strings.Repeat(" ", utf8.RuneCountInString(lead)), changes[min(1, len(changes)):])
	}
}
