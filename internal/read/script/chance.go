package script

import (
	"math/big"
	"regexp"
	"slices"
	"sync"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// param reads `C = V` or `C ~= { V : D, ... }`.
func (s *Scope) param(st *statement) (model.Param, error) {
	constant, sign, err := s.paramConstant(st)
	if err != nil {
		return model.Param{}, err
	}
	tokens, misshapen := st.body, misshapenParam(st)
	param := model.Param{Constant: constant, Pos: st.pos()}
	values := tokens[sign+1:]
	if tokens[sign].Text == "=" {
		return param, s.addValue(&param, values, big.NewRat(1, 1))
	}
	if len(values) < 3 || values[0].Text != "{" || values[len(values)-1].Text != "}" {
		return param, misshapen
	}
	for _, entry := range splitList(values[1:len(values)-1], func([]token.Token) bool { return true }) {
		entry = detachColon(entry, max(len(entry)-2, 0))
		colon := len(entry) - 2
		if colon < 1 || entry[colon].Text != ":" {
			return param, misshapen
		}
		possibility := parseDegree(entry[colon+1].Text)
		if possibility == nil {
			return param, diag.Errorf(entry[colon+1].Pos, "a possibility is a fraction or a decimal from 0 to 1")
		}
		if err := s.addValue(&param, entry[:colon], possibility); err != nil {
			return param, err
		}
	}
	return param, nil
}

func misshapenParam(st *statement) error {
	return diag.Errorf(st.pos(), "this param is not well formed").WithHint("the form is: %s", FormOf("param"))
}

// paramConstant returns the constant of a param, and the place of the sign after it.
func (s *Scope) paramConstant(st *statement) (_ *term.Symbol, sign int, _ error) {
	tokens := st.body
	sign = slices.IndexFunc(tokens, func(t token.Token) bool { return t.Text == "=" || t.Text == "~=" })
	if sign < 1 || sign == len(tokens)-1 {
		return nil, 0, misshapenParam(st)
	}
	p, err := s.parse(tokens[:sign], mixfix.Form{mixfix.Of(nil)})
	if err != nil {
		return nil, 0, err
	}
	f := p.Terms[0].Symbol()
	if f == nil || f.Arity() > 0 || f.Special != "" || slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return d.Ctor }) {
		return nil, 0, diag.Errorf(tokens[0].Pos, "a param is a constant that is no constructor, unlike %s", s.text(p.Terms[0]))
	}
	for _, eq := range s.block.Module.Equations {
		if eq.Left.Symbol() == f && !eq.Nonexec {
			return nil, 0, diag.Errorf(tokens[0].Pos, "%s already has a value, from the equation at %s", f, eq.Pos)
		}
	}
	return f, sign, nil
}

func (s *Scope) addValue(param *model.Param, tokens []token.Token, possibility *big.Rat) error {
	sort := param.Constant.ResultSort()
	p, err := s.parseNumber(tokens, sort.Kind)
	if err != nil {
		return err
	}
	value := p.Terms[0]
	switch {
	case !value.IsGround():
		return diag.Errorf(tokens[0].Pos, "the value of a param has no variables")
	case firstCall(s.block.Module, value) == nil && !value.Sort().Leq(sort):
		return diag.Errorf(tokens[0].Pos, "%s has sort %s, but %s has sort %s", value, value.Sort(), param.Constant, sort)
	}
	param.Values = append(param.Values, model.ParamValue{Value: value, Possibility: possibility})
	return nil
}

// parseNumber reads a term in which a decimal, such as 0.25, may stand for the fraction that it is.
// Where the module has floats, it does so only if the term has no parse with floats.
func (s *Scope) parseNumber(tokens []token.Token, kind *term.Kind) (mixfix.Parse, error) {
	form := mixfix.Form{mixfix.Of(kind)}
	if s.block.Module.Special(term.Floats) != nil {
		zero := s.block.Module.Special(term.Zero)
		if p, err := s.parse(tokens, form); err == nil || zero == nil || kind != zero.Range {
			return p, err
		}
	}
	tokens = slices.Clone(tokens)
	for i, t := range tokens {
		if q := parseExact(t.Text); q != nil && s.block.Module.Named(t.Text) == nil {
			tokens[i].Text = q.RatString()
		}
	}
	return s.parse(tokens, form)
}

// weight reads the term in a rule's `metadata "weight: ..."`. It returns nil if there is none.
func (s *Scope) weight(rule *term.Statement) (*term.Term, error) {
	text, ok := term.WeightText(rule.Metadata)
	if !ok {
		return nil, s.checkNoWeight(rule)
	}
	inWeight := func(fault *diag.Error) error {
		fault.Pos, fault.Msg = rule.Pos, "in this rule's weight: "+fault.Msg
		return fault
	}
	if rule.WeightRenamed {
		if rule.Weight == nil {
			return nil, inWeight(diag.Unplacedf("a renaming or a view changes its names, and it has no parse in %s", rule.Origin).
				WithHint("write it with the operators of %s alone, and with fractions for decimals", rule.Origin))
		}
		return rule.Weight, nil
	}
	zero := s.block.Module.Special(term.Zero)
	if zero == nil {
		return nil, inWeight(diag.Unplacedf("the module has no numbers").WithHint("add: protecting RAT ."))
	}
	tokens, err := scan(text)
	if err != nil {
		return nil, inWeight(diag.From(err)[0])
	}
	vars := ruleVars(rule)
	p, err := s.with(vars).parseNumber(tokens, zero.Range)
	if err != nil {
		return nil, inWeight(diag.From(err)[0])
	}
	if all := p.Terms[0].AppendVars(vars); len(all) > len(vars) {
		return nil, inWeight(diag.Unplacedf("the rule has no variable %s", all[len(vars)].Name()))
	}
	return p.Terms[0], nil
}

// weightLike finds a word for a weight with a sign or a number after it, and a number with a percent sign.
var weightLike = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(\b(w[eigh]{2,4}ts?|weigth|prob\w*|chance|odds|rate)|^\s*[wp])\b\s*([:=(]|\.?\d)|^\s*[\d.]+\s*%\s*$`)
})

// checkNoWeight refuses metadata that is not read as a weight, but may be meant as one.
func (s *Scope) checkNoWeight(rule *term.Statement) error {
	isNumber := false
	zero := s.block.Module.Special(term.Zero)
	if tokens, err := scan(rule.Metadata); err == nil && zero != nil {
		_, err = s.with(ruleVars(rule)).parseNumber(tokens, zero.Range)
		isNumber = err == nil
	}
	if !isNumber && !weightLike().MatchString(rule.Metadata) {
		return nil
	}
	return diag.Errorf(rule.Pos, "the metadata %s looks like a weight, but is not read as one", term.Quote(rule.Metadata)).
		WithHint(`write "weight: TERM" or a bare number; or reword it, if the rule is to weigh 1`)
}
