package soak

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// A specification is a module with a block of claims, and the same for Maude to run.
type specification struct{ source, oracle, slip string }

func newSpecification(seed uint64) specification {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 0)), forms: map[string][]string{}, values: map[string][]string{}}
	w.signature()
	if seed%2 == 1 {
		w.makeSlip(slips[seed/2%uint64(len(slips))])
	}
	w.functions()
	state := w.pick("st($Nat, $Nat)", "st($Mode, $Nat, $Int)", "st($Mode, $Bag)", "st($Nat, $Bag)", "st($Nat, $Bag)", "st($Bag, $Bag)", "$Bag")
	if w.forms["Store"] != nil {
		state = "st($Nat, $Store)"
	}
	w.bare = state == "$Bag"
	if !w.bare {
		sorts := strings.NewReplacer("st(", "", ")", "", "$", "", ",", "").Replace(state)
		w.line("op st : %s -> Sys [ctor%s]", sorts, w.pick("", "", "", "", "", "", " frozen (2)"))
	}
	declarations := w.String()
	if w.Reset(); w.slip == "no ctor marks" {
		declarations = strings.NewReplacer(" [ctor]", "", " [ctor ]", "", "[ctor ", "[").Replace(declarations)
	}
	byMemberships := !w.bare && w.oneIn(8)
	if byMemberships {
		w.line("sort Reach .  subsort Reach < Sys")
		w.initial("cmb %s : Reach if %s", state)
	}
	for range 1 + w.IntN(3) {
		w.rule(state, byMemberships)
	}
	w.WriteString("endm\nproof CLAIMS of RANDOM-SYSTEM is\n" + w.imports)
	if !byMemberships {
		w.initial("init %s if %s", state)
	}
	w.claims(state)
	module := w.before + "mod RANDOM-SYSTEM is\n" + declarations
	return specification{module + w.String() + "endp\n", module + w.oracleText(), w.slip}
}

func (w *writer) signature() {
	w.line("protecting INT .  sorts Hot Mode Good Proc Full Bag Sys .  subsort Hot < Mode .  subsorts Good < Proc < Full < Bag")
	w.line("ops a b : -> Mode [ctor] .  op c : -> Hot [ctor] .  op p : Mode Nat -> Proc [ctor] .  op none : -> Bag [ctor]")
	w.axioms = w.pick("assoc comm id: none", "assoc comm id: none", "assoc comm id: none", "assoc comm id: none", "assoc id: none",
		"assoc id: none", "assoc comm", "assoc", w.pick("comm", "", "comm id: none", "comm idem", "right id: none", "assoc left id: none"))
	w.line("op _;_ : Bag Bag -> Bag [ctor %s]", w.axioms)
	if strings.HasPrefix(w.axioms, "assoc") && w.oneIn(3) {
		w.line("op _;_ : Full Bag -> Full [ctor ditto] .  op _;_ : Bag Full -> Full [ctor ditto]")
	}
	w.add("Bool", "$Nat < $Nat", "$Nat <= $Nat", "$Nat >= $Nat", "$Int > $Int", "$Nat == $Nat", "$Nat =/= $Nat", "$Mode == $Mode",
		"$Mode =/= $Mode", "$Mode =/= $Mode", "$Bag =/= $Bag", "$Bag == $Bag", "$Proc == $Proc", "not $Bool", "$Bool and $Bool", "$Bool or $Bool",
		w.pick("$Bool implies $Bool", "$Bool xor $Bool", "$Bool == $Bool"),
		w.pick("$Mode :: Hot", "$Bag :: Full", "$Bag :: Proc", "$Int :: Nat", "$Nat :: NzNat", "$Proc :: Good", "$Nat divides $Nat"))
	w.add("Nat", "$Nat + $Nat", "$Nat + 1", "s $Nat", "2 * $Nat", "if $Bool then $Nat else $Nat fi",
		w.pick("sd($Nat, $Nat)", "min($Nat, $Nat)", "max($Nat, $Nat)", "$Nat quo $Nat", "$Nat rem $Nat", "$Nat rem 2", "$Nat * $Nat", "abs($Int)", "$Nat ^ s min($Nat, 1)", "$Nat - 1"))
	w.add("Int", "$Int - $Int", "$Int + $Int", "- $Int", "$Nat", w.pick("$Int quo $Int", "$Int rem $Int", "$Int * $Int", "min($Int, $Int)", "$Int quo 2"))
	w.add("Mode", "a", "b", "c", "if $Bool then $Mode else $Mode fi")
	w.add("Proc", "p($Mode, $Nat)")
	w.add("Bag", "$Proc ; $Bag", "$Proc ; $Bag", "$Bag ; $Proc", "$Bag ; $Bag", "$Proc")
	if w.oneIn(10) {
		w.store()
	}
	for _, sort := range slices.Sorted(maps.Keys(prefixes)) {
		if sort != "Store" || w.forms[sort] != nil {
			w.line("vars %[1]s1 %[1]s2 %[1]s3 %[1]s4 : %s", prefixes[sort], sort)
		}
	}
	w.line(w.pick("op p : Hot Nat -> Good [ctor]", "op p : Hot Nat -> Good [ctor]", "op p : Mode Zero -> Good [ctor]", "cmb p(M1, N1) : Good if N1 < 2"))
	if w.oneIn(2) {
		w.oddity()
	}
	switch {
	case !w.oneIn(4):
	case strings.HasPrefix(w.axioms, "assoc comm") && !w.oneIn(3):
		w.line(w.pick("eq P1 ; P1 = P1", "eq P1 ; P1 = P1", "eq F1 ; F1 = F1", "eq p(a, N1) ; p(a, N1) = p(a, N1)", "eq p(b, N1) ; p(b, N2) = p(b, N1 + N2)"))
	default:
		w.line(w.pick("eq p(a, s s N1) = p(a, N1)", "ceq p(b, N1) = p(a, N1) if N1 > 1", "eq p(a, 0) ; p(b, 0) = p(c, 0)"))
	}
}

// oddity adds a feature that few specifications have.
func (w *writer) oddity() {
	switch w.IntN(8) {
	case 0:
		w.line("sort Odd .  subsort Odd < Proc .  cmb p(M1, N1) : Odd if %s", w.pick("N1 rem 2 = 1", "N1 > 1", "M1 = a"))
		w.stress("Bool", "$Proc :: Odd", "$Proc :: Good")
	case 1:
		w.line("sort Name .  subsort Name < %s", w.pick("Mode", "Hot", "Proc"))
	case 2:
		w.line("op box : Bag -> %s [ctor%s]", w.pick("Proc", "Bag", "Good"), w.pick("", "", " frozen", " iter"))
		w.stress("Bag", "box($Bag)")
	case 3:
		w.line("op _&_ : Mode Mode -> Mode [ctor %s]", w.pick("comm", "assoc", "comm idem", "assoc comm id: a", "left id: b"))
		w.stress("Mode", "$Mode & $Mode")
	case 4:
		w.line("sort Time .  subsort Nat < Time .  op inf : -> Time%s", w.pick("", " [ctor]"))
		w.line("op _+_ : Time Time -> Time [ditto] .  eq inf + T:Time = inf .  eq N1 < inf = true")
		w.add("Nat", "if $Bool then inf else $Nat fi")
		w.stress("Bool", "$Nat < inf", "$Nat == inf")
	case 5:
		w.line("op maybe : -> [Bool] .  eq %s", w.pick("not maybe = true", "maybe and false = false", "maybe implies Q1 = true"))
		w.stress("Bool", "maybe", "not maybe")
	case 6:
		w.line("protecting RAT")
		w.add("Int", "$Int / $Nat", "$Int / 2", "floor($Int / 2)")
	default:
		w.line("op turn : Nat -> Mode [ctor] .  eq turn(s s N1) = %s", w.pick("turn(N1)", "a"))
		w.stress("Mode", "turn($Nat)")
	}
}

// store adds one of the predefined collections.
func (w *writer) store() {
	switch w.IntN(3) {
	case 0:
		w.line("protecting MAP{Nat, Nat} * (sort Map{Nat, Nat} to Store, op empty to void)")
		w.add("Store", "insert($Nat, $Nat, $Store)")
		w.values["Store"] = []string{"insert(0, 1, void)", "insert(1, 0, insert(2, 2, void))"}
		w.add("Nat", "$Store [$Nat]", "$Store [$Nat]")
		w.add("Bool", "$Store [$Nat] == undefined", "$Store [$Nat] =/= $Nat", "$Store [$Nat] == $Nat")
	case 1:
		w.line("protecting SET{Nat} * (sort Set{Nat} to Store, op empty to void, op _,_ to _&&_)")
		w.add("Store", "insert($Nat, $Store)", "delete($Nat, $Store)", "$Store && $Store", w.pick("$Store \\ $Store", "intersection($Store, $Store)"))
		w.add("Nat", "| $Store |")
		w.values["Store"] = []string{"(0 && 1)", "2"}
		w.add("Bool", "$Nat in $Store", "$Nat in $Store", "not $Nat in $Store", "$Store subset $Store")
	default:
		w.line("protecting LIST{Nat} * (sort List{Nat} to Store, op nil to void, op __ to _++_)")
		w.add("Store", "$Nat ++ $Store", "$Store ++ $Nat", "tail($Store)", "reverse($Store)")
		w.add("Nat", "size($Store)", "head($Store)")
		w.values["Store"] = []string{"(1 ++ 0)", "2"}
		w.add("Bool", "occurs($Nat, $Store)", "not occurs($Nat, $Store)")
	}
	w.add("Bool", "$Store == $Store")
}

// functions defines a few functions, each by those before it, so that they terminate.
func (w *writer) functions() {
	for i := range w.IntN(4) {
		f := fmt.Sprint("f", i)
		definitions := []func(string){w.byModes, w.byNumbers, w.byElements, w.byElements, w.byOwise, w.byOverlap}
		definitions[w.IntN(len(definitions))](f)
	}
}

// declare makes a function known to later terms.
func (w *writer) declare(f, result string, args ...string) {
	w.line("op %s : %s %s %s", f, strings.Join(args, " "), w.pick("->", "->", "->", "->", "~>"), result)
	form := f + "($" + strings.Join(args, ", $") + ")"
	w.add(result, form, form, form)
}

func (w *writer) byModes(f string) {
	result := w.pick("Mode", "Mode", "Bool", "Nat")
	for _, mode := range [][]string{{"a", "b", "c"}, {"a", "b", "H1"}, {"a", "c"}, {"b"}}[w.IntN(4)] {
		w.begin(true)
		w.line("eq %s(%s) = %s", f, mode, w.term(result, 0))
	}
	if w.begin(true, "Mode", "M1"); w.oneIn(2) {
		w.line("eq %s(M1) = %s [owise]", f, w.term(result, 1))
	}
	w.declare(f, result, "Mode")
}

func (w *writer) byNumbers(f string) {
	result := w.pick("Nat", "Nat", "Bool", "Mode")
	w.begin(true, "Nat", "N1", "Nat", "N2")
	if w.oneIn(2) {
		test := w.pick("N1 < N2", "N1 == N2", "N1 + N2 > 2", "N2 > 0")
		w.line("ceq %s(N1, N2) = %s if %s", f, w.term(result, 1), test)
		w.line(w.pick("ceq %s(N1, N2) = %s if not "+test, "eq %s(N1, N2) = %s [owise]", "ceq %s(N1, N2) = %s if N1 = 0 /\\ N2 = 0 [owise]"), f, w.term(result, 1))
	} else {
		w.bind(result, f+"(N1, N2)")
		w.line("eq %s(s N1, N2) = %s", f, w.term(result, 1))
		if w.begin(true, "Nat", "N2"); !w.oneIn(4) {
			w.line("eq %s(0, N2) = %s", f, w.term(result, 1))
		}
	}
	w.declare(f, result, "Nat", "Nat")
}

// byOverlap defines a function by equations that agree on values, but not on stuck calls.
func (w *writer) byOverlap(f string) {
	if w.begin(true, "Nat", "N1", "Nat", "N2"); w.oneIn(2) {
		w.line("eq %[1]s(0, N2) = 0 .  eq %[1]s(N1, N2) = %s", f, w.pick("N1 * N2", "min(N1, N2)"))
	} else {
		test := w.pick("(N1 < N2)", "(N1 quo N2 > 0)", w.term("Bool", 2))
		w.line("ceq %[1]s(N1, N2) = 1 if %[2]s =/= true .  ceq %[1]s(N1, N2) = 2 if %[2]s =/= false", f, test)
	}
	w.declare(f, "Nat", "Nat", "Nat")
	w.stress("Bool", f+"($Nat, ($Nat quo $Nat)) == $Nat")
}

// byElements defines a fold: for all, exists, sum, maximum, map or filter.
func (w *writer) byElements(f string) {
	fold := [][3]string{{"Bool", "true", "%s and %s"}, {"Bool", "false", "%s or %s"}, {"Nat", "0", "%s + %s"}, {"Nat", "0", "%s + %s"},
		{"Nat", "0", "max(%s, %s)"}, {"Bag", "none", "%s ; %s"}}[w.IntN(6)]
	w.begin(true, "Mode", "M1", "Nat", "N1", "Nat", "N2")
	share := w.term(fold[0], 2)
	if fold[0] == "Bag" {
		share = fmt.Sprintf("if %s then %s else %s fi", w.term("Bool", 1), w.term("Proc", 1), w.pick("none", "p(M1, N1)"))
	}
	w.line("eq %s(N2, none) = %s", f, fold[1])
	if strings.HasPrefix(w.axioms, "assoc") {
		w.line("eq %s(N2, p(M1, N1) ; B1) = "+fold[2], f, share, f+"(N2, B1)")
	} else if !strings.Contains(w.axioms, "id") {
		w.line("eq %s(N2, B1 ; B2) = "+fold[2], f, f+"(N2, B1)", f+"(N2, B2)")
	}
	if !strings.HasSuffix(w.axioms, "comm id: none") && w.axioms != "assoc id: none" {
		w.line("eq %s(N2, p(M1, N1)) = %s", f, share)
	}
	w.declare(f, fold[0], "Nat", "Bag")
}

// byOwise defines a test for a pattern, or a function that drops what fits one.
func (w *writer) byOwise(f string) {
	w.begin(true, "Nat", "N4")
	if w.oneIn(4) && strings.HasPrefix(w.axioms, "assoc") {
		w.line("eq %[1]s(N4, %s ; B4) = %[1]s(N4, B4) .  eq %[1]s(N4, B4) = B4 [owise]", f, w.pick("p(M1, N4)", "p(a, N1)", "G1"))
		w.declare(f, "Bag", "Nat", "Bag")
		return
	}
	pattern, found := w.pattern("Bag"), w.oneIn(2)
	w.line("ceq %s(N4, %s) = %v if %s", f, pattern, found, w.pick("true", w.condition(1)))
	w.line("eq %s(N4, B4) = %v [owise]", f, !found)
	w.declare(f, "Bool", "Nat", "Bag")
}

func (w *writer) initial(format, state string) {
	w.begin(true)
	term := fill(state, func(sort string) string {
		if sort == "Bag" && w.slip == "frozen tower" {
			return "wrap(wrap(" + w.constant("Bag") + "))"
		} else if sort == "Bag" && w.oneIn(2) {
			return "(" + w.constant("Proc") + " ; " + w.constant("Proc") + ")"
		} else if sort == "Store" || !w.oneIn(4) {
			return w.constant(sort)
		}
		return w.anyValue(sort)
	})
	guard := "true"
	if len(w.known) > 0 && w.oneIn(2) {
		guard = w.condition(2)
	}
	w.line(format, term, guard)
	w.ask("crl start => at(%s) if %s%s", term, w.choices(4), guard)
}

// rule writes a rule on whole states or on a part. Its right side often keeps what the left has.
func (w *writer) rule(state string, byMemberships bool) {
	w.begin(true)
	if !byMemberships && strings.Contains(state, "$Bag") && w.oneIn(3) {
		state = w.pick("p($Mode, $Nat)", "p($Mode, $Nat)", "p($Mode, $Nat) ; p($Mode, $Nat)", "$Proc ; $Proc", w.pick("$Mode", "$Bag"))
		if w.slip == "frozen tower" {
			state = "wrap($Bag)"
		}
	}
	var parts []string
	left := fill(state, func(sort string) string {
		parts = append(parts, w.pattern(sort))
		return parts[len(parts)-1]
	})
	w.closed = !w.oneIn(5)
	guard := w.pick("true", "")
	if guard == "" {
		guard = w.condition(2)
	}
	right := fill(state, func(sort string) (part string) {
		if part, parts = parts[0], parts[1:]; !w.oneIn(3) {
			return w.term(sort, 1+w.IntN(2))
		}
		return part
	})
	if byMemberships {
		w.ask("crl at(%s) => at(%s) if %s%s", left, right, w.choices(2), guard)
	} else {
		w.ask("crl %s => %s if %s%s", left, right, w.choices(2), guard)
	}
	switch {
	case byMemberships:
		w.line("cmb %s : Reach if %s : Reach /\\ %s [nonexec]", right, left, guard)
	case w.closed:
		w.line("crl %s => %s if %s", left, right, guard)
	default:
		w.line("crl %s => %s if %s [nonexec]", left, right, guard)
	}
}

func (w *writer) claims(state string) {
	if w.hasTallies() {
		w.add("Nat", "count($Proc, $Bag)", "count(p($Mode, _), $Bag)", w.pick("count(_, $Bag)", "sum(p(_, _#), $Bag)", "sum(p($Mode, _#), $Bag)"))
		if w.slip == "negative summand" {
			w.stress("Bool", "sum(debt(_#), debt($Int) ; $Bag) >= 0")
		}
	}
	for i := range invariants {
		w.invariant(fmt.Sprint("i", i), state)
	}
	for i := range equations {
		w.equation(fmt.Sprint("e", i))
	}
}

// How many claims of each kind a block has.
const invariants, equations = 4, 2

func (w *writer) hasTallies() bool {
	return strings.HasPrefix(w.axioms, "assoc") && !strings.Contains(w.axioms, "left") && w.forms["Store"] == nil
}

func (w *writer) invariant(name, state string) {
	w.begin(true)
	pattern := fill(state, w.pattern)
	if w.oneIn(4) {
		w.begin(true)
		pattern = fill(state, w.variable)
	}
	matched := variablesIn(pattern)
	w.closed = !w.oneIn(8)
	switch w.IntN(5) {
	case 0:
		w.line("never [%s]: %s", name, pattern)
		w.askOfStates(name, pattern, "true")
	case 1:
		given := w.condition(2)
		w.line("never [%s]: %s if %s", name, pattern, given)
		w.askOfStates(name, pattern, given)
	default:
		then := w.condition(2)
		w.line("invariant [%s]: %s |= %s", name, pattern, then)
		w.askOfStates(name, pattern, w.fails(name, append(matched, w.free...), then))
	}
	if !w.bare && len(matched) == strings.Count(state, "$") && pattern == "st("+strings.Join(matched, ", ")+")" {
		w.askWhetherEscaped(name, state, matched)
	}
}

func (w *writer) equation(name string) {
	w.begin(false)
	var given, left, right string
	switch sort := w.pick("Nat", "Bool", "Bag"); w.IntN(4) {
	case 0:
		given, left, right = "true", w.term(sort, 2), w.term(sort, 2)
	case 1:
		given, left, right = w.condition(2)+" /\\ "+w.condition(2), "true", "false"
	case 2:
		given, left, right = w.condition(2), w.term("Bool", 2), w.constant("Bool")
	default:
		given, left, right = "true", w.instance(w.pick(w.forms["Bool"]...), w.anyValue), "true"
	}
	w.line("ceq [%s]: %s = %s if %s", name, left, right, given)
	w.ask("ceq test(%[1]s) = v(%[1]s) if %s%s /\\ (%s) =/= (%s)", name, w.choices(5), given, left, right)
}
