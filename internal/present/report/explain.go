package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"reprove/internal/present/outline"
	"reprove/internal/read/model"
	"reprove/internal/settle"
)

// lineWidth is where prose is wrapped. A term is never broken.
const lineWidth = 100

// Explain prints the proof of a claim as a textbook would, and then those of the lemmas
// that were found for it. Of a claim that is not proved, it prints the evidence and how far the proof gets.
func (p *Printer) Explain(verdicts ...*settle.Verdict) {
	for i, v := range verdicts {
		if i > 0 {
			p.printf("\n")
		}
		p.explain(v)
	}
}

func (p *Printer) explain(v *settle.Verdict) {
	own, support := outline.NewBook(v.Block).Proofs(v)
	p.Verdict(v)
	if account := method(v); account != "" {
		p.printf("\n")
		p.prose("", outline.Sentence{{Text: account}})
	}
	if own != nil {
		p.argument(own)
	}
	for _, proof := range support {
		p.printf("\n")
		p.Support(proof)
	}
	p.lemmasUsed(v, append(support, own))
}

// Support prints an inferred lemma, with its proof.
func (p *Printer) Support(proof *outline.Proof) {
	p.printf("%s\n  %s\n", p.paint("Inferred lemma "+proof.Name, color.Bold), proof.Statement)
	p.argument(proof)
}

// lemmasUsed states the user's own claims that the proofs appeal to.
func (p *Printer) lemmasUsed(v *settle.Verdict, proofs []*outline.Proof) {
	var used []string
	for _, proof := range proofs {
		if proof != nil {
			used = append(used, proof.Uses...)
		}
	}
	claims := slices.DeleteFunc(v.Block.AllClaims(), func(c *model.Claim) bool {
		return c == v.Claim || !slices.Contains(used, c.Name)
	})
	if len(claims) > 0 {
		p.printf("\n%s\n", p.paint("It appeals to these claims, which have their own explanations:", color.Bold))
	}
	for _, claim := range claims {
		p.printf("  %s\n", claim.Text)
	}
}

// method says how a verdict is reached where induction is not all of it, or else nothing.
func method(v *settle.Verdict) string {
	switch kind := v.Claim.Kind; {
	case slices.Contains(v.RestsOn, v.Claim.Name):
		return "It is taken on trust, and has no proof."
	case v.RestsOn != nil:
		return "The proof rests on what is taken on trust: " + strings.Join(v.RestsOn, " ") + "."
	case v.States > 0:
		return "The system is finite, and it was tried on " + allStates(v) + "."
	case kind == model.Reachable && v.Status == settle.Proved:
		return "The run is the proof: each of its steps has been replayed."
	case kind == model.Reachable && v.Status == settle.Refuted:
		return "What is proved is the opposite: that no reachable state matches."
	case kind == model.Refines:
		return "Each reachable state must have exactly one image. That of an initial state must be initial, " +
			"and each step must move the image by one step or leave it as it is."
	case kind == model.Stabilizes && v.Status == settle.Proved:
		return "Each stage is a set of states that no run leaves, and S0 holds all the starts. A fair run goes on " +
			"from a stage to a next one: by ranking, where some transitions lower a total that none raises; " +
			"by layer, where some transitions run out by themselves; or by split, where each state is in a next " +
			"stage already. So every fair run comes to a last stage, and there the goal holds for good."
	case v.Chance != nil && v.Claim.Chance.When == "eventually":
		return chainAccount + " The chance of a match from each state is the weighted mean of those of its " +
			"successors. These equations are solved in exact fractions, and the solution is checked."
	case v.Chance != nil:
		return fmt.Sprintf("%s The distribution of the state is carried forward %s, in exact fractions.",
			chainAccount, plural(v.Claim.Chance.Steps, "step"))
	}
	return ""
}

const chainAccount = "The system is a Markov chain: " +
	"in each state, a step is taken with a chance in proportion to its weight."

func (p *Printer) argument(proof *outline.Proof) {
	lead, end := "Proof", "This completes the proof."
	if !proof.Proved {
		lead, end = "Attempt", "Every case is closed, but a hypothesis that they use is not proved."
		if open := len(proof.OpenParts()); open > 0 {
			end = fmt.Sprintf("The attempt leaves %s open.", plural(open, "goal"))
		} else if proof.Conjectured {
			end = "Small instances bear this out, but not all of its steps were proved."
		}
	}
	p.printf("\n%s %s.\n", p.paint(lead, color.Bold), proof.Method)
	for _, part := range proof.Parts {
		p.printf("\n")
		p.part(part)
	}
	p.printf("\n%s\n", end)
}

// partTitle names a part of a proof.
func partTitle(part *outline.Part) string {
	switch {
	case part.Base:
		return "Base case"
	case part.Rule != nil:
		return "Rule " + outline.RuleName(part.Rule)
	case part.Constructor != nil:
		return "Step " + part.Constructor.Name
	}
	return ""
}

func (p *Printer) part(part *outline.Part) {
	indent := "  "
	if title := partTitle(part); title != "" {
		p.printf("  %s\n", strings.TrimSpace(p.paint(title+".", color.Bold)+"  "+clip(part.Text)))
		indent += "  "
	}
	p.proofCase(part.Case(), indent, "")
}

// proofCase prints a case. An inner one has a number, such as "2.1.".
func (p *Printer) proofCase(c *outline.Case, indent, number string) {
	if number != "" {
		p.prose(indent, slices.Concat(outline.Sentence{{Text: "Case " + number + " "}}, c.Lead))
		indent += "  "
	} else if c.Lead != nil {
		p.prose(indent, c.Lead)
	}
	p.sides(indent[len("  "):], sides(c.Before, c.After))
	p.facts(indent+"  ", c.Facts)
	for _, sentence := range c.Argument {
		p.prose(indent, sentence)
	}
	if c.Open {
		p.printf("%s%s\n", indent, p.paint("This case is open.", color.FgYellow))
	}
	for i, below := range c.Cases {
		p.proofCase(below, indent, fmt.Sprint(number, i+1, "."))
	}
}

// prose prints a sentence, wrapped at its spaces.
func (p *Printer) prose(indent string, sentence outline.Sentence) {
	p.hanging(indent, indent, sentence)
}

// hanging is prose with another start for the first line.
func (p *Printer) hanging(lead, indent string, sentence outline.Sentence) {
	words := []string{""}
	for _, phrase := range sentence {
		pieces := []string{clip(phrase.Text)}
		if !phrase.Code {
			pieces = strings.Split(phrase.Text, " ")
		}
		words[len(words)-1] += pieces[0]
		words = append(words, pieces[1:]...)
	}
	line := lead + words[0]
	for _, word := range words[1:] {
		if len(line)+len(word) >= lineWidth && len(word) < lineWidth-len(indent) {
			p.printf("%s\n", line)
			line = indent + word
		} else {
			line += " " + word
		}
	}
	p.printf("%s\n", strings.TrimRight(line, " "))
}
