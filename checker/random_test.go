package checker

import (
	"flag"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

var (
	seed     = flag.Uint64("seed", 0, "the seed of the random requests")
	requests = flag.Int("requests", 1500, "how many random requests to try on each theory")
)

var randomTheories = []string{
	"numbers builtins data functions",
	"numbers builtins fractions data functions memberships",
	"numbers builtins data functions infinity names",
}

// grammar has the forms of each category, parted by |. In a form, $Name is a new term of a category, and each ^Name is
// the same one. % is the collection that the request is about, with its elements Elem and its terms Coll.
// The forms up to the first || have no parts.
var grammar = map[string]string{
	"Request": `|| term $Term | term $Term | term $Bool | term $Bool | term $Num | term $Coll | term $Elem
		| cases $Term | invert $Term $Rigid | invert (#pair $Num $Num) (#pair $Num $Num) | rebuild $Term @$Free
		| size (size $Term) | size (size $Coll) | describe $Term | describe $Builtin | describe (size $Coll) | describe $Coll
		| describe (has % $Copies $Elem $Coll) | describe (test % $Coll) | describe $Place
		| sorted (is $Type $Term) | sorted (is $Type $Term) | sorted (is $Type $Coll) | sorted (is $Type $Rigid) | typed $Term | typed $Coll
		| evaluate $Builtin | evaluate $Builtin | expand $Function | unfold ^Function ^Function | unfold $Function $Term
		| guard (find $Num $Bag) X:$Type Y:$Type | lift (#p (if $Bool $Mode $Mode) $Num) 0 | replace $Term [$Num] [$Num]
		| in-context (and ^Bool (or $Bool (not ^Bool)) $Bool) | connective (and $Bool $Bool) $Copies | connective (= $Bool $Bool) $Copies
		| antisymmetry $Num $Num | bracket (= $Num $Num) | multiply $Num $Num | rearrange ^Num $Small (* 2 ^Num) $Small
		| farkas (>= ^Num $Small) $Small (< ^Num $Small) $Small | farkas (not (= ^Num $Small)) $Small (< ^Num $Small) 1
		| member (has % $Copies $Elem $Coll) | member (has % $Copies $Elem $Coll) | count (has % $Copies $Elem $Coll)
		| count-in-set @% $Elem $Coll | split @% $Coll 0 $Coll | remove (minus % $Coll $Elem) | remove (minus % (#% ^Elem $Coll) ^Elem)
		| remove (minus % $Coll $Coll) | insert (% $Elem $Coll) $Copies | extensionality @% $Coll $Coll | extract @% $Coll $Coll
		| index $Place | index $Place | cut @++ $List $Copies $List | locate (has ++ $Copies $Mode $List) | around (at ++ $Type $List $Num)
		| fold $Sum | fold $Sum | fold $Map | fold (fold % 0 + (lambda X 1) $Coll) | fold (fold ++ 0 + (lambda X 1) $Place) | image $Merge
		| pick (fold % 0 + (lambda Z (if (= Z ^Elem) $Num 0)) $Coll) Y:$Type ^Elem | venn $Sum $Num | venn $Sum $Num $Sum $Num
		| reweigh (fold % 0 + (lambda Z:$Type (size Z)) ^Coll) (fold % 0 + (lambda Y (size Y)) ^Coll) X
		| instantiate (exists H $Bool) $Term | skolemize (exists P Q $Bool) | eliminate [P Q] (and (= P ^Bool) $Bool) [^Bool Q]
		| nest [P Q] (and $Bool $Bool) [Q] | distribute [P] (and (or $Bool $Bool) $Bool) 0 | unnest [P] (exists Q $Bool) 0 [R]
		| narrow [N?] (= $Coll (#% (#p M N?) $Coll)) [N3] | narrow [N?] (has % 1 N? $Coll) [N3]`,
	"Term": `X | V | "a" | "bc" | X:$Type | Y:$Type || $Num | $Bool | $Mode | $Proc | $Coll | $Coll | $Elem | $Rigid | $Function | $Builtin
		| (cast $Type $Term) | (if $Bool $Term $Term) | (select p 0 $Type $Proc) | (select pair 1 $Type $Rigid) | $Place`,
	"Type": `Nat | Nat? | Int | NzNat | Rat | =+/,- | =0,-/ | Bool | Bool? | Mode | Mode? | Hot | List | NeList | NeList? | Mix | Mix/or/& | Mix?/in/&
		| Proc | Proc? | Good | Good? | Bag | Bag? | Full | Full? | Bag/in/; | Full/or/; | Set | Set? | NeSet | Set/in/, | Pair | Twin | Twin?
		| Dial | Any | Any? | Any?/in/% | Num! | Bag! | Mode! | Mode!? ||`,
	"Bool": `P | Q | true | false | P? | maybe || (= $Term $Term) | (= $Num $Num) | (= $Coll $Coll) | (= $Rigid $Rigid) | (= $Bool $Bool)
		| (not $Bool) | (and $Bool $Bool) | (or $Bool $Bool) | (if $Bool $Bool $Bool) | (>= $Num $Num) | (< $Num $Num)
		| (is $Type $Term) | (test $Free $Term) | (test % $Coll) | (has % $Copies $Elem $Coll) | (exists Q $Bool) | (low $Num) | (unread $Bool)`,
	"Num": `N | N2 | Nz | I | U | N? | 0 | 1 | 2 | -1 | 1/2 || (+ $Num $Num) | (- $Num $Num) | (* $Num $Num) | (* $Small $Num) | (floor $Num)
		| (#s $Num) | (#neg $Num) | (size $Term) | (if $Bool $Num $Num) | $Sum | (guess $Num) | (_+_ $Num $Num) | stuck | X:=+/,0 | Y:=-,-/`,
	"Small":  `0 | 1 | 2 | 3 | -1 | -2 | 1/2 | -3/2 ||`,
	"Copies": `0 | 1 | 1 | 2 | 2 | 3 ||`,
	"Free":   `p | pair | turn | a | none | next | off ||`,
	"Rigid":  `a | c | none | nil | off || (#p $Mode $Num) | (#pair $Num $Num) | (#turn $Num) | (#next $Mode) | (#meet $Mode $Mode)`,
	"Function": `(next M) || (next $Mode) | (find $Num $Bag) | (low $Num) | (pred $Num) | (meet $Mode $Mode) | (over $Mode $Mode) | (turn $Num)
		| (_+_ $Num $Num) | (next! $Mode) | (guess $Term) | (, $Set $Set)`,
	"Builtin": `(s N) || (s $Num) | (neg $Num) | ($Binary $Num $Num) | ($Binary $Num $Small) | ($Binary $Small $Num) | ($Unary $Num) | (ite $Bool $Num $Num)
		| ($Connective $Bool $Bool) | (not_ $Bool) | (concat $Term "a") | (length "bc") | (_+_ $Num $Num $Num)`,
	"Binary":     `_+_ | _-_ | _*_ | _<_ | _<=_ | _>_ | _>=_ | quo | rem | pow | sd | min | max | gcd | bits | divides ||`,
	"Unary":      `abs | down | up | trunc | frac ||`,
	"Connective": `_and_ | _or_ | _xor_ | _implies_ ||`,
	"Mode":       `M | M2 | M? | H | a | b | c || (next $Mode) | (if $Bool $Mode $Mode) | (at ++ Mode $List $Num)`,
	"Proc":       `E | E? | (p a 0) || (#p $Mode $Num) | (#p $Mode $Small)`,
	"Bag":        `B | B2 | B? | F | none || $Proc | (#; $Proc $Bag) | (#; $Bag $Bag) | (minus ; $Bag $Proc) | (minus ; $Bag $Bag)`,
	"Set":        `S | S2 | S? | void || $Num | (#, $Num $Set) | (, $Num $Set) | (, $Set $Set) | (minus , $Set $Num) | $Merge`,
	"List":       `L | L2 | L? | NL | nil || $Mode | (#++ $Mode $List) | (#++ $List $List) | (take ++ $List $Num) | (drop ++ $List $Num) | (minus ++ $List $Mode)`,
	"Mix":        `K | K0 | (#&) || $Mode | (#& $Mode $Mix) | (#& $Mix $Mix) | (minus & $Mix $Mode)`,
	"Interval":   `(range 0 N) || (range $Num $Num) | (#integers $Num $Interval)`,
	"Place":      `(take ++ L N) || (at ++ $Type $List $Num) | (at ++ Mode $List $Num) | (take ++ $List $Num) | (drop ++ $List $Num)`,
	"Sum": `(fold % 0 + (lambda X 1) B) || (fold % 0 + (lambda X 1) $Coll) | (fold % 0 + (lambda Z:^Type (size Z:^Type)) $Coll)
		| (fold % 0 + (lambda Y Z (if (= Y Z) $Num 0)) $Elem $Coll) | (fold % 0 + (lambda N $Num) $Coll) | (fold % 0 + (lambda Z (size Z)) $Map)`,
	"Map": `(fold % 0 % (lambda Z Z) B) || (fold % 0 % (lambda Z (if (= Z $Elem) Z (#%))) $Coll) | (fold % 0 % (lambda M $Coll) $Coll)
		| (fold ; 0 % (lambda E $Coll) $Bag) | $Merge`,
	"Merge": `(fold , 1 , (lambda N N) S) || (fold % 1 , (lambda N $Set) $Coll) | (fold , 1 , (lambda N (if $Bool N void)) $Set)
		| (fold % 1 , (lambda Z (size Z)) $Coll)`,
}

// collections has each operator with the categories of its elements and its terms.
var collections = [][3]string{{";", "Proc", "Bag"}, {",", "Num", "Set"}, {"++", "Mode", "List"}, {"&", "Mode", "Mix"}, {"integers", "Num", "Interval"}}

var hole = regexp.MustCompile(`[$^][A-Z][a-z]+`)

func randomRequest(random *rand.Rand) string {
	about := collections[random.IntN(len(collections))]
	var write func(category string, depth int) string
	write = func(category string, depth int) string {
		switch {
		case category == "Coll" && depth > 0 && random.IntN(6) == 0:
			category = "Map"
		case category == "Coll" || category == "Elem":
			category = about[map[string]int{"Elem": 1, "Coll": 2}[category]]
		}
		leaves, nodes, _ := strings.Cut(grammar[category], "||")
		if nodes != "" && category != "Request" && depth > -2 && random.IntN(25) == 0 {
			return write("Term", depth-1) // a certificate may put any term anywhere
		}
		forms := strings.Split(nodes, "|")
		if nodes == "" || leaves != "" && (depth <= 0 || random.IntN(6) == 0) {
			forms = strings.Split(leaves, "|")
		}
		chosen := map[string]string{}
		return hole.ReplaceAllStringFunc(strings.TrimSpace(forms[random.IntN(len(forms))]), func(name string) string {
			if name[0] == '$' || chosen[name] == "" {
				chosen[name] = write(name[1:], depth-random.IntN(2)-min(1, random.IntN(3)))
			}
			return chosen[name]
		})
	}
	return strings.ReplaceAll(write("Request", 2+random.IntN(2)), "%", about[0])
}

// TestRandomRequests asks for canonical forms and laws, of terms that no prover would make, and has the model judge them.
func TestRandomRequests(t *testing.T) {
	if testing.Short() {
		t.Skip("the model takes a few seconds")
	}
	for i, names := range randomTheories {
		b, random := newBench(strings.Fields(names)), rand.New(rand.NewPCG(*seed, uint64(i)))
		judged := 0
		for range *requests {
			request := randomRequest(random)
			o := b.try(request)
			found, decided := b.counterexample(o, random, 5)
			if judged += min(decided, 1); found != "" {
				t.Errorf("theory %s\n%s => %s\n%s", names, request, o.text, found)
			}
		}
		if t.Logf("%s: %d requests judged", names, judged); judged < *requests/3 {
			t.Errorf("the model judged only %d requests", judged)
		}
	}
}
