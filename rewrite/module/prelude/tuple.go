package prelude

import (
	"fmt"
	"strings"
)

// maxTuple bounds the size of a tuple, whose source grows with its square.
const maxTuple = 100

// tuples returns the source of Full Maude's TUPLE[n] and POWER[n], if the name is one of those.
func tuples(name string) (size int, src string, ok bool) {
	_, err := fmt.Sscanf(strings.Replace(name, "POWER", "TUPLE", 1), "TUPLE`[%d`]", &size)
	if err != nil || size < 1 || size > maxTuple {
		return 0, "", false
	}
	each := func(text, separator string) string {
		parts := make([]string, size)
		for i := range parts {
			parts[i] = strings.ReplaceAll(text, "#", fmt.Sprint(i+1))
		}
		return strings.Join(parts, separator)
	}
	sort, tuple := "Tuple{"+each("C#", ",")+"}", "("+each("V#", ", ")+")"
	return size, fmt.Sprintf("fmod TUPLE`[%d`]{%s} is\n", size, each("C# :: TRIV", ", ")) +
		fmt.Sprintf("  sort %s .\n  op ((%s)) : %s -> %[1]s [ctor] .\n", sort, each("_", ","), each("C#$Elt", " ")) +
		each("  op p#_ : "+sort+" -> C#$Elt .\n  var V# : C#$Elt .\n  eq p# "+tuple+" = V# .\n", "") +
		fmt.Sprintf("endfm\n\nfmod POWER`[%d`]{X :: TRIV} is\n", size) +
		fmt.Sprintf("  protecting TUPLE[%d]{%s} .\nendfm\n", size, each("X", ", ")), true
}
