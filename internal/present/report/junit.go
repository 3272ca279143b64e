package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"reprove/internal/settle"
)

// These types have only the attributes that the schema of Jenkins's xunit plug-in allows.
type (
	junitSuites struct {
		XMLName xml.Name `xml:"testsuites"`
		junitTotals
		Suites []*junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		Name string `xml:"name,attr"`
		File string `xml:"file,attr,omitempty"`
		junitTotals
		Cases []junitCase `xml:"testcase"`
	}
	junitTotals struct {
		Tests    int          `xml:"tests,attr"`
		Failures int          `xml:"failures,attr"`
		Errors   int          `xml:"errors,attr"`
		Time     junitSeconds `xml:"time,attr"`
	}
	junitCase struct {
		Name    string       `xml:"name,attr"`
		Class   string       `xml:"classname,attr"`
		Time    junitSeconds `xml:"time,attr"`
		Failure *junitFault  `xml:"failure"`
		Error   *junitFault  `xml:"error"`
	}
	junitFault struct {
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
	junitSeconds time.Duration
)

func (s junitSeconds) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%.3f", time.Duration(s).Seconds()), nil
}

// JUnit writes r as JUnit XML: a suite for each block, a test case for each claim, and a suite
// named "errors" where there are any.
func JUnit(w io.Writer, r *settle.Report) error {
	all, uses := &junitSuites{}, map[[2]string]int{}
	add := func(suite *junitSuite, test junitCase) {
		// GitLab keeps only the first test of a class and name, even from the reports of several shards.
		key := [2]string{test.Class, test.Name}
		uses[key]++
		if uses[key] > 1 {
			test.Name += fmt.Sprintf(" (%d)", uses[key])
		}
		if suite.Cases == nil {
			all.Suites = append(all.Suites, suite)
		}
		suite.Cases = append(suite.Cases, test)
		suite.count(test)
		all.count(test)
	}
	for _, verdicts := range byBlock(r.Verdicts) {
		block := verdicts[0].Block
		suite := &junitSuite{Name: block.Name, File: filepath.ToSlash(block.Pos.File)}
		for _, v := range verdicts {
			test := junitCase{Name: v.Claim.Name, Class: suite.File + "." + suite.Name, Time: junitSeconds(v.Elapsed)}
			if !r.Accepts(v) {
				test.Failure = &junitFault{string(v.Status), plain(func(p *Printer) { p.Verdict(v) })}
			}
			add(suite, test)
		}
	}
	faults := &junitSuite{Name: "errors"}
	for i, d := range r.Diagnostics {
		if !d.Warning {
			text := plain(func(p *Printer) {
				p.Sources = r.Sources
				p.Diagnostics(r.Diagnostics[i : i+1])
			})
			add(faults, junitCase{Name: clip(d.Error()), Class: faults.Name, Error: &junitFault{clip(d.Msg), text}})
		}
	}
	if all.Tests == 0 { // Jenkins fails a build whose report has no test
		add(&junitSuite{Name: "input"}, junitCase{Name: "no claims", Class: "input"})
	}

	text, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	}
	return err
}

func (t *junitTotals) count(test junitCase) {
	t.Tests++
	t.Time += test.Time
	if test.Failure != nil {
		t.Failures++
	}
	if test.Error != nil {
		t.Errors++
	}
}

// plain returns what print prints, without colour.
func plain(print func(*Printer)) string {
	var text strings.Builder
	print(NewPrinter(&text))
	return text.String()
}
