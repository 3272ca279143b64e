package module

import (
	"path/filepath"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/syntax"
	"reprove/rewrite/token"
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
	case "LOOP-MODE", "FILE", "STD-STREAM", "DIRECTORY", "SOCKET", "PROCESS", "TIME", "PRNG":
		return "external objects and their state are"
	case "BOOLEAN", "INTEGER", "REAL", "REAL-INTEGER", "MACHINE-INT", "TERM-ORDER", "DIOPHANTINE":
		return "Maude's libraries beyond its prelude are"
	}
	return ""
}

func libraryName(path string) string { return strings.TrimSuffix(filepath.Base(path), ".maude") }

// isFullMaude reports whether a path names a version of Full Maude, whose work is done here without it.
func isFullMaude(path string) bool { return strings.HasPrefix(libraryName(path), "full-maude") }

// isPredefinedLibrary reports whether a path names a file of Maude's whose modules are predefined here.
func isPredefinedLibrary(path string) bool {
	return libraryName(path) == "prelude" || libraryName(path) == "model-checker"
}

func isUnsupportedLibrary(path string) bool {
	return slices.Contains([]string{
		"smt", "file", "socket", "process", "time", "prng", "linear", "machine-int", "metaInterpreter", "term-order",
	}, libraryName(path))
}

// isMaudesOwn reports whether m is from a copy of Maude's model-checker.maude, and rests on its C++ code.
// Projects often keep that file beside their own.
func isMaudesOwn(m *syntax.Module) bool {
	hook := map[string]string{"MODEL-CHECKER": "ModelCheckerSymbol", "SAT-SOLVER": "SatSolverSymbol"}[m.Name.Text]
	return hook != "" && token.Index(m.Tokens, hook) >= 0
}
