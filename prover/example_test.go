package prover_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"reprove/prover"
)

func ExampleCheck() {
	report, err := prover.Check(context.Background(), []string{"../proofs/cloud/cloud.proof"}, prover.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, v := range report.Verdicts {
		fmt.Println(v.Claim.Name, v.Status)
	}
	// Output:
	// inv1 proved
	// inv2 proved
	// inv3 proved
	// inv4 proved
	// inv5 proved
	// inv6 proved
	// goal proved
}

// A file need not be on disk, and a refuted claim comes with a shortest trace.
func ExampleCheck_trace() {
	const source = `
		mod DOOR is
		  sort Door .
		  ops locked shut open : -> Door [ctor] .
		  rl [unlock]: locked => shut .
		  rl [push]: shut => open .
		endm

		proof SAFE of DOOR is
		  init locked .
		  never [stays-shut]: open .
		endp`
	options := prover.Options{ReadFile: func(string) ([]byte, error) { return []byte(source), nil }}
	report, err := prover.Check(context.Background(), []string{"door.proof"}, options)
	if err != nil {
		log.Fatal(err)
	}
	verdict := report.Verdicts[0]
	fmt.Println(verdict.Status, "from", verdict.Trace[0].State)
	for _, step := range verdict.Trace[1:] {
		fmt.Println(step.Rule.Label, "gives", step.State)
	}
	// Output:
	// refuted from locked
	// unlock gives shut
	// push gives open
}

func ExampleVerify() {
	ctx, files := context.Background(), []string{"../proofs/cloud/cloud.proof"}
	dir, err := os.MkdirTemp("", "certificate")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	checked, err := prover.Check(ctx, files, prover.Options{Certify: true})
	if err != nil || !checked.Holds() {
		log.Fatal("not proved: ", err)
	}
	if err := checked.Certificate.Write(dir); err != nil {
		log.Fatal(err)
	}
	verified, err := prover.Verify(ctx, dir, files, prover.Options{})
	fmt.Println(verified.Holds(), err)
	// Output: true <nil>
}
