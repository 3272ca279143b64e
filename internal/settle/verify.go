package settle

import (
	"cmp"
	"context"

	"reprove/internal/check/certificate"
	"reprove/internal/check/kernel"
	"reprove/internal/diag"
	"reprove/internal/read/input"
	"reprove/internal/read/model"
)

// Verify replays the certificate in dir through the kernel, with no search for proofs. With paths,
// the certificate must be for those files. Without, it is checked against the sources that it carries.
//
// A claim that it has no proof of is Open. A certificate that is damaged, wrong or for other files
// gives errors and no verdicts. The specification's own obligations are checked anew, and the verdicts
// audited anew, so neither assumptions nor vacuity rest on the certificate's word. The error is that of ctx.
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
	var theorems map[*model.Claim][]*kernel.Theorem
	var replayed findings
	c.job(ctx, "the certificate", &replayed, func(ctx context.Context, j job) (err error) {
		theorems, err = cert.Replay(ctx, in, j.solver, options.Timeout)
		return err
	})
	if replayed.faults != nil || ctx.Err() != nil {
		return &Report{Diagnostics: replayed.faults}, context.Cause(ctx)
	}

	return c.run(ctx, faults, func(b *blockCheck, ctx context.Context) {
		b.job(ctx, "the specification of "+b.Name, &b.specification, b.checkSpecification)
		for _, claim := range b.Claims {
			var verdict *Verdict
			for _, theorem := range theorems[claim] {
				verdict = worse(verdict, new(verdictOf(theorem)))
			}
			if verdict == nil {
				verdict = &Verdict{Status: Open, Reason: "the certificate has no proof of it"}
			}
			verdict.Block, verdict.Claim = b.Block, claim
			b.outcomes[claim].verdict = verdict
		}
		if b.specification.faults.Err() == nil {
			b.adoptVerified(theorems)
			b.job(ctx, "the verdicts of "+b.Name, &b.audited, b.audit)
		}
	})
}

// adoptVerified makes the theorems of a certificate the lemmas of the block's audit.
func (b *blockCheck) adoptVerified(theorems map[*model.Claim][]*kernel.Theorem) {
	originals := map[*model.Claim]*model.Claim{}
	for _, imported := range b.Imported {
		originals[imported.Claim] = b.input.Original(imported)
	}
	for _, claim := range b.AllClaims() {
		var adopted []*kernel.Theorem
		for _, in := range b.instances {
			if theorem, err := certificate.Adopt(in.theory, claim,
				theorems[cmp.Or(originals[claim], claim)]); err == nil {
				adopted = append(adopted, theorem)
			}
		}
		if len(adopted) == len(b.instances) {
			b.outcomes[claim].theorems = adopted
		}
	}
}
