// Command library checks proof files through the Go API, so that the benchmark can time a program that embeds it.
//
//	library CALLS FILE...
package main

import (
	"context"
	"log"
	"os"
	"strconv"

	"reprove/prover"
)

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: library CALLS FILE...")
	}
	calls, err := strconv.Atoi(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	for range calls {
		if report, err := prover.Check(context.Background(), os.Args[2:], prover.Options{}); err != nil || !report.Holds() {
			log.Fatal("not proved: ", err)
		}
	}
}
