package syntax

import (
	"os"
	"strings"
	"testing"
)

func readAll(b *testing.B, src []byte) {
	for _, item := range Parse("bench.maude", src) {
		switch item := item.(type) {
		case *Fault:
			b.Fatal(item.Err)
		case *Module:
			if _, faults := item.Decls(); faults != nil {
				b.Fatal(faults)
			}
		}
	}
}

func BenchmarkBuildParsers(b *testing.B) {
	for b.Loop() {
		NewGrammar[Module]()()
		NewGrammar[Decl]()()
		NewGrammar[StatementAttributes]()()
	}
}

func BenchmarkCloud(b *testing.B) {
	src, err := os.ReadFile("../../testdata/cases/cloud/cloud.maude")
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		readAll(b, src)
	}
}

func BenchmarkFiftyThousandLines(b *testing.B) {
	src := []byte("fmod M is\n" + strings.Repeat("op f : A B -> C [ctor prec 3] .\neq f(a, b) = c [owise] .\n", 25_000) + "endfm")
	for b.Loop() {
		readAll(b, src)
	}
}
