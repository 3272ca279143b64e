package main

import (
	"fmt"
	"io"
	"strconv"
	"strings"
)

var statusNames = [statuses]string{"proved", "assumed", "not judged", "open"}

const closing = "The sources were not read. `--theory` prints what the claims are about, and\n" +
	"`reprove verify` checks that the sources say just that.\n"

// report prints the results, and returns how many have each status.
func report(w io.Writer, sections []section) (counts [statuses]int) {
	line := func(format string, args ...any) { fmt.Fprintln(w, printable(fmt.Sprintf(format, args...))) }
	for _, s := range sections {
		line("%s", s.heading)
		for _, statement := range s.theory {
			line("  %s", statement)
		}
		for _, r := range s.results {
			counts[r.status]++
			line("  %-10s  %s", statusNames[r.status], r.name)
			if r.formula != "" {
				line("      %s", r.formula)
			}
			for _, note := range r.notes {
				line("      %s", note)
			}
		}
		line("")
	}
	var summary []string
	for status, n := range counts {
		if n > 0 || status == int(proved) {
			summary = append(summary, fmt.Sprint(n, " ", statusNames[status]))
		}
	}
	fmt.Fprintf(w, "%s\n%s\n", closing, strings.Join(summary, ", "))
	return counts
}

// printable keeps a name in a certificate from starting a line of its own, or from moving the cursor.
func printable(text string) string {
	var kept strings.Builder
	for _, r := range text {
		if strconv.IsPrint(r) {
			kept.WriteRune(r)
		} else {
			fmt.Fprintf(&kept, `\u%04x`, r)
		}
	}
	return kept.String()
}
