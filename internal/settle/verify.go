package settle

import (
	"cmp"
	"context"
	"slices"

	"reprove/internal/check/certificate"
	"reprove/internal/diag"
	"reprove/internal/read/input"
	"reprove/internal/read/model"
)

// Verify has the certificate in dir checked, with no search for proofs. With paths, the certificate must be for those
// files. Without, it is checked against the sources that it carries.
//
// A claim that it has no proof of is Open. A certificate that is damaged, wrong or for other files
// gives errors and no verdicts. The specification's own obligations are checked anew, and the verdicts
// audited anew, so neither assumptions nor vacuity rest on the certificate's word. The error is that of ctx.
//
// Of a certificate in an earlier format, the sources are proved anew.
func Verify(ctx context.Context, dir string, paths []string, options Options) (*Report, error) {
	options = options.withDefaults()
	options.Certify = false
	cert, err := certificate.Read(dir)
	if err != nil {
		return &Report{Diagnostics: diag.From(err)}, nil
	}
	files, faults := cert.Files, diag.List(nil)
	if len(paths) == 0 {
		options.ReadFile = cert.ReadFile
	} else {
		files, faults = input.Files(paths)
	}
	in, loadFaults := input.Load(ctx, files, int(options.Jobs), options.ReadFile)
	faults = append(faults, loadFaults...)
	if faults.Err() != nil {
		return &Report{Diagnostics: faults, Sources: in.Sources}, nil
	}

	c := newChecker(in, options)
	defer c.pool.close()
	if cert.Version < certificate.Version {
		return c.proveAnew(ctx, cert, faults)
	}
	var verified *certificate.Verified
	var replayed findings
	c.job(ctx, "the certificate", &replayed, func(ctx context.Context, j job) (err error) {
		verified, err = cert.Replay(ctx, in, j.solver, options.Timeout)
		return err
	})
	if replayed.faults != nil || ctx.Err() != nil {
		return &Report{Diagnostics: replayed.faults}, context.Cause(ctx)
	}
	return c.run(ctx, faults, func(b *blockCheck, ctx context.Context) { b.takeVerified(ctx, verified) })
}

// proveAnew checks the input, which must have the blocks of a certificate's sources.
func (c *checker) proveAnew(ctx context.Context, cert *certificate.Certificate, faults diag.List) (*Report, error) {
	carried, _ := input.Load(ctx, cert.Files, int(c.options.Jobs), cert.ReadFile) // a faulty block matches none
	if err := certificate.Covers(carried, c.input); err != nil {
		return &Report{Diagnostics: diag.From(err)}, nil
	}
	note := diag.Unplacedf("the certificate has format %d, so its sources were proved anew", cert.Version).
		WithHint("`reprove check --certificate` writes format %d, which needs no search", certificate.Version)
	note.Warning = true
	return c.run(ctx, append(faults, note), (*blockCheck).run)
}

// takeVerified gives the block's claims the verdicts that a certificate has proved.
func (b *blockCheck) takeVerified(ctx context.Context, verified *certificate.Verified) {
	b.job(ctx, "the specification of "+b.Name, &b.specification, b.checkSpecification)
	close(b.specified)
	isUnknown := func(name string) bool { return model.Find(b.AllClaims(), name) == nil }
	for _, claim := range b.Claims {
		var verdict *Verdict
		for _, t := range verified.Theorems[claim] {
			uses := slices.DeleteFunc(union(verified.Uses[claim], nil), isUnknown)
			if !t.IsDerived() {
				uses = statedNames(t.Given())
			}
			verdict = worse(verdict, new(b.verdictOf(t, uses)))
		}
		if verdict == nil {
			verdict = &Verdict{Status: Open, Reason: "the certificate has no proof of it"}
		}
		verdict.Block, verdict.Claim = b.Block, claim
		b.outcomes[claim].verdict = verdict
	}
	if b.specification.faults.Err() == nil {
		b.adoptVerified(verified)
		b.job(ctx, "the verdicts of "+b.Name, &b.audited, b.audit)
	}
}

// adoptVerified makes the theorems of a certificate the lemmas of the block's audit.
func (b *blockCheck) adoptVerified(verified *certificate.Verified) {
	originals := map[*model.Claim]*model.Claim{}
	for _, imported := range b.Imported {
		originals[imported.Claim] = imported.Original
	}
	for _, claim := range b.AllClaims() {
		var adopted []*lemma
		for _, in := range b.instances {
			if t, err := in.theory.Adopt(claim, verified.Theorems[cmp.Or(originals[claim], claim)]); err == nil {
				adopted = append(adopted, in.given(t))
			}
		}
		if len(adopted) == len(b.instances) {
			b.outcomes[claim].theorems = adopted
		}
	}
}

// doubts says what keeps a claim from being proved, for a certificate. All verdicts must be final.
func (c *checker) doubts(claim *model.Claim) []string {
	v := c.outcomes[claim].verdict
	switch {
	case v == nil:
		return []string{"it was not checked"}
	case v.Status == Open || v.Status == Refuted:
		return []string{"it is " + string(v.Status)}
	}
	return v.Hypotheses
}
