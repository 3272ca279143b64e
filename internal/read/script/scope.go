package script

import (
	"maps"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// A Scope reads text with the operators, variables and claims of a block. It does not change
// the block, and goroutines may share it.
type Scope struct {
	block   *model.Block
	grammar *mixfix.Grammar
	vars    map[string]*term.Term
	named   []*term.Term // those that `with` has added
	isExact bool         // objects are not completed
}

// NewScope returns the scope of a loaded block.
func NewScope(block *model.Block) *Scope {
	grammar := mixfix.WithFormulas(block.Module.Signature)
	for _, d := range block.Definitions {
		grammar.Define(d.Name, d.Params)
	}
	return &Scope{block: block, grammar: grammar, vars: block.Vars}
}

// Input is the file name in the places of text that a Scope reads.
const Input = "<input>"

func scan(text string) ([]token.Token, error) {
	return token.ScanText(diag.StartOf(Input), text)
}

// Term reads a term of any kind, as it is typed. It may also use the named variables, which win over the block's.
func (s *Scope) Term(text string, vars ...*term.Term) (*term.Term, error) {
	tokens, err := scan(text)
	if err != nil {
		return nil, err
	}
	p, err := s.with(vars).exact().parse(tokens, mixfix.Form{mixfix.Of(nil)})
	if err != nil {
		return nil, err
	}
	return p.Terms[0], nil
}

// Claim reads one claim with its period, such as `never [n]: P .` It cannot be a refinement.
func (s *Scope) Claim(text string) (*model.Claim, error) {
	st, err := readOne(text)
	switch {
	case err != nil:
		return nil, err
	case st.Claim == nil || st.Claim.Keyword == "refines":
		return nil, diag.Errorf(st.pos(), "expected a claim, such as %s", FormOf("never"))
	}
	c, err := s.claim(st, nil)
	if c == nil {
		return nil, explain(diag.From(err)[0], st.tokens)
	}
	return c, nil
}

var stepsGrammar = syntax.NewGrammar[struct {
	Steps []step `parser:"@@ ('then' @@)*"`
}]()

// Hints reads manual steps, joined by `then`, for a proof of these claims from these lemmas.
func (s *Scope) Hints(text string, claims, lemmas []*model.Claim) ([]model.Hint, error) {
	tokens, err := scan(text)
	if n := len(tokens); n > 0 && tokens[n-1].Text == "." {
		tokens = tokens[:n-1]
	}
	if err != nil || len(tokens) == 0 {
		return nil, err
	}
	parsed, fault := stepsGrammar.Parse(tokens, stepForm)
	if fault != nil {
		return nil, fault
	}
	return s.hints(parsed.Steps, &model.Group{Claims: claims, Lemmas: lemmas})
}

func readOne(text string) (*statement, error) {
	tokens, err := scan(text)
	if err != nil {
		return nil, err
	}
	if len(tokens) == 0 {
		return nil, diag.Unplacedf("a statement is missing")
	}
	st, rest, fault := readStatement(tokens, text)
	switch {
	case fault != nil:
		return nil, fault
	case len(rest) > 0:
		return nil, diag.Errorf(rest[0].Pos, "unexpected %s: expected one statement", rest[0].Text)
	}
	return st, nil
}

// with returns s with more variables, which go by their names. The later of two wins.
func (s *Scope) with(vars []*term.Term) *Scope {
	wider, copied := *s, false
	wider.named = vars
	for _, v := range vars {
		if known := wider.vars[v.Name()]; known != nil && term.Equal(known, v) {
			continue
		}
		if !copied {
			wider.vars, copied = overlay(s.vars), true
		}
		wider.vars[v.Name()] = v
	}
	return &wider
}

// overlay merges tables of variables into a new one. The later of two wins.
func overlay(tables ...map[string]*term.Term) map[string]*term.Term {
	merged := map[string]*term.Term{}
	for _, table := range tables {
		maps.Copy(merged, table)
	}
	return merged
}

// parse is parseAsWritten for all but the equations of the block's module, whose meaning it needs.
func (s *Scope) parse(tokens []token.Token, forms ...mixfix.Form) (mixfix.Parse, error) {
	p, err := s.parseAsWritten(tokens, forms...)
	if err == nil && s.block.Module.Loose {
		p = s.normalized(p)
	}
	return p, err
}

// parseAsWritten reads tokens as one of the forms, and checks where the wildcards stand.
func (s *Scope) parseAsWritten(tokens []token.Token, forms ...mixfix.Form) (mixfix.Parse, error) {
	p, err := s.grammar.Parse(tokens, s.vars, forms...)
	if err != nil {
		return mixfix.Parse{}, err
	}
	if err := checkTemplates(tokens, p); err != nil {
		return p, err
	}
	return p, s.completeTemplates(tokens, p)
}
