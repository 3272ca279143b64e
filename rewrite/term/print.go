package term

import (
	"fmt"
	"strings"
)

// String returns t in the user's syntax.
func (t *Term) String() string {
	if t.value != nil {
		return fmt.Sprint(t.value)
	}
	if len(t.args) == 0 {
		return t.symbol.Name
	}
	args := make([]string, len(t.args))
	for i, arg := range t.args {
		args[i] = arg.String()
	}
	return t.symbol.Name + "(" + strings.Join(args, ", ") + ")"
}
