package soak

// A slip is a mistake that users make, or a feature that they misjudge. Every second specification has one.
type slip struct {
	name  string
	write func(w *writer)
}

func (w *writer) makeSlip(s slip) {
	w.slip = s.name
	s.write(w)
}

var slips = []slip{
	{"forgotten ctor", func(w *writer) {
		w.line("op d : -> Mode .  op q : Nat -> Proc")
		w.values["Mode"], w.values["Proc"], w.values["Bag"] = []string{"d"}, []string{"q(1)"}, []string{"q(0)"}
		w.stress("Bool", "#Mode == a or #Mode == b or #Mode == c", "not (#Mode == a or #Mode == b) implies #Mode == c")
	}},
	{"no ctor marks", func(w *writer) {
		w.stress("Bool", "#Mode == a or #Mode == b or #Mode == c")
	}},
	{"missing key", func(w *writer) {
		if w.forms["Store"] == nil {
			w.line("protecting MAP{Nat, Nat} * (op _,_ to _&&_) .  op price : Nat -> Nat .  eq price(N1) = (0 |-> 9 && 2 |-> 1)[N1]")
			w.stress("Nat", "price($Nat)")
			w.stress("Bool", "price($Nat) >= 0")
		}
	}},
	{"repeated key", func(w *writer) {
		w.line("op find : Nat Bag -> Mode .  eq find(N1, p(M1, N1) ; B1) = M1 .  eq find(N1, B1) = a [owise]")
		w.stress("Bool", "find(#Nat, p(#Mode, #Nat) ; $Bag) == #Mode")
	}},
	{"result outside its sort", func(w *writer) {
		w.line("op less : Nat -> Nat .  eq less(N1) = %s", w.pick("N1 - 1", "6 quo N1", "if N1 > 1 then N1 - 3 else 0 fi"))
		w.stress("Nat", "less($Nat)")
		w.stress("Bool", "less($Nat) >= 0", "less($Nat) :: Nat")
	}},
	{"state outside its sort", func(w *writer) {
		w.stress("Nat", "$Nat - 1", "$Nat - $Nat")
		w.stress("Bool", "$Nat >= 0")
	}},
	{"overlapping conditions", func(w *writer) {
		w.line("protecting RAT .  op level : Rat -> Mode .  ceq level(R:Rat) = a if %s", w.pick("2 * R:Rat > 1", "R:Rat >= 1"))
		w.line("ceq level(R:Rat) = b if %s", w.pick("R:Rat < 1", "R:Rat <= 1"))
		w.stress("Bool", "#Nat < 3 implies level(#Nat / 3) == b", "#Nat > 1 implies level(#Nat / 3) == a")
	}},
	{"frozen tower", func(w *writer) {
		w.line("op wrap : Bag -> Bag [ctor iter frozen]")
		w.stress("Bool", "$Bag =/= wrap($Bag)", "$Bag =/= wrap(wrap($Bag))")
		w.add("Bag", "wrap($Bag)")
	}},
	{"view with ties", func(w *writer) {
		w.before = `fmod RANK is protecting NAT . sort Job . op job : Nat -> Job [ctor] . op _<_ : Job Job -> Bool .
  eq job(X:Nat) < job(Y:Nat) = ` + w.pick("X:Nat quo 2 < Y:Nat quo 2", "X:Nat < Y:Nat") + ` . endfm
view Job from STRICT-TOTAL-ORDER to RANK is sort Elt to Job . endv
`
		if w.forms["Store"] == nil {
			w.line("protecting SORTABLE-LIST-AND-SET{Job} * (op __ to _++_, op _,_ to _&&_)")
			w.stress("Bool", "#Int < 0 or #Nat quo 2 =/= abs(#Int) quo 2 or head(makeList(job(#Nat) && job(abs(#Int)))) == job(#Nat)")
		}
	}},
	{"library in the block", func(w *writer) {
		if w.forms["Store"] == nil {
			f := w.pick("last", "head", "reverse")
			w.line("op %[1]s : Nat -> Nat .  ceq %[1]s(N1) = N1 if N1 < 2 .  eq %[1]s(N1) = N1 rem 2 [owise]", f)
			w.imports = "  protecting LIST{Nat} * (op __ to _++_) .\n"
			w.stress("Nat", f+"($Nat)")
			w.stress("Bool", f+"(#Nat) == #Nat")
		}
	}},
	{"negative summand", func(w *writer) {
		w.line("op debt : Int -> Proc [ctor]")
		w.stress("Proc", "debt($Int)")
	}},
	{"lazy connective", func(w *writer) {
		w.line("protecting EXT-BOOL .  op ready : Nat -> Bool .  eq ready(0) = true")
		w.add("Bool", "ready($Nat) and-then $Bool", "$Bool or-else ready($Nat)")
		w.stress("Bool", "(ready(#Nat) and-then 0 < 1) == (ready(#Nat) and-then 0 <= $Nat)")
	}},
	{"partial test in a fold", func(w *writer) {
		if w.axioms == "assoc comm id: none" {
			w.line("op low : Nat -> Bool .  eq low(0) = true .  eq low(s s N1) = false .  op all : Bag -> Bool .  eq all(none) = true")
			w.line("eq all(p(M1, N1) ; B1) = if low(N1) then all(B1) else false fi")
			w.stress("Bool", "all(p($Mode, s s $Nat) ; $Bag) == false", "all($Bag)")
		}
	}},
}
