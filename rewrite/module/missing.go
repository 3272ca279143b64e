package module

import (
	"path/filepath"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/syntax"
)

// This file explains a module, view or library that is not there.

func (db *Database) undefined(name syntax.Name, isView bool) *diag.Error {
	if isView {
		return diag.Errorf(name.Pos, "no view or parameter %s", name.Text).
			Suggest(name.Text, append(db.names(true), "Bool", "Nat", "Int", "Rat", "Float", "String", "Qid"))
	}
	if feature := unsupportedModule(name.Text); feature != "" {
		return diag.Errorf(name.Pos, "%s is not supported: %s out of scope", name.Text, feature)
	}
	return diag.Errorf(name.Pos, "no module %s", name.Text).
		Suggest(name.Text, append(db.names(false), "BOOL", "NAT", "INT", "RAT", "FLOAT", "STRING", "QID", "LIST", "SET", "MAP"))
}

// IsOutOfScope reports whether Maude has a module of that name, which is not predefined here.
func IsOutOfScope(name string) bool { return unsupportedModule(name) != "" }

// unsupportedModule names the feature that one of Maude's own modules belongs to, if that is out of scope.
func unsupportedModule(name string) string {
	switch name {
	case "META-TERM", "META-CONDITION", "META-STRATEGY", "META-MODULE", "META-VIEW", "META-LEVEL", "META-INTERPRETER", "LEXICAL":
		return "reflection is"
	case "LOOP-MODE", "COUNTER", "FILE", "STD-STREAM", "DIRECTORY", "SOCKET", "PROCESS", "TIME", "PRNG":
		return "external objects and their state are"
	case "LTL", "LTL-SIMPLIFIER", "MODEL-CHECKER", "SAT-SOLVER":
		return "Maude's LTL model checker is"
	case "BOOLEAN", "INTEGER", "REAL", "REAL-INTEGER", "MACHINE-INT", "TERM-ORDER", "DIOPHANTINE":
		return "Maude's libraries beyond its prelude are"
	}
	return ""
}

func isMaudeLibrary(path string) bool {
	name := strings.TrimSuffix(filepath.Base(path), ".maude")
	return strings.HasPrefix(name, "full-maude") || slices.Contains([]string{"prelude", "model-checker", "smt", "file",
		"socket", "process", "time", "prng", "linear", "machine-int", "metaInterpreter", "term-order"}, name)
}
