package settle

// leaveOpen settles a block on a module of CafeOBJ. The prover takes equations for a program, as Maude does,
// so none of its verdicts would hold of axioms.
func (b *blockCheck) leaveOpen() {
	for _, claim := range b.AllClaims() {
		o := b.outcomes[claim]
		o.verdict = &Verdict{Block: b.Block, Claim: claim, Status: Open}
		o.verdict.Reason = "proofs do not support CafeOBJ's meaning yet"
		close(o.settled)
		if b.options.Settled != nil && b.GroupOf(claim) != nil {
			b.options.Settled(*o.verdict)
		}
	}
}
