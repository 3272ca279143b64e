package settle_test

import (
	"path/filepath"
	"testing"

	"reprove/internal/settle"
)

func BenchmarkCheck(b *testing.B) {
	for _, development := range []string{"cloud", "voucher"} {
		for _, certify := range []bool{false, true} {
			name := development
			if certify {
				name += "+certificate"
			}
			b.Run(name, func(b *testing.B) {
				dir := filepath.Join(b.TempDir(), "evidence")
				for b.Loop() {
					r, err := settle.Check(b.Context(), []string{"../../proofs/" + development},
						settle.Options{Certify: certify})
					if err == nil && certify {
						err = r.Certificate.Write(dir)
					}
					if err != nil || !r.Holds() {
						b.Fatal("not proved: ", err)
					}
				}
			})
		}
	}
}
