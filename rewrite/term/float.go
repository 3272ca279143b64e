package term

import (
	"errors"
	"strconv"
	"strings"
)

// ParseFloat reads a float as Maude spells it: Infinity, or digits with a point or an exponent.
func ParseFloat(s string) (float64, bool) {
	decimal := strings.ContainsAny(s, ".eE") && strings.Trim(s, "0123456789+-.eE") == ""
	if !decimal && strings.TrimLeft(s, "+-") != "Infinity" {
		return 0, false
	}
	x, err := strconv.ParseFloat(s, 64)
	return x, err == nil || errors.Is(err, strconv.ErrRange)
}
