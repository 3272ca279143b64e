// Package prelude holds the source of the predefined modules, theories and views.
//
// Names, sorts and results are those of Maude's prelude. Each file is a small family, so that
// a specification pays only for what it imports. No module here imports BOOL without saying so.
package prelude

import (
	"embed"
	"fmt"
)

//go:embed *.maude *.cafe
var files embed.FS

// Source returns the file that defines the module, theory or view of that name.
func Source(name string) (file string, src []byte, ok bool) {
	if size, text, ok := tuples(name); ok {
		return fmt.Sprintf("prelude/tuple-%d.maude", size), []byte(text), true
	}
	file = family(name) + ".maude"
	src, err := files.ReadFile(file)
	return "prelude/" + file, src, err == nil
}

// CafeSource returns the file that defines a predefined module of CafeOBJ.
func CafeSource(name string) (file string, src []byte, ok bool) {
	switch name {
	case "BOOL", "TRIV", "EQL", "TRUTH", "TRUTH-VALUE":
		file = "bool.cafe"
	case "NZNAT", "NAT", "INT", "STRING", "QID", "2TUPLE", "3TUPLE":
		file = "data.cafe"
	}
	src, err := files.ReadFile(file)
	return "prelude/" + file, src, err == nil
}

func family(name string) string {
	switch name {
	case "ARRAY", "Array":
		return "array"
	case "TRUTH-VALUE", "TRUTH", "BOOL-OPS", "BOOL":
		return "bool"
	case "CONFIGURATION":
		return "configuration"
	case "CONVERSION":
		return "conversion"
	case "DEFAULT", "Nat0", "Int0", "Rat0", "Float0", "String0", "Qid0":
		return "default"
	case "EXT-BOOL":
		return "ext-bool"
	case "FLOAT":
		return "float"
	case "NAT-LIST", "QID-LIST", "QID-SET":
		return "instances"
	case "INITIAL-EQUALITY-PREDICATE":
		return "initial-equality"
	case "LTL", "LTL+":
		return "ltl"
	case "LTL-SIMPLIFIER":
		return "ltl-simplifier"
	case "MODEL-CHECKER", "MODEL-CHECKER+":
		return "model-checker"
	case "SAT-SOLVER":
		return "sat-solver"
	case "INT":
		return "int"
	case "LIST-AND-SET":
		return "list-and-set"
	case "LIST", "List":
		return "list"
	case "MAP", "Map":
		return "map"
	case "BOUND", "RANDOM", "COUNTER":
		return "nat-extras"
	case "NAT":
		return "nat"
	case "LIST*", "List*":
		return "nested-list"
	case "SET*", "Set*":
		return "nested-set"
	case "RAT":
		return "rat"
	case "SATISFACTION":
		return "satisfaction"
	case "SET", "Set":
		return "set"
	case "WEAKLY-SORTABLE-LIST", "SORTABLE-LIST", "SORTABLE-LIST-AND-SET", "WeaklySortableList", "SortableList":
		return "sortable-strict"
	case "WEAKLY-SORTABLE-LIST'", "SORTABLE-LIST'", "SORTABLE-LIST-AND-SET'", "WeaklySortableList'", "SortableList'":
		return "sortable-total"
	case "STRICT-WEAK-ORDER", "STRICT-TOTAL-ORDER", "Nat<", "Int<", "Rat<", "Float<", "String<":
		return "strict-order"
	case "STRING", "QID":
		return "string"
	case "STRING-OPS":
		return "string-ops"
	case "TOTAL-PREORDER", "TOTAL-ORDER", "Nat<=", "Int<=", "Rat<=", "Float<=", "String<=":
		return "total-order"
	case "TRIV", "Bool", "Nat", "Int", "Rat", "Float", "String", "Qid":
		return "triv"
	}
	return ""
}
