package report

import (
	"encoding/xml"
	"io"
	"strings"

	"reprove/internal/settle"
)

type junitSuites struct {
	XMLName xml.Name      `xml:"testsuites"`
	Suites  []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string      `xml:"name,attr"`
	Class   string      `xml:"classname,attr"`
	File    string      `xml:"file,attr,omitempty"`
	Line    int         `xml:"line,attr,omitempty"`
	Failure *junitFault `xml:"failure"`
	Error   *junitFault `xml:"error"`
}

type junitFault struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes r as JUnit XML: a suite for each block, a test case for each claim, and a suite
// named "errors" where there are any.
func JUnit(w io.Writer, r *settle.Report) error {
	var all junitSuites
	for _, verdicts := range byBlock(r.Verdicts) {
		suite := &junitSuite{Name: verdicts[0].Block.Name, Tests: len(verdicts)}
		for _, v := range verdicts {
			test := junitCase{Name: v.Claim.Name, Class: suite.Name, File: v.Claim.Pos.File, Line: v.Claim.Pos.Line}
			if !v.Holds() {
				suite.Failures++
				test.Failure = &junitFault{string(v.Status), plain(func(p *Printer) { p.Verdict(v) })}
			}
			suite.Cases = append(suite.Cases, test)
		}
		all.Suites = append(all.Suites, suite)
	}

	faults := &junitSuite{Name: "errors"}
	for i, d := range r.Diagnostics {
		if !d.Warning {
			fault := &junitFault{d.Msg, plain(func(p *Printer) { p.Diagnostics(r.Diagnostics[i : i+1]) })}
			faults.Cases = append(faults.Cases, junitCase{Name: d.Error(), Class: faults.Name, File: d.Pos.File, Line: d.Pos.Line, Error: fault})
		}
	}
	faults.Tests, faults.Errors = len(faults.Cases), len(faults.Cases)
	if faults.Errors > 0 {
		all.Suites = append(all.Suites, faults)
	}

	text, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	}
	return err
}

// plain returns what print prints, without colour.
func plain(print func(*Printer)) string {
	var text strings.Builder
	print(NewPrinter(&text))
	return text.String()
}
