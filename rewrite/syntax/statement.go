package syntax

import (
	"reprove/internal/diag"
	"reprove/rewrite/token"
)

// A Statement is a membership, an equation or a rule.
type Statement struct {
	Form
	StatementAttributes
	Body []token.Token // between the label and the attributes
}

// A Form is what the keyword of a Statement says about its body.
type Form struct {
	Separator   string // between the two sides: ":", "=" or "=>"
	Conditional bool
	Behavioural bool // CafeOBJ's beq and bceq
}

func statementForm(keyword string) *Form {
	switch keyword {
	case "mb", "cmb":
		return &Form{Separator: ":", Conditional: keyword[0] == 'c'}
	case "eq", "ceq", "cq":
		return &Form{Separator: "=", Conditional: keyword[0] == 'c'}
	case "rl", "crl":
		return &Form{Separator: "=>", Conditional: keyword[0] == 'c'}
	}
	return nil
}

func parseStatement(tokens []token.Token) (*Statement, *diag.Error) {
	s := &Statement{Form: *statementForm(tokens[0].Text), Body: tokens[1:]}
	if start := attributesStart(s.Body); start > 0 {
		attributes, err := parse(s.Body[start:], `[owise nonexec label NAME metadata "TEXT"]`, (*parser).statementAttributes)
		if err != nil {
			return nil, err
		}
		s.StatementAttributes, s.Body = attributes, s.Body[:start]
	}
	if b := s.Body; len(b) > 4 && b[0].Text == "[" && b[2].Text == "]" && b[3].Text == ":" && s.labelled() {
		s.Label, s.Body = b[1].Text, b[4:]
	}
	if len(s.Body) == 0 {
		return nil, diag.Errorf(tokens[0].Pos, "this %s is empty", tokens[0].Text)
	}
	return s, nil
}

// labelled tells `mb [a] : t : S` from `mb [t] : S`, which starts alike.
func (s *Statement) labelled() bool {
	if s.Separator != ":" {
		return true
	}
	rest := s.Body[4:]
	colon, condition := token.Index(rest, ":"), token.Index(rest, "if")
	return colon >= 0 && (condition <= 0 || colon < condition)
}

// attributesStart returns where a final list of attributes starts, or 0.
func attributesStart(body []token.Token) int {
	if len(body) == 0 || body[len(body)-1].Text != "]" {
		return 0
	}
	for i := len(body) - 2; i > 0 && body[i].Text != "]"; i-- {
		if body[i].Text != "[" {
			continue
		}
		isNamed := i+2 < len(body)-1 && !token.IsSpecial(body[i+2].Text)
		if word := body[i+1].Text; isStatementAttribute(word) && (word != "label" || isNamed) {
			return i
		}
		break
	}
	return 0
}
