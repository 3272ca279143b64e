package syntax

// Attributes are those of an operator.
type Attributes struct {
	Ctor, Ditto                  bool
	Assoc, Comm, Idem, Iter      bool
	Frozen, Memo, Pconst, Portal bool
	Config, Object, Message      bool
	ID, LeftID, RightID          *Identity
	Prec, Rpo                    *Number
	Gather                       []string
	Format                       []Name
	Poly, Strat, FrozenAt        []Number
	Special, Latex               *Group
	Metadata                     Text
}

func isOpAttribute(word string) bool {
	switch word {
	case "ctor", "constructor", "ditto", "special", "prec", "precedence", "assoc", "associative", "comm", "commutative",
		"gather", "id:", "identity:", "poly", "polymorphic", "iter", "iterated", "left", "right", "idem", "idempotent",
		"strat", "strategy", "frozen", "memo", "format", "metadata", "config", "configuration", "obj", "object",
		"msg", "message", "latex", "pconst", "portal", "rpo":
		return true
	}
	return false
}

func (p *parser) opAttribute(a *Attributes) {
	switch p.takeIf(isOpAttribute(p.peek(0))).Text {
	case "ctor", "constructor":
		a.Ctor = true
	case "ditto":
		a.Ditto = true
	case "assoc", "associative":
		a.Assoc = true
	case "comm", "commutative":
		a.Comm = true
	case "idem", "idempotent":
		a.Idem = true
	case "iter", "iterated":
		a.Iter = true
	case "memo":
		a.Memo = true
	case "pconst":
		a.Pconst = true
	case "portal":
		a.Portal = true
	case "config", "configuration":
		a.Config = true
	case "obj", "object":
		a.Object = true
	case "msg", "message":
		a.Message = true
	case "id:", "identity:":
		a.ID = p.identity()
	case "left":
		p.expect("id:", "identity:")
		a.LeftID = p.identity()
	case "right":
		p.expect("id:", "identity:")
		a.RightID = p.identity()
	case "prec", "precedence":
		a.Prec = new(p.number())
	case "rpo":
		a.Rpo = new(p.number())
	case "gather":
		a.Gather = append(a.Gather, p.gather()...)
	case "format":
		a.Format = append(a.Format, p.format()...)
	case "poly", "polymorphic":
		a.Poly = append(a.Poly, p.numbers()...)
	case "strat", "strategy":
		a.Strat = append(a.Strat, p.numbers()...)
	case "frozen":
		a.Frozen = true
		if p.peek(0) == "(" {
			a.FrozenAt = append(a.FrozenAt, p.numbers()...)
		}
	case "special":
		a.Special = p.group()
	case "latex":
		a.Latex = p.group()
	case "metadata":
		a.Metadata = p.text()
	}
}

func (p *parser) identity() *Identity {
	return &Identity{p.bubble(func(word, next string) bool { return isOpAttribute(word) || word == "]" && next == "" })}
}

func (p *parser) numbers() []Number { return inParentheses(p, isNumber, (*parser).number) }

func (p *parser) format() []Name { return inParentheses(p, isName, (*parser).name) }

func (p *parser) gather() []string {
	isLetter := func(word string) bool { return word == "e" || word == "E" || word == "&" }
	return inParentheses(p, isLetter, func(p *parser) string { return p.takeIf(isLetter(p.peek(0))).Text })
}

func (p *parser) group() *Group {
	p.expect("(")
	g := &Group{p.bubble(func(word, _ string) bool { return word == ")" })}
	p.expect(")")
	return g
}

// StatementAttributes are what brackets before and after a Statement's body say.
type StatementAttributes struct {
	Owise, Nonexec     bool
	Variant, Narrowing bool
	Dnt                bool // do not complete its objects
	Label              string
	Metadata           Text
	Print              []string
}

func isStatementAttribute(word string) bool {
	switch word {
	case "owise", "otherwise", "nonexec", "metadata", "label", "variant", "narrowing", "print", "dnt":
		return true
	}
	return false
}

func (p *parser) statementAttributes() (a StatementAttributes) {
	p.inBrackets(func() {
		switch p.takeIf(isStatementAttribute(p.peek(0))).Text {
		case "owise", "otherwise":
			a.Owise = true
		case "nonexec":
			a.Nonexec = true
		case "variant":
			a.Variant = true
		case "narrowing":
			a.Narrowing = true
		case "dnt":
			a.Dnt = true
		case "label":
			a.Label = p.word()
		case "metadata":
			a.Metadata = p.text()
		case "print":
			for next := p.peek(0); next == "print" || next != "" && next != "]" && !isStatementAttribute(next); next = p.peek(0) {
				a.Print = append(a.Print, p.word())
			}
		}
	})
	return a
}
